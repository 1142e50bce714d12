import { sumBy } from "../base/sum.ts";
import { splitRows } from "./row-range.ts";
import type { LeafVector } from "./vector.ts";
import { type Batch, elementsOf, OFFSET_BYTES, sliceVector, spanOf, type Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

/** The bytes of the values alone, once a dictionary is resolved. */
export function valueBytesOf(workspace: Workspace, values: LeafVector): number {
  if (values.kind !== "dictionary") return spanOf(workspace, values).length;
  const { dictionary, indices, length } = values;
  if (dictionary.kind === "fixed") return dictionary.width * length;
  return workspace.kernels.sumGatheredLengths(dictionary.offsets, indices, length);
}

/** The bytes that a vector's values and offsets take once its dictionaries are resolved. */
export function weighVector(workspace: Workspace, vector: Vector): number {
  const { length } = vector;
  switch (vector.kind) {
    case "fixed":
      return length * vector.width;
    case "bytes":
    case "dictionary": {
      const { kind } = vector.kind === "dictionary" ? vector.dictionary : vector;
      return (kind === "bytes" ? length * OFFSET_BYTES : 0) + valueBytesOf(workspace, vector);
    }
    case "list":
      return length * OFFSET_BYTES + weighVector(workspace, elementsOf(workspace, vector));
    case "struct":
      return length + sumBy(vector.fields, (field) => weighVector(workspace, field));
  }
}

export function weighBatch(workspace: Workspace, { columns }: Batch): number {
  return sumBy(columns, (vector) => weighVector(workspace, vector));
}

/** Equal runs of a batch's rows, which weigh no more than `byteBudget` on average, or hold one row. */
export function slicesWithin(workspace: Workspace, batch: Batch, byteBudget: number): Batch[] {
  const sliceCount = Math.max(Math.ceil(weighBatch(workspace, batch) / byteBudget), 1);
  const ranges = splitRows({ start: 0, count: batch.rowCount }, Math.ceil(batch.rowCount / sliceCount));
  return Array.from(ranges, ({ start, count }) => sliceBatch(batch, start, count));
}

export function sliceBatch({ columns }: Batch, start: number, rowCount: number): Batch {
  return { rowCount, columns: columns.map((vector) => sliceVector(vector, start, rowCount)) };
}
