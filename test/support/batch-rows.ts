import type { RowSource } from "../../src/batch/row-source.ts";
import { type Batch, sliceVector } from "../../src/batch/vector.ts";

export function rowsOfBatch(batch: Batch): RowSource {
  return { read: (column, start, count) => sliceVector(batch.columns[column]!, start, count) };
}
