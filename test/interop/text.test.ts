import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, withFolder } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { runPython } from "../support/python.ts";

const ROWS = 100_000;
const columnsOf = (types) => types.map((type) => ({ name: type, type }));

const STRINGS = { name: "text", type: "string", chars: 'a,"\\\n\r\t #é😀', length: { min: 0, max: 20 } };
const FLAT = [
  STRINGS,
  ...columnsOf(["boolean", "int8", "int64", "uint64", "float", "double", "decimal(9,2)", "decimal(38,10)"]),
  ...columnsOf(["timestamp(ms)", "timestamp(ns)", "timestamptz(us)"]),
];
// PyArrow reads no dates or times from JSON, and nothing nested from CSV.
const CSV = [...FLAT, ...columnsOf(["date", "time(us)"])];
const JSONL = [...FLAT, ...columnsOf(["list<int64>", "struct<a:double,b:list<string>>"])];

test.each([
  ["csv", "none", CSV],
  ["csv", "gzip", CSV],
  ["csv", "zstd", CSV],
  ["csv", "none", [STRINGS]],
  ["jsonl", "none", JSONL],
  ["jsonl", "gzip", JSONL],
  ["jsonl", "zstd", JSONL],
])(
  "PyArrow and Polars find the rows of the Parquet file in %s, compression %s (%#)",
  (format, codec, columns) =>
    withFolder(async (folder) => {
      const spec = join(folder, "spec.json");
      writeFileSync(spec, JSON.stringify({ name: "t", numRows: ROWS, defaultNullRatio: 0.1, columns }));
      await run(process.execPath, [CLI, "-c", spec, "-o", folder]);
      await run(process.execPath, [CLI, "-c", spec, "-o", folder, "-f", format, "--compression", codec]);
      const text = readdirSync(folder).find((name) => name.startsWith(`t.${format}`));
      const report = await runPython("test/interop/compare_text.py", [
        join(folder, "t.parquet"),
        join(folder, text),
      ]);
      expect(JSON.parse(report)).toEqual({ rows: ROWS, pyarrow: [], polars: [] });
    }),
);
