import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type ColumnSpec, generate, type Spec, verify } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { LAYOUT_COLUMNS } from "../support/layouts.ts";
import { withFolder } from "../support/paths.ts";
import { specOf } from "./specs.ts";
import { write } from "./support.ts";

const NUMBER: ColumnSpec = { name: "value", type: "int64" };
const FILTERS = {
  writeBloomFilter: true,
  rowGroupSize: 20,
  orc: { writeBloomFilter: true, rowIndexStride: 20 },
};

describe("Bloom filters", () => {
  test.each(["parquet", "orc"] as const)("of %s pass verify, and are the same on any threads", (format) =>
    withFolder(async (folder) => {
      const spec = specOf(50, LAYOUT_COLUMNS, FILTERS);
      const { files } = await generate(spec, { format, output: folder, threads: 2 });
      expect(readFileSync(files[0]!.path).equals((await write(format, spec)).bytes)).toBe(true);
      expect(await verify(spec, files[0]!.path, { threads: 1 })).toMatchObject({ passed: true });
    }),
  );

  test.each([0.2, 0.01])("let DuckDB rule out absent values, but for a share of %d", (bloomFilterFpp) =>
    withFolder(async (output) => {
      const even = { ...NUMBER, nullRatio: 0, sequence: { start: 0, step: 2 } };
      const options = { writeBloomFilter: true, bloomFilterFpp, rowGroupSize: 200 };
      await generate(specOf(200_000, [even], options), { output, threads: 1 });
      const duckdb = await connectToDuckDb();
      const probe =
        "SELECT row_group_id::INT FROM parquet_bloom_probe($1, 'value', 802::BIGINT) WHERE NOT bloom_filter_excludes";
      const kept = (await duckdb.runAndReadAll(probe, [join(output, "contract.parquet")])).getRows().flat();
      duckdb.closeSync();
      expect(kept).toContain(2);
      expect(kept.length - 1).toBeLessThan(1000 * bloomFilterFpp * 1.5);
    }),
  );
});

test.each<[Spec["writerOptions"], RegExp]>([
  [{ bloomFilterFpp: 0.1 }, /no effect without "writeBloomFilter"/],
  [{ writeBloomFilter: true, bloomFilterFpp: 0 }, /above 0 and below 1/],
  [{ gzipMembers: 2 }, /no effect without the codec gzip/],
  [{ v2Compression: "never" }, /no effect without a codec and "dataPageVersion": 2/],
  [{ maxPageValues: 2, writePageIndex: true }, /ends pages inside rows/],
  [{ mapLayout: "legacy_names" }, /no effect without a map/],
  [{ orc: { writeBloomFilter: true, rowIndexStride: 0 } }, /no effect without a row index/],
  [{ orc: { forceDictionary: true, useDictionary: false } }, /no effect without "useDictionary"/],
  [{ orc: { writerTimezone: "Mars/Olympus" } }, /is no time zone/],
  [{ orc: { writerTimezone: "america/los_angeles" } }, /is no time zone/],
])("%j is refused", (options, message) =>
  expect(write(options!.orc ? "orc" : "parquet", specOf(1, [NUMBER], options))).rejects.toThrow(message),
);

test.each([
  ["2024-03-10T02:30:00", /2024-03-10T02:30:00.* in column at: the clocks of America\/Los_Angeles skipped/],
  ["1883-01-01T00:00:00", /before 1901/],
  ["1969-12-31T15:59:59.5", /around the start of 1970/],
  ["1969-12-31T17:00:00.25", /around the start of 1970/],
])("ORC in a writer's time zone refuses %s", (value, message) => {
  const column = { name: "at", type: "timestamp(ms)", nullRatio: 0, fixedValues: [value] };
  const spec = specOf(1, [column], { orc: { writerTimezone: "America/Los_Angeles" } });
  return expect(write("orc", spec)).rejects.toThrow(message);
});
