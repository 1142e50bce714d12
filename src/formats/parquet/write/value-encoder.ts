import type { Arena, Span } from "../../../batch/arena.ts";
import { DictionaryBuilder, isWorthKeeping, looksRepetitive } from "../../../batch/dictionary.ts";
import { flatten } from "../../../batch/select.ts";
import { ALL_VALID, type DictionaryVector, type LeafVector, spanOf } from "../../../batch/vector.ts";
import { weighVector } from "../../../batch/weigh.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { widthOf } from "../../../schema/layout.ts";
import { ENCODINGS } from "../enums.ts";
import type { LeafColumn } from "./columns.ts";
import { encodeIndices, encodePlain, encodeValues } from "./encodings.ts";
import { toPhysical } from "./physical.ts";

/** Past either limit the rest of a column chunk is plain, as in other writers. */
const LIMITS = { entries: 1 << 16, bytes: 1 << 20 };
/** Small, since all the leaves of a wide struct have their dictionaries at once. */
const FIRST_ROOM = { entries: 255, bytes: 1 << 12 };
const INDEX_BYTES = 4;

interface EncodedValues {
  encoding: number;
  spans: Span[];
  /** The same values, in the form whose extremes are found soonest. */
  values: LeafVector;
}

function hasOwnDictionary(values: LeafVector): values is DictionaryVector {
  return values.kind === "dictionary" && !values.dictionary.isForeign;
}

/** Whether to take a source's dictionary whole, which saves hashing each value but stores unused entries too. */
function keepsEntries(
  workspace: Workspace,
  values: LeafVector,
  expectedCount: number,
  mostEntries: number,
): boolean {
  if (!hasOwnDictionary(values) || !isWorthKeeping(values.dictionary, expectedCount)) return false;
  const bytes = spanOf(workspace, values.dictionary).length;
  if (values.dictionary.length > mostEntries || bytes > LIMITS.bytes) return false;
  // A rare, long entry must not be stored again in every row group.
  return bytes <= expectedCount || bytes <= (weighVector(workspace, values) / values.length) * expectedCount;
}

/** Encodes the values of one column chunk's pages, with a dictionary for as long as one suits them. */
export class ValueEncoder {
  readonly #workspace: Workspace;
  readonly #arena: Arena;
  readonly #column: LeafColumn;
  readonly #mostEntries: number;
  #dictionary?: DictionaryBuilder;
  #state: "undecided" | "indexing" | "direct" = "undecided";
  #hasIndexedPages = false;

  /** The arena must last until the column chunk is finished. */
  constructor(workspace: Workspace, arena: Arena, column: LeafColumn) {
    this.#workspace = workspace;
    this.#arena = arena;
    this.#column = column;
    this.#mostEntries = column.options.maxDictionaryEntries ?? LIMITS.entries;
  }

  /**
   * About the bytes that the values would take in a page; they must be weighed before they are encoded.
   * `values` has no nulls. `expectedCount` estimates the whole column chunk's.
   */
  weigh(values: LeafVector, expectedCount: number): number {
    if (this.#state === "undecided") this.#decide(values, expectedCount);
    const isIndexed = hasOwnDictionary(values) && this.#state === "indexing";
    return isIndexed ? values.length * INDEX_BYTES : weighVector(this.#workspace, values);
  }

  encode(values: LeafVector, expectedCount: number): EncodedValues {
    const workspace = this.#workspace;
    if (this.#state !== "direct") {
      this.#dictionary ??= new DictionaryBuilder(
        workspace,
        this.#arena,
        widthOf(this.#column.type),
        { entries: this.#mostEntries, bytes: LIMITS.bytes },
        { entries: Math.min(FIRST_ROOM.entries, this.#mostEntries), bytes: FIRST_ROOM.bytes },
      );
      const isForeign = values.kind === "dictionary" && values.dictionary.isForeign;
      const staysCoded = isForeign || keepsEntries(workspace, values, expectedCount, this.#mostEntries);
      const indices = this.#dictionary.add(staysCoded ? values : flatten(workspace, values));
      if (indices !== undefined) {
        this.#hasIndexedPages = true;
        const spans = [encodeIndices(workspace, indices, values.length, this.#dictionary.size)];
        const tag = this.#column.options.usePlainDictionaryTag ? "plain_dictionary" : "dictionary";
        const { length } = values;
        const dictionary = this.#dictionary.entries;
        const coded: LeafVector = { kind: "dictionary", length, validity: ALL_VALID, indices, dictionary };
        const isRepetitiveText = values.kind === "bytes" && isWorthKeeping(dictionary, length);
        return { encoding: ENCODINGS[tag], spans, values: isRepetitiveText ? coded : values };
      }
      this.#state = "direct";
    }
    const { options, physicalType } = this.#column;
    const encoding = !options.encoding || options.encoding === "dictionary" ? "plain" : options.encoding;
    const physical = toPhysical(workspace, this.#column, flatten(workspace, values));
    return {
      encoding: ENCODINGS[encoding],
      spans: encodeValues(workspace, encoding, physicalType, physical),
      values: values,
    };
  }

  /** The dictionary page's body, if any page refers to it. */
  finish(): { entries: Span; entryCount: number } | undefined {
    if (!this.#hasIndexedPages) return undefined;
    const physical = toPhysical(this.#workspace, this.#column, this.#dictionary!.entries);
    return {
      entries: encodePlain(this.#workspace, this.#column.physicalType, physical),
      entryCount: physical.length,
    };
  }

  #decide(values: LeafVector, expectedCount: number): void {
    const workspace = this.#workspace;
    const { options, physicalType } = this.#column;
    if (options.encoding === "dictionary") this.#state = "indexing";
    else if (options.encoding || !options.useDictionary || physicalType === "BOOLEAN") this.#state = "direct";
    // Pages of nulls alone tell nothing. They count as indexed, since readers expect plain pages to come last.
    else if (values.length > 0) {
      const helps =
        keepsEntries(workspace, values, expectedCount, this.#mostEntries) ||
        looksRepetitive(workspace, values, expectedCount, this.#column.hasDoubledRows);
      this.#state = helps ? "indexing" : "direct";
    }
  }
}
