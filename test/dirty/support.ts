import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import type { ColumnSpec, TableReport } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { ID, usePipeline } from "../verify/support.ts";

export const COLUMNS: ColumnSpec[] = [
  ID,
  { name: "customer", type: "int32", repetition: "REQUIRED", references: "customers.id" },
  { name: "quantity", type: "int32", repetition: "REQUIRED", min: 1, max: 99 },
  { name: "note", type: "string", chars: 'aé,"\n', length: { min: 1, max: 9 } },
  { name: "day", type: "date", repetition: "REQUIRED" },
];

export function shop(dirty: object = { share: 0.2 }, columns = COLUMNS) {
  const id = { ...ID, type: "int32" };
  return {
    dirty,
    tables: [
      { name: "customers", numRows: 50, columns: [id] },
      { name: "orders", numRows: 1000, columns },
    ],
  };
}

export const SHOP = shop();
export const ORDERS = { table: "orders", threads: 1 };
export const CELL_KINDS = ["null-in-required", "out-of-range", "repeated-key", "orphan"];
export const DUCKDB_TYPES = "{id: 'BIGINT', customer: 'INT', quantity: 'INT', note: 'TEXT', day: 'DATE'}";

/** What a loader leaves to the pipeline, by the kind that each condition catches. `copy` counts the rows of a key. */
export const RULES = {
  "null-in-required": "customer IS NULL OR quantity IS NULL OR day IS NULL",
  "out-of-range": "quantity NOT BETWEEN 1 AND 99",
  "repeated-key": "copy > 1",
  orphan: "customer >= 50",
};

export function slippedIn({ dirtyKinds = [] }: TableReport): string[] {
  return dirtyKinds.filter(({ slipped }) => slipped.count > 0).map(({ kind }) => kind);
}

/** A pipeline in DuckDB that sorts rows into a good table and a quarantine. */
export function useCleaner() {
  const { generated, newFolder } = usePipeline();
  let duckdb: Awaited<ReturnType<typeof connectToDuckDb>>;
  beforeAll(async () => {
    duckdb = await connectToDuckDb();
  });
  afterAll(() => duckdb.closeSync());

  async function saved(query: string, name = "out.parquet"): Promise<string> {
    const path = join(newFolder(), name);
    await duckdb.run(`COPY (${query}) TO '${path}'`);
    return path;
  }

  /** `refused` selects the keys of the rows that the loader itself has turned down. */
  async function cleaned(source: string, { rules = Object.values(RULES), refused = "" } = {}) {
    await duckdb.run("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans");
    await duckdb.run(`CREATE OR REPLACE TABLE loaded AS FROM ${source}`);
    const numbered = "(SELECT *, row_number() OVER (PARTITION BY id) AS copy FROM loaded)";
    const isBad = `coalesce(${rules.join(" OR ")}, false)`;
    return {
      good: await saved(`SELECT * EXCLUDE (copy) FROM ${numbered} WHERE NOT ${isBad}`),
      bad: await saved(`SELECT id FROM ${numbered} WHERE ${isBad} ${refused && `UNION ALL ${refused}`}`),
    };
  }

  return { generated, newFolder, saved, cleaned };
}
