import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type GenerateOptions, generate } from "../../src/index.ts";
import { ROOT } from "../support/paths.ts";

const ROW_COUNT = 1000;
const EVENTS = {
  name: "events",
  numRows: ROW_COUNT,
  columns: [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "user_id", type: "int32", min: 1, max: 99 },
    { name: "status", type: "string", set: ["NEW", "PAID"] },
    { name: "ts", type: "timestamptz(us)", min: "2026-01-01", max: "2026-01-03" },
    { name: "amount", type: "decimal(9,2)" },
    { name: "note", type: "string" },
  ],
};
const ORDERS = { ...EVENTS, name: "orders", columns: [...EVENTS.columns, { name: "placed", type: "date" }] };

function saved(text: string) {
  return (path: string) => writeFileSync(path, text);
}

function copied(source: string) {
  return (path: string) => cpSync(join(ROOT, source), path);
}

function generated(spec, options: GenerateOptions = {}) {
  return (path: string) => generate(spec, { output: dirname(path), ...options });
}

/** The files of a reader's own that examples speak of. Each is made when an example names it. */
const OWN_FILES: Record<string, (path: string) => unknown> = {
  "events.json": saved(JSON.stringify(EVENTS)),
  "spec.json": saved(JSON.stringify(EVENTS)),
  "orders.json": saved(JSON.stringify(ORDERS)),
  "shop.json": saved(JSON.stringify(ORDERS)),
  "orders.sql": saved("CREATE TABLE orders (id BIGINT NOT NULL, total DECIMAL(9,2));"),
  "user.avsc": copied("test/infer/samples/user.avsc"),
  jaffle_shop: (path) => {
    copied("test/infer/samples/models.yml")(join(path, "models/schema.yml"));
    saved("name: jaffle_shop")(join(path, "dbt_project.yml"));
  },
  "events.parquet": generated(EVENTS),
  "events.avro": generated(EVENTS, { format: "avro" }),
  "events.csv": generated(EVENTS, { format: "csv" }),
  "copy.orc": generated({ ...EVENTS, name: "copy" }, { format: "orc" }),
  "orders.parquet": generated(ORDERS),
  "output/orders.parquet": generated(ORDERS),
  "output/*.parquet": generated(EVENTS),
  "output/events.parquet": generated(EVENTS),
  "output/events": generated(EVENTS, { files: 2 }),
  "warehouse/events": generated(EVENTS, { files: 2 }),
  "warehouse/orders": generated(ORDERS, { format: "iceberg" }),
  "output/hundred_columns": generated(join(ROOT, "examples/hundred-columns.json"), {
    rowCount: ROW_COUNT,
    files: 2,
  }),
};

/** Makes a folder look like a project that has lakeproof and Vitest installed. */
export function createProject(folder: string): void {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/lakeproof"));
  for (const name of ["configs", "examples", "node_modules/vitest"]) {
    symlinkSync(join(ROOT, name), join(folder, name));
  }
  // Vitest would otherwise take the linked package for source code, and transform it.
  const test = { testTimeout: 120_000, server: { deps: { external: [join(ROOT, "dist")] } } };
  writeFileSync(join(folder, "vitest.config.js"), `export default ${JSON.stringify({ test })};`);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
}

export async function provideFiles(folder: string, example: string): Promise<void> {
  for (const name of example.match(/[\w./*-]*\w/g) ?? []) {
    const path = join(folder, name);
    if (Object.hasOwn(OWN_FILES, name) && !existsSync(path)) await OWN_FILES[name](path);
  }
}
