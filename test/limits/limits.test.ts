import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generate, infer, LakeproofError, readRows, verify } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";

// Each case is tried at its limit, where it must work, and one step past it, where it must be refused.
// Limits that take seconds to reach, such as 100,000 partitions, are left out.

const MEBIBYTE = 2 ** 20;
const INTEGER = { type: "int32" };

function one(column: object, keys: object = {}) {
  return { numRows: 3, columns: [{ name: "a", nullRatio: 0, ...column }], ...keys };
}

function integers(count: number) {
  return Array.from({ length: count }, (_, index) => ({ name: `c${index}`, ...INTEGER }));
}

function nested(levels: number, wrap: (inner: object) => object): object {
  return levels === 1 ? INTEGER : wrap(nested(levels - 1, wrap));
}

function lists(levels: number) {
  return one(nested(levels, (element) => ({ type: "list", length: 1, element })));
}

function maps(levels: number) {
  return one(nested(levels, (value) => ({ type: "map", length: 1, key: INTEGER, value })));
}

function template(count: number) {
  const inputs = integers(count);
  const text = inputs.map(({ name }) => `{${name}}`).join();
  return { numRows: 3, columns: [...inputs, { name: "all", type: "string", template: text }] };
}

function partitioned(length: number) {
  const key = { name: "a", type: "string", length, chars: "xy", nullRatio: 0 };
  return { numRows: 3, columns: [key, { name: "b", ...INTEGER }] };
}

function withOptions(writerOptions: object) {
  return one(INTEGER, { writerOptions });
}

function shaped(distribution: object) {
  return one({ ...INTEGER, min: 1, max: 1000, distribution });
}

function control(field: object) {
  return { fields: [field] };
}

async function expectRefusal(running: Promise<unknown>, message: RegExp): Promise<void> {
  await expect(running).rejects.toThrow(LakeproofError);
  await expect(running).rejects.toThrow(message);
}

function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
}

describe("a spec", () => {
  test.each([
    ["levels of lists", 64, lists, {}, /over 64 deep/],
    ["levels of lists in ORC", 64, lists, { format: "orc" }, /over 64 deep/],
    ["levels of maps in Arrow", 64, maps, { format: "arrow" }, /over 64 deep/],
    ["levels of maps in Avro", 64, maps, { format: "avro" }, /over 64 deep/],
    ["levels of maps in JSON lines", 64, maps, { format: "jsonl" }, /over 64 deep/],
    ["levels of maps in Iceberg", 64, maps, { format: "iceberg" }, /over 64 deep/],
    [
      "bytes in a row",
      64 * MEBIBYTE,
      (bytes) => one({ type: "binary", length: bytes - 4 }, { numRows: 1 }),
      { format: "arrow" },
      /limit is 64 MiB/,
    ],
    [
      "values in a row",
      4_000_000,
      (length) => one({ type: "list<boolean>", length }, { numRows: 1 }),
      {},
      /limit is 4000000/,
    ],
    ["bytes in a fixed", 16 * MEBIBYTE, (n) => one({ type: `fixed(${n})` }, { numRows: 1 }), {}, /16777216/],
    ["digits of a decimal", 38, (n) => one({ type: `decimal(${n},0)` }), {}, /up to 38 digits/],
    ["places", 15, (decimals) => one({ type: "double", min: 0, max: 1, decimals }), {}, /to 15/],
    [
      "characters in a pattern",
      1000,
      (n) => one({ type: "string", pattern: "#".repeat(n) }),
      {},
      /over 1000/,
    ],
    ["inputs", 256, template, {}, /over 256 columns/],
    ["bytes in its name", 200, (n) => one(INTEGER, { name: "x".repeat(n) }), { files: 2 }, /200 bytes/],
    ["as sigma", 10, (sigma) => shaped({ type: "logNormal", sigma }), {}, /at most 10/],
    ["as exponent", 50, (exponent) => shaped({ type: "zipf", exponent }), {}, /at most 50/],
    ["bytes in a page", 2 ** 30, (pageSize) => withOptions({ pageSize }), {}, /to 1073741824/],
    ["rows in a group", 2 ** 31 - 1, (rowGroupSize) => withOptions({ rowGroupSize }), {}, /to 2147483647/],
    [
      "bytes in an Avro block",
      2 ** 27,
      (blockSize) => withOptions({ avro: { blockSize } }),
      { format: "avro" },
      /to 134217728/,
    ],
    [
      "bytes in an ORC block",
      2 ** 23 - 1,
      (n) => withOptions({ orc: { compressionBlockSize: n } }),
      { format: "orc" },
      /to 8388607/,
    ],
    [
      "bytes in a folder's name",
      255,
      (n) => partitioned(n - "a=".length),
      { partitionBy: ["a"] },
      /255 bytes/,
    ],
    [
      "bytes in a partition's value",
      255,
      partitioned,
      { format: "iceberg", partitionBy: ["a"] },
      /255 bytes/,
    ],
    [
      "buckets",
      2 ** 31 - 1,
      (n) => one(INTEGER, { iceberg: { partitionBy: [`bucket(${n}, a)`] } }),
      { format: "iceberg" },
      /to 2147483647/,
    ],
    [
      "places in a control file",
      22,
      (decimals) => control({ number: { type: "double", max: 1e-8, decimals } }),
      {},
      /to 22/,
    ],
    ["letters in a date pattern", 20, (n) => control({ date: { format: "y".repeat(n) } }), {}, /at most 20/],
  ])("%s: %i", (_, most, specOf, options, message) =>
    withFolder(async (output) => {
      await expectRefusal(generate(specOf(most + 1), { ...options, output }), message);
      expect(filesIn(output)).toEqual([]);
      const { name } = { name: "data", ...specOf(most) };
      await generate(specOf(most), { ...options, output });
      const target = "format" in options && options.format === "iceberg" ? join(output, name) : output;
      expect(await verify(specOf(most), target)).toMatchObject({ passed: true });
    }),
  );
});

