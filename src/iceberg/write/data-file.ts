import { bytesOfLiteral } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { DataFormat } from "../../spec/iceberg/history.ts";
import type { MeasuredLeaf } from "../leaves.ts";
import { CONTENT } from "../metadata.ts";
import { encodeRecord } from "./avro-records.ts";
import { boundsOf } from "./bounds.ts";
import { dataFileFields } from "./manifest-fields.ts";
import type { LeafMetrics } from "./metrics.ts";
import type { TupleField } from "./partition-tuple.ts";

/** What a commit needs to know of a data file. It survives `JSON.stringify`. */
export interface DataFile {
  /** The table's place in its dataset. */
  table: number;
  /** The append's place in the table's history. */
  append: number;
  /** Below the table's location. */
  path: string;
  rowCount: number;
  byteLength: number;
  /** In base 64, each value as a vector holds it. */
  partition: (string | null)[];
  /** In base 64, its `data_file` record. That takes far less memory than the counts and bounds in it would. */
  record: string;
}

export interface FinishedFile {
  address: string;
  rowCount: number;
  byteLength: number;
  partition: Literal[];
  /** One for each measured leaf. */
  metrics: LeafMetrics[];
  /** Where its row groups or stripes start. */
  splitOffsets?: number[];
}

const base64Of = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

/** Describes the files of one append. */
export class FileDescriber {
  readonly #workspace: Workspace;
  readonly #format: DataFormat;
  readonly #leaves: MeasuredLeaf[];
  readonly #tuple: TupleField[];
  readonly #recordFields: Field[];

  constructor(workspace: Workspace, format: DataFormat, leaves: MeasuredLeaf[], tuple: TupleField[]) {
    this.#workspace = workspace;
    this.#format = format;
    this.#leaves = leaves;
    this.#tuple = tuple;
    this.#recordFields = dataFileFields(tuple);
  }

  describe(file: FinishedFile): Pick<DataFile, "partition" | "record"> {
    const record = encodeRecord(this.#workspace, this.#recordFields, {
      content: CONTENT.data,
      file_path: file.address,
      file_format: this.#format.toUpperCase(),
      partition: file.partition,
      record_count: BigInt(file.rowCount),
      file_size_in_bytes: BigInt(file.byteLength),
      ...this.#metricsOf(file),
      split_offsets: file.splitOffsets?.map(BigInt) ?? null,
    });
    const partition = file.partition.map((value, index) =>
      value === null ? null : base64Of(bytesOfLiteral(this.#workspace, this.#tuple[index]!.type, value)),
    );
    return { partition, record: base64Of(record) };
  }

  #metricsOf({ metrics, rowCount }: FinishedFile): Record<string, Literal> {
    const measured = this.#leaves.map(({ id, type }, place) => {
      const { extremes, nullCount, nanCount } = metrics[place]!;
      return { id: BigInt(id), type, nullCount, nanCount, ...(extremes && boundsOf(type, extremes)) };
    });
    const byId = (valueOfLeaf: (leaf: (typeof measured)[number]) => Literal | undefined): Literal =>
      measured.flatMap((leaf) => {
        const value = valueOfLeaf(leaf);
        return value === undefined ? [] : [[leaf.id, value]];
      });
    return {
      value_counts: byId(() => BigInt(rowCount)),
      null_value_counts: byId(({ nullCount }) => BigInt(nullCount)),
      nan_value_counts: byId(({ type, nanCount }) => (type.kind === "float" ? BigInt(nanCount) : undefined)),
      lower_bounds: byId(({ lower }) => lower),
      upper_bounds: byId(({ upper }) => upper),
    };
  }
}
