import * as duckdb from "@duckdb/node-api";
import type { Literal } from "../../src/schema/types.ts";

export async function connectToDuckDb(): Promise<duckdb.DuckDBConnection> {
  const settings = { threads: "1", autoinstall_known_extensions: "false" };
  return (await duckdb.DuckDBInstance.create(":memory:", settings)).connect();
}

export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A DuckDB value as a literal, with times and timestamps in nanoseconds whatever their unit. */
export function literalOfDuckDb(value: duckdb.DuckDBValue, type: duckdb.DuckDBType): Literal {
  if (value === null || typeof value !== "object") {
    const isFloat = type instanceof duckdb.DuckDBFloatType || type instanceof duckdb.DuckDBDoubleType;
    return typeof value === "number" && !isFloat ? BigInt(value) : value;
  }
  if (value instanceof duckdb.DuckDBListValue) {
    return value.items.map((item) => literalOfDuckDb(item, (type as duckdb.DuckDBListType).valueType));
  }
  if (value instanceof duckdb.DuckDBMapValue) {
    const { keyType, valueType } = type as duckdb.DuckDBMapType;
    return value.entries.map((entry) => [
      literalOfDuckDb(entry.key, keyType),
      literalOfDuckDb(entry.value, valueType),
    ]);
  }
  if (value instanceof duckdb.DuckDBStructValue) {
    const { entryNames, entryTypes } = type as duckdb.DuckDBStructType;
    return entryNames.map((name, index) => literalOfDuckDb(value.entries[name]!, entryTypes[index]!));
  }
  if (value instanceof duckdb.DuckDBDecimalValue) return value.value;
  if (value instanceof duckdb.DuckDBUUIDValue) return Buffer.from(String(value).replaceAll("-", ""), "hex");
  if ("bytes" in value) return value.bytes;
  if ("nanos" in value) return value.nanos;
  if ("micros" in value) return value.micros * 1000n;
  if ("millis" in value) return value.millis * 1_000_000n;
  if ("days" in value) return BigInt(value.days);
  throw new Error(`No literal for DuckDB's ${type}.`);
}
