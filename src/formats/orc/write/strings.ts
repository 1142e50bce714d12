import { DictionaryBuilder, isWorthKeeping, looksRepetitive } from "../../../batch/dictionary.ts";
import { flatten } from "../../../batch/select.ts";
import { type FlatVector, fixedVector, type LeafVector, lengthsOf, spanOf } from "../../../batch/vector.ts";
import { valueBytesOf } from "../../../batch/weigh.ts";
import { type EncodedValues, type EncoderContext, encodedAs, type ValueEncoder } from "./encoder.ts";
import type { Column } from "./schema.ts";
import { extremesOf, type Measures } from "./statistics.ts";
import { OutputStream, RunStream } from "./streams.ts";

const FEWEST_ENTRIES = 1 << 10;
const MOST_ENTRIES = 1 << 16;
const MOST_BYTES = 1 << 21;

/** A stripe has one encoding for a column, so a column whose dictionary fills up must be written again. */
export class DictionaryOverflow extends Error {
  readonly column: Column;

  constructor(column: Column) {
    super(`The dictionary of ${column.path} is full.`);
    this.column = column;
  }
}

/** Strings and binaries. The first values decide whether strings get a dictionary. */
export class StringEncoder implements ValueEncoder<LeafVector> {
  readonly #context: EncoderContext;
  readonly #column: Column;
  readonly #bytes: OutputStream;
  readonly #lengths: RunStream;
  readonly #indices: RunStream;
  #isDecided: boolean;
  #dictionary?: DictionaryBuilder;

  constructor(context: EncoderContext, column: Column) {
    this.#context = context;
    this.#column = column;
    this.#bytes = new OutputStream(context);
    this.#lengths = new RunStream(context);
    this.#indices = new RunStream(context);
    this.#isDecided = column.stored.kind === "binary" || !context.mayUseDictionary(column);
  }

  startGroup(): void {
    for (const stream of [this.#bytes, this.#lengths, this.#indices]) stream.startGroup();
  }

  add(given: LeafVector, expectedCount: number): Measures {
    const { workspace } = this.#context;
    const keepsEntries = given.kind === "dictionary" && isWorthKeeping(given.dictionary, expectedCount);
    if (!this.#isDecided) this.#decide(given, keepsEntries, expectedCount);
    const values = keepsEntries && this.#dictionary ? given : flatten(workspace, given);
    if (this.#dictionary) {
      const indices = this.#dictionary.add(values);
      if (indices === undefined) throw new DictionaryOverflow(this.#column);
      this.#indices.writeIntegers(fixedVector(indices, 4, values.length), false);
    } else {
      this.#writeFlat(values as FlatVector, this.#bytes, this.#lengths);
    }
    const sum = valueBytesOf(workspace, values);
    if (this.#column.stored.kind === "binary") return { sum };
    return { sum, ...extremesOf(workspace, { kind: "string" }, values) };
  }

  finish(): EncodedValues {
    for (const stream of [this.#bytes, this.#lengths, this.#indices]) stream.finish();
    if (!this.#dictionary) return encodedAs("DIRECT_V2", { data: this.#bytes, length: this.#lengths });
    // New streams, as a dictionary is read whole and so has no positions.
    const bytes = new OutputStream(this.#context);
    const lengths = new RunStream(this.#context);
    const { entries } = this.#dictionary;
    this.#writeFlat(entries, bytes, lengths);
    const streams = { data: this.#indices, length: lengths, dictionaryData: bytes };
    return encodedAs("DICTIONARY_V2", streams, entries.length);
  }

  #writeFlat(values: FlatVector, bytes: OutputStream, lengths: RunStream): void {
    const { workspace } = this.#context;
    bytes.write(spanOf(workspace, values));
    if (values.kind === "fixed") lengths.writeRepeats(values.width, values.length, false);
    else lengths.writeIntegers(lengthsOf(workspace, values), false);
  }

  #decide(values: LeafVector, keepsEntries: boolean, expectedCount: number): void {
    const { workspace, dictionaries, forceDictionary } = this.#context;
    this.#isDecided = true;
    if (!forceDictionary && !keepsEntries && !looksRepetitive(workspace, values, expectedCount)) return;
    const likely =
      keepsEntries && values.kind === "dictionary" ? values.dictionary.length * 2 : expectedCount / 2;
    const entries = forceDictionary
      ? MOST_ENTRIES
      : Math.min(Math.max(Math.ceil(likely), FEWEST_ENTRIES), MOST_ENTRIES);
    this.#dictionary = new DictionaryBuilder(workspace, dictionaries, undefined, {
      entries,
      bytes: MOST_BYTES,
    });
  }
}
