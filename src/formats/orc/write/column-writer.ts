import { dropNulls, flatten, selectionOf, take } from "../../../batch/select.ts";
import {
  ALL_VALID,
  countValid,
  elementsOf,
  type FixedVector,
  type LeafVector,
  type ListVector,
  lengthsOf,
  type StructVector,
  type Vector,
} from "../../../batch/vector.ts";
import { BloomFilters, canHaveBloomFilter } from "./bloom-filter.ts";
import { type EncodedValues, type EncoderContext, encoderOf, type ValueEncoder } from "./encoder.ts";
import { NUMBER_ENCODERS } from "./numbers.ts";
import type { Column } from "./schema.ts";
import { extremesOf, type Measures, mergeStatistics, NO_VALUES, type Statistics } from "./statistics.ts";
import { FlagStream, RunStream } from "./streams.ts";
import { StringEncoder } from "./strings.ts";

export interface EncodedColumn extends EncodedValues {
  column: Column;
  groups: Statistics[];
  bloomFilters?: Uint8Array;
}

function lengthEncoder(context: EncoderContext): ValueEncoder<FixedVector> {
  const length = new RunStream(context);
  return encoderOf("DIRECT_V2", { length }, (lengths) => {
    length.writeIntegers(lengths, false);
    return extremesOf(context.workspace, { kind: "int", bits: 32, signed: false }, lengths);
  });
}

function valueEncoderOf(context: EncoderContext, column: Column): ValueEncoder<Vector> {
  const { kind } = column.stored;
  if (kind === "struct") return encoderOf("DIRECT", {}, () => ({}));
  if (kind === "list" || kind === "map") return lengthEncoder(context);
  return NUMBER_ENCODERS[kind]?.(context, column) ?? new StringEncoder(context, column);
}

/** Writes one column of one stripe, and the columns inside it. */
export class ColumnWriter {
  readonly #context: EncoderContext;
  readonly #column: Column;
  readonly #children: ColumnWriter[];
  readonly #encoder: ValueEncoder<Vector>;
  readonly #groups: Statistics[] = [];
  readonly #filters?: BloomFilters;
  /** A column without nulls has no such stream, so it starts at the first null. */
  #present?: FlagStream;

  constructor(context: EncoderContext, column: Column) {
    this.#context = context;
    this.#column = column;
    this.#children = column.children.map((child) => new ColumnWriter(context, child));
    this.#encoder = valueEncoderOf(context, column);
    if (context.bloomFilterRows && canHaveBloomFilter(column))
      this.#filters = new BloomFilters(context, column, context.bloomFilterRows);
  }

  startGroup(): void {
    this.#groups.push(NO_VALUES);
    this.#present?.startGroup();
    this.#encoder.startGroup();
    this.#filters?.startGroup();
    for (const child of this.#children) child.startGroup();
  }

  /** `vector` has a slot for each value of the parent in `rowCount` rows. */
  add(vector: Vector, rowCount: number): void {
    const { workspace } = this.#context;
    const valueCount = countValid(workspace, vector);
    const hasNull = valueCount < vector.length;
    if (hasNull) this.#startPresent().writeFlags(vector.validity, vector.length);
    else this.#present?.writeEqualFlags(1, valueCount);
    const measures =
      valueCount > 0 &&
      workspace.scratch.scoped(() =>
        this.#addValues(hasNull ? vector : { ...vector, validity: ALL_VALID }, rowCount),
      );
    this.#groups.push(mergeStatistics(this.#groups.pop()!, { valueCount, hasNull, ...measures }));
  }

  /** This column and those inside it, in the order of their ids. */
  finish(): EncodedColumn[] {
    const { encoding, dictionarySize, streams } = this.#encoder.finish();
    const bloomFilters = this.#filters?.finish();
    const encoded = {
      column: this.#column,
      groups: this.#groups,
      encoding,
      dictionarySize,
      streams,
      bloomFilters,
    };
    if (this.#present) {
      this.#present.finish();
      encoded.streams = [["present", this.#present], ...encoded.streams];
    }
    return [encoded, ...this.#children.flatMap((child) => child.finish())];
  }

  #startPresent(): FlagStream {
    if (this.#present) return this.#present;
    this.#present = new FlagStream(this.#context);
    for (const { valueCount } of this.#groups) {
      this.#present.startGroup();
      this.#present.writeEqualFlags(1, valueCount);
    }
    return this.#present;
  }

  #addValues(vector: Vector, rowCount: number): Measures {
    if (vector.kind === "struct") return this.#addFields(vector, rowCount);
    if (vector.kind === "list") return this.#addEntries(vector, rowCount);
    const { workspace } = this.#context;
    const values: LeafVector = dropNulls(workspace, vector);
    this.#filters?.add(flatten(workspace, values));
    const expectedCount = (values.length / rowCount) * this.#context.rowCount;
    return this.#encoder.add(
      this.#encoder instanceof StringEncoder ? values : flatten(workspace, values),
      expectedCount,
    );
  }

  #addFields(struct: StructVector, rowCount: number): Measures {
    const { workspace } = this.#context;
    const selection = struct.validity !== ALL_VALID && selectionOf(workspace, struct.validity, struct.length);
    for (const [index, field] of struct.fields.entries()) {
      this.#children[index]!.add(selection ? take(workspace, field, selection) : field, rowCount);
    }
    return {};
  }

  #addEntries(list: ListVector, rowCount: number): Measures {
    const { workspace } = this.#context;
    const entries = elementsOf(workspace, list);
    if (this.#column.stored.kind === "map") this.#addFields(entries as StructVector, rowCount);
    else this.#children[0]!.add(entries, rowCount);
    const lengths = dropNulls(workspace, { ...lengthsOf(workspace, list), validity: list.validity });
    return { sum: entries.length, ...this.#encoder.add(lengths, lengths.length) };
  }
}
