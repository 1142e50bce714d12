import { assignFieldIds } from "../../schema/field-ids.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { Column, Table } from "../../spec/dataset.ts";
import { idFieldBeside, type Sample, type SampleRow } from "../cases/sample.ts";
import { coreValues } from "../cases/values.ts";

/** A sample on disk, and what a reader must find in it. */
export interface WrittenSample {
  /** A file, or a table's folder. */
  location: string;
  /** What a reader opens: the file, or the table's metadata file. */
  path: string;
  /** The tested column as it reads now, and the ids. */
  fields: Field[];
  rows: SampleRow[];
  /** The file has further columns, which are never asked for. */
  hasOtherColumns?: boolean;
}

export function columnOf(field: Field, values: Literal[]): Column {
  const cycle = values.length > 0 ? values : coreValues(field.type);
  return { field, streamPath: [field.name], nullRatio: 0, values: { kind: "cycle", values: cycle } };
}

/** A table of exactly these rows, so that the ordinary writers write it. */
export function tableOf({ field, rows }: Pick<Sample, "field" | "rows">): Table {
  const fields = structuredClone([field, idFieldBeside(field)]);
  assignFieldIds(fields);
  const values = [rows.map(({ value }) => value), rows.map(({ id }) => BigInt(id))];
  const columns = fields.map((each, index) => columnOf(each, values[index]!));
  return { name: "input", seed: 0n, firstRow: 0, rowCount: rows.length, columns, writerOptions: {} };
}
