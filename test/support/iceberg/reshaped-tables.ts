import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../../../src/batch/workspace.ts";
import { OPENERS } from "../../../src/commands/openers.ts";
import { rowsOf } from "../../../src/reader-tests/cases/sample.ts";
import type { WrittenSample } from "../../../src/reader-tests/files/columns.ts";
import { writeTable } from "../../../src/reader-tests/files/table.ts";
import { STRING } from "../../../src/schema/types.ts";
import { WorkerPool } from "../../../src/threads/pool.ts";

const VALUES = ["a", "b", "c", "b", null, "é", null, "d", "e"];
const BY_POSITION = [0, 2, 3, 5, 6, 8];
const BY_VALUE = [0, 2, 5, 8];

/** Tables with deletes or without field ids, and the ids of the rows that they hold. */
export const RESHAPED_TABLES = [
  { features: ["position-deletes"], ids: BY_POSITION },
  { features: ["position-deletes", "format-version-3"], ids: BY_POSITION },
  { features: ["deletion-vectors", "renamed-column"], ids: BY_POSITION },
  { features: ["equality-deletes"], ids: BY_VALUE },
  { features: ["equality-deletes", "format-version-3", "renamed-column"], ids: BY_VALUE },
  { features: ["name-mapping"], ids: [...VALUES.keys()] },
  { features: ["name-mapping", "renamed-column"], ids: [...VALUES.keys()] },
].map(({ features, ids }) => ({ features, rows: ids.map((id) => ({ id, value: VALUES[id] ?? null })) }));

export function writeReshaped(features: string[], parent: string): Promise<WrittenSample> {
  const field = { name: "value", type: STRING, nullable: true };
  const sample = { format: "iceberg", field, rows: rowsOf(VALUES), features, groupRows: 5 } as const;
  const pool = new WorkerPool(OPENERS, { threads: 1 });
  return writeTable(new Workspace(), pool, sample, mkdtempSync(join(parent, "table-"))).finally(() =>
    pool.close(),
  );
}
