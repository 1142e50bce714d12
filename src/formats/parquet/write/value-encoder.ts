import type { Arena, Span } from "../../../batch/arena.ts";
import { DictionaryBuilder, isWorthKeeping, looksRepetitive } from "../../../batch/dictionary.ts";
import { flatten } from "../../../batch/select.ts";
import type { LeafVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { widthOf } from "../../../schema/layout.ts";
import { ENCODINGS } from "../enums.ts";
import type { LeafColumn } from "./columns.ts";
import { encodeIndices, encodePlain, encodeValues } from "./encodings.ts";
import { toPhysical } from "./physical.ts";

// Past either limit the rest of a column chunk is plain, as in other writers.
const MOST_ENTRIES = 1 << 16;
const MOST_BYTES = 1 << 20;

/** Encodes the values of one column chunk's pages, with a dictionary for as long as one suits them. */
export class ValueEncoder {
  readonly #workspace: Workspace;
  readonly #arena: Arena;
  readonly #column: LeafColumn;
  #dictionary?: DictionaryBuilder;
  #state: "undecided" | "indexing" | "direct" = "undecided";
  #hasIndexedPages = false;

  /** The arena must last until the column chunk is finished. */
  constructor(workspace: Workspace, arena: Arena, column: LeafColumn) {
    this.#workspace = workspace;
    this.#arena = arena;
    this.#column = column;
  }

  /** `values` has no nulls. `expectedCount` estimates the whole column chunk's. */
  encode(values: LeafVector, expectedCount: number): { encoding: number; spans: Span[] } {
    const workspace = this.#workspace;
    const keepsEntries = values.kind === "dictionary" && isWorthKeeping(values.dictionary, expectedCount);
    if (this.#state === "undecided") this.#decide(values, keepsEntries, expectedCount);
    if (this.#state === "indexing") {
      const indices = this.#dictionary!.add(keepsEntries ? values : flatten(workspace, values));
      if (indices !== undefined) {
        this.#hasIndexedPages = true;
        const spans = [encodeIndices(workspace, indices, values.length, this.#dictionary!.size)];
        return { encoding: ENCODINGS.dictionary, spans };
      }
      this.#state = "direct";
    }
    const { options, physicalType } = this.#column;
    const encoding = !options.encoding || options.encoding === "dictionary" ? "plain" : options.encoding;
    const physical = toPhysical(workspace, this.#column, flatten(workspace, values));
    return {
      encoding: ENCODINGS[encoding],
      spans: encodeValues(workspace, encoding, physicalType, physical),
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

  #decide(values: LeafVector, keepsEntries: boolean, expectedCount: number): void {
    const { options, physicalType, type } = this.#column;
    const isAllowed = !options.encoding && options.useDictionary && physicalType !== "BOOLEAN";
    const helps = (): boolean => keepsEntries || looksRepetitive(this.#workspace, values, expectedCount);
    this.#state = options.encoding === "dictionary" || (isAllowed && helps()) ? "indexing" : "direct";
    if (this.#state === "direct") return;

    // A small table is quick to clear; the room to spare is for sources whose dictionaries change.
    const likely =
      keepsEntries && values.kind === "dictionary" ? values.dictionary.length * 2 : expectedCount * 2;
    const entries = Math.min(Math.max(Math.ceil(likely), 1024), MOST_ENTRIES);
    const width = widthOf(type);
    const bytes = Math.min(entries * (width ?? Infinity), MOST_BYTES);
    this.#dictionary = new DictionaryBuilder(this.#workspace, this.#arena, width, { entries, bytes });
  }
}
