import type { Arena } from "../../../batch/arena.ts";
import type { Vector } from "../../../batch/vector.ts";
import type { Encoding, StreamName } from "../enums.ts";
import type { Column } from "./schema.ts";
import type { Measures } from "./statistics.ts";
import type { OutputStream, StreamSettings } from "./streams.ts";
import type { WriterZone } from "./writer-zone.ts";

/** What the encoders of one top-level column share in one stripe. */
export interface EncoderContext extends StreamSettings {
  /** Lasts until the column is finished. */
  dictionaries: Arena;
  rowCount: number;
  mayUseDictionary(column: Column): boolean;
  forceDictionary?: boolean;
  /** The rows that each Bloom filter is sized for. Missing without filters. */
  bloomFilterRows?: number;
  zone?: WriterZone;
}

export interface EncodedValues {
  encoding: Encoding;
  dictionarySize?: number;
  /** In the order of their positions in the row index. */
  streams: [StreamName, OutputStream][];
}

/** Writes the values of one column in one stripe. */
export interface ValueEncoder<V extends Vector> {
  startGroup(): void;
  /** `values` is not empty and has no nulls. `expectedCount` estimates the whole stripe's. */
  add(values: V, expectedCount: number): Measures;
  finish(): EncodedValues;
}

type NamedStreams = Partial<Record<StreamName, OutputStream>>;

export function encodedAs(encoding: Encoding, named: NamedStreams, dictionarySize?: number): EncodedValues {
  return { encoding, dictionarySize, streams: Object.entries(named) as EncodedValues["streams"] };
}

/** An encoder whose streams are known from the start. */
export function encoderOf<V extends Vector>(
  encoding: Encoding,
  named: NamedStreams,
  add: (values: V) => Measures,
): ValueEncoder<V> {
  const { streams } = encodedAs(encoding, named);
  return {
    add,
    startGroup() {
      for (const [, stream] of streams) stream.startGroup();
    },
    finish() {
      for (const [, stream] of streams) stream.finish();
      return { encoding, streams };
    },
  };
}
