import { readFileSync } from "node:fs";
import type { ColumnSpec, Spec } from "../../src/index.ts";

export interface Workload {
  name: string;
  columns: Spec["columns"];
  defaultNullRatio?: number;
  rowCount: number;
  fileCount?: number;
  /** By default, all. */
  formats?: string[];
  /** Runs every codec of a format, and not only its default. */
  allCodecs?: boolean;
  /** Its cost is that of starting, or of files, so its cost for a value compares with no other's. */
  overhead?: boolean;
  /** Runs as Parquet on each storage, and not in each format. */
  onServers?: boolean;
  /** Runs the commands, options and connectors of survey-features.ts, beside the formats or in their place. */
  features?: "too" | "only";
  /** Operations that would take long, and show nothing that the others do not. */
  without?: string[];
}

const ORDINARY_TYPES = ["int64", "double", "string", "int32", "timestamp(us)", "boolean", "decimal(12,2)", "date"];
const NESTING_ROUNDS = 6;
/** A table there has at most 1,600 columns. */
const ON_POSTGRES = ["generate", "verify", "diff", "convert", "infer"].map((operation) => `${operation}-postgres`);
const EVENT_FIELDS = [
  { name: "kind", type: "string", set: ["view", "buy"] },
  { name: "price", type: "decimal(9,2)" },
  { name: "at", type: "timestamp(us)" },
  { name: "tags", type: "list<string>" },
];

function columnsOf(count: number, types: string[], keys: Partial<ColumnSpec> = {}): ColumnSpec[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `c${index}`,
    type: types[index % types.length]!,
    ...keys,
  }));
}

/** Each round is a struct that holds a list of maps. */
function nested(rounds: number): Omit<ColumnSpec, "name"> {
  if (rounds === 0) return { type: "string" };
  const map = { type: "map", length: 1, key: { type: "int32" }, value: nested(rounds - 1) };
  const list = { name: "inner", type: "list", length: { max: 2 }, element: map };
  return { type: "struct", fields: [{ name: "id", type: "int64" }, list] };
}

/** A column for each value source. */
const sources: Spec = JSON.parse(readFileSync(new URL("sources.json", import.meta.url), "utf8"));
const ordinary = columnsOf(16, ORDINARY_TYPES);

/** The workload that the others are held against. */
export const ORDINARY: Workload = { name: "ordinary", columns: ordinary, rowCount: 200_000, allCodecs: true, features: "too" };

/** Shapes of data that the other benchmarks leave out. */
export const WORKLOADS: Workload[] = [
  ORDINARY,
  { name: "tiny", columns: ordinary, rowCount: 1000, overhead: true, features: "too" },
  { name: "large", columns: ordinary, rowCount: 2_000_000, features: "only" },
  { name: "wide", columns: columnsOf(2000, ORDINARY_TYPES), rowCount: 1600, features: "too", without: ["testReader", ...ON_POSTGRES] },
  { name: "deep", columns: [{ name: "tree", ...nested(NESTING_ROUNDS) }], rowCount: 80_000 },
  { name: "long", columns: columnsOf(1, ["string"], { length: 1_000_000 }), rowCount: 60 },
  { name: "sparse", columns: columnsOf(16, ORDINARY_TYPES, { nullRatio: 0.99 }), rowCount: 200_000 },
  { name: "decimals", columns: columnsOf(8, ["decimal(38,0)", "decimal(38,18)"]), rowCount: 200_000 },
  { name: "variants", columns: [{ name: "any", type: "variant" }, { name: "event", type: "variant", fields: EVENT_FIELDS }], rowCount: 200_000 },
  { name: "shredded", columns: [{ name: "event", type: "variant", fields: EVENT_FIELDS, shred: true }], rowCount: 200_000, formats: ["parquet"] },
  { name: "sources", columns: sources.columns, defaultNullRatio: 0, rowCount: 50_000, without: ["readBatches", "readRows", "cat", "convert", "inspect", "infer"] },
  { name: "files", columns: ordinary, rowCount: 100_000, fileCount: 10_000, without: ["readRows", "infer"], overhead: true },
  { name: "stored", columns: ordinary, rowCount: 1_000_000, onServers: true },
  { name: "stored-files", columns: ordinary, rowCount: 10_000, fileCount: 1000, without: ["readRows", "convert", "inspect", "infer", "verify"], onServers: true },
];
