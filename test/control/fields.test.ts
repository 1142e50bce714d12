import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";
import { distinct, printed, printedColumns } from "./support.ts";

const lengthsOf = (texts) => distinct(texts.map((text) => [...text].length));
const unlike = (texts, pattern) => texts.filter((text) => !pattern.test(text));

test("strings", async ({ sandbox }) => {
  const [plain, ranged, long, pooled, listed] = await printedColumns(sandbox, [
    { string: {} },
    { string: { random: { min: "1", max: 3, chars: "aé" } } },
    { string: { random: { min: 20 } } },
    { string: { random: { pool: { size: "7" } } } },
    { string: { set: ["a b", 12, 2.5, true, ""] } },
  ]);
  expect(unlike(plain, /^[A-Za-z0-9]{15}$/)).toEqual([]);
  expect(distinct([...plain.join("")])).toHaveLength(62);
  expect([lengthsOf(ranged), distinct([...ranged.join("")])]).toEqual([
    [1, 2, 3],
    ["a", "é"],
  ]);
  expect(lengthsOf(long)).toEqual([20]);
  expect(distinct(pooled)).toHaveLength(7);
  expect(distinct(listed)).toEqual(["", "12", "2.5", "a b", "true"]);
});

test("an int stays below its max, and a long reaches it", async ({ sandbox }) => {
  const [plain, int, long, pooled] = await printedColumns(sandbox, [
    { number: {} },
    { number: { type: "INT", min: "-1", max: "2" } },
    { number: { type: "long", min: "9223372036854775806", max: "9223372036854775807" } },
    { number: { type: "long", max: 1e15, pool: { size: 5 } } },
  ]);
  expect(distinct(plain)).toEqual(distinct(Array.from({ length: 100 }, (_, value) => `${value}`)));
  expect(distinct(int)).toEqual(["-1", "0", "1"]);
  expect(distinct(long)).toEqual(["9223372036854775806", "9223372036854775807"]);
  expect(distinct(pooled)).toHaveLength(5);
});

test("floats are rounded, keep to their range and print as in Java", async ({ sandbox }) => {
  const [plain, whole, narrow, large, vast] = await printedColumns(sandbox, [
    { number: { type: "float" } },
    { number: { type: "double", min: -1, max: 1, decimal: "0" } },
    { number: { type: "float", min: 0.05, max: 0.35, decimals: 1 } },
    { number: { type: "double", min: 1e7, max: 9e7 } },
    { number: { type: "double", min: -1e308, max: 1e308 } },
  ]);
  expect(unlike(plain, /^\d+\.\d[1-9]?$/)).toEqual([]);
  expect(distinct(whole)).toEqual(["-1.0", "0.0", "1.0"]);
  expect(distinct(narrow)).toEqual(["0.1", "0.2", "0.3"]);
  expect(unlike(large, /^\d\.\d{1,9}E7$/)).toEqual([]);
  expect(distinct(vast)).toHaveLength(vast.length);
});

test("addresses, booleans and nulls", async ({ sandbox }) => {
  const columns = await printedColumns(sandbox, [
    { ip: { minIp: "200.0.0.255", maxIp: "200.0.1.1" } },
    { ip: { min: "255", max: 256 } },
    { boolean: {} },
    { boolean: { format: "oui:" } },
    { null: {} },
    { desc: "beside the type", null: { nullvalue: "\\N", desc: "inside it" } },
  ]);
  expect(columns.map(distinct)).toEqual([
    ["200.0.0.255", "200.0.1.0", "200.0.1.1"],
    ["0.0.0.255", "0.0.1.0"],
    ["F", "T"],
    ["", "oui"],
    [""],
    ["\\N"],
  ]);
});

test("dates", async ({ sandbox }) => {
  const format = "yyyy-MM-dd'T'HH:mm:ss.SSSX";
  const range = { min: "2024-01-01T00:00:00.000Z", max: "2024-01-01T00:00:00.002Z" };
  const [plain, days, starts, stops] = await printedColumns(sandbox, [
    { date: {} },
    { date: { format: "yyyyMMdd", range: { min: 20240228, max: "20240302" } } },
    { "start.stop": { format, range, spread: { min: "5", max: 7 } } },
  ]);
  expect([distinct(plain)[0], distinct(plain).at(-1)]).toEqual([
    "1970-01-01 00:00:00",
    "1970-01-01 00:01:39",
  ]);
  expect(distinct(days)).toEqual(["20240228", "20240229", "20240301"]);
  expect(distinct(starts)).toEqual([range.min, "2024-01-01T00:00:00.001Z", range.max]);
  expect(distinct(starts.map((start, row) => Date.parse(stops[row]) - Date.parse(start)))).toEqual([5, 6, 7]);
});

test("order sorts the columns, and a reversed pair stays consistent", async ({ sandbox }) => {
  const [first, stops, middle, starts] = await printedColumns(sandbox, [
    { "start.stop": { order: [10, "2"], format: "mmss", spread: { min: 60_000, max: 60_000 } } },
    { null: { order: 9, nullvalue: "middle" } },
    { null: { order: -3, nullvalue: "first" } },
  ]);
  expect([distinct(first), distinct(middle)]).toEqual([["first"], ["middle"]]);
  expect(distinct(stops.map((stop, row) => stop - starts[row]))).toEqual([100]);
});

test("nested fields repeat, and have their own order", async ({ sandbox }) => {
  const inner = { delimiter: "", order: 2, fields: [{ boolean: {} }, { date: { format: "yy" } }] };
  const fields = [{ nested: inner }, { null: { order: 3, nullvalue: "-" } }, { number: { order: 1 } }];
  const [groups] = await printedColumns(sandbox, [
    { nested: { delimiter: ":", repeats: "3", repeatsDelimiter: "; ", fields } },
  ]);
  const split = groups.map((text) => text.split("; "));
  expect(distinct(split.map(({ length }) => length))).toEqual([1, 2, 3]);
  expect(unlike(split.flat(), /^\d+:[FT]70:-$/)).toEqual([]);
  expect(split.some((each) => distinct(each).length === 3)).toBe(true);
});

test("a list's file lies beside the control file", async ({ sandbox }) => {
  mkdirSync(sandbox.path("inner"));
  writeFileSync(sandbox.path("inner/accounts.txt"), "\uFEFF007\r\nZoë\r\n\r\n");
  writeFileSync(sandbox.path("inner/a.json"), '{"fields": [{"list": {"file": "accounts.txt"}}]}');
  expect(distinct((await printed(sandbox, ["-c", "inner/a.json"], "\t")).flat())).toEqual(["007", "Zoë"]);
});