describe("an option", () => {
  const spec = one({ type: "int64", sequence: {} });

  test.each([
    ["the last row", Number.MAX_SAFE_INTEGER - 3, (startRow) => ({ startRow }), /past 9007199254740991/],
    ["threads", 256, (threads) => ({ threads }), /from 1 to 256/],
    ["the seed", 0, (past) => ({ seed: 2n ** 64n - 1n + BigInt(past) }), /at most 64 bits/],
  ])("%s", (_, most, optionsOf, message) =>
    withFolder(async (output) => {
      await expectRefusal(generate(spec, { ...optionsOf(most + 1), output }), message);
      expect(filesIn(output)).toEqual([]);
      await generate(spec, { ...optionsOf(most), output });
      expect(await verify(spec, output, optionsOf(most))).toMatchObject({ passed: true });
    }),
  );
});

describe("a file", () => {
  async function countRows(file: string, options = {}): Promise<number> {
    let count = 0;
    for await (const _ of readRows(file, options)) count++;
    return count;
  }

  const sql = (levels: number) =>
    `CREATE TABLE t (a ${"array<".repeat(levels - 1)}int${">".repeat(levels - 1)})`;
  const avsc = (precision: number) => JSON.stringify({ type: "bytes", logicalType: "decimal", precision });

  test.each([
    ["t.sql", 64, sql, /over 64 deep/],
    ["t.avsc", 76, avsc, /at most 76/],
  ])("%s is inferred up to %i", (name, most, textOf, message) =>
    withFolder(async (folder) => {
      const file = join(folder, name);
      writeFileSync(file, textOf(most));
      expect((await infer(file)).text).toContain('"columns"');
      writeFileSync(file, textOf(most + 1));
      await expectRefusal(infer(file), message);
    }),
  );

  test("is filtered through 64 brackets", () =>
    withFolder(async (folder) => {
      const file = join(folder, "t.csv");
      writeFileSync(file, "a,b\n1,2\n3,4\n");
      const within = (count: number) => ({ where: `${"(".repeat(count)}a > 1${")".repeat(count)}` });
      expect(await countRows(file, within(64))).toBe(1);
      await expectRefusal(countRows(file, within(65)), /deeper than 64/);
    }));
});
