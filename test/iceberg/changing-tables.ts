import { accounts, CHANGES } from "../changes/support.ts";

export const WRITE_MODES = ["copy-on-write", "position-deletes", "equality-deletes", "deletion-vectors"];

export function changing(iceberg: object, changes: object = CHANGES, numRows = 300) {
  return { ...accounts(changes, numRows), iceberg };
}

/** Its rows move between partitions, and each kind of step lies between two batches. */
export function evolving(writeMode: string, formats = ["parquet", "parquet"], extra: object = {}) {
  const spec = changing({
    writeMode,
    partitionBy: ["status"],
    history: [
      { batch: 1, format: formats[0] },
      { addColumn: { name: "score", type: "int32", nullRatio: 0, ...extra } },
      { addColumn: { name: "home.floor", type: "int32", nullRatio: 0 } },
      { renameColumn: { from: "balance", to: "total" } },
      { batch: 2, format: formats[1] },
      { partitionBy: ["bucket(3, id)"] },
      { widenColumn: { name: "score", type: "int64" } },
      { dropColumn: "tags" },
      { batch: 3 },
      { addColumn: { name: "tags", type: "string", unique: true, nullRatio: 0 } },
      { partitionBy: [] },
    ],
  });
  return { ...spec, columns: [...spec.columns, { name: "home", type: "struct<zip: int32>", nullRatio: 0 }] };
}
