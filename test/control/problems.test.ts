import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";
import { messagesOf } from "./support.ts";

const deeply = (depth) => (depth ? { nested: { delimiter: "", fields: [deeply(depth - 1)] } } : { null: {} });
const ONE_FIELD = [{ null: {} }];

test.each([
  [{ strng: {} }, /Unknown field type "strng". Did you mean "string"/],
  [{ constructor: {} }, /Unknown field type/],
  [{}, /has no type/],
  ["string", /must be an object/],
  [{ string: null }, /"string" must be an object/],
  [{ string: {}, ip: {} }, /both "string" and "ip"/],
  [{ string: {}, order: 1 }, /Move it inside "string"/],
  [{ string: { random: {}, set: ["a"] } }, /cannot both take effect/],
  [{ string: { set: ["a"], pool: { size: 1 } } }, /Unknown key "pool"/],
  [{ string: { set: [] } }, /at least one entry/],
  [{ string: { set: [{}] } }, /must be text or a number/],
  [{ string: { random: { max: 10 } } }, /"min" \(15\) is above "max" \(10\). Add "min"/],
  [{ string: { random: { min: "x", max: 10 } } }, /"min" must be a whole number/],
  [{ string: { random: { max: 1e9 } } }, /A row could take/],
  [{ number: { type: "short" } }, /Use one of: int, long, float, double/],
  [{ number: { min: "ten" } }, /"ten" is not a value of int32/],
  [{ number: { max: 3e9 } }, /outside int32/],
  [{ number: { min: 5, max: 5 } }, /An int stays below "max"/],
  [{ number: { type: "long", min: 500 } }, /Add "max"/],
  [{ number: { decimals: 2 } }, /A whole number has no "decimals"/],
  [{ number: { type: "float", decimals: 1, decimal: 2 } }, /cannot both take effect/],
  [{ number: { type: "float", max: "1,5" } }, /"1,5" is not a value of float/],
  [{ number: { type: "float", max: "Infinity" } }, /cannot end at Infinity/],
  [{ number: { type: "double", min: 0.001, max: 0.002 } }, /Raise "decimals"/],
  [{ number: { pool: {} } }, /Add "size"/],
  [{ number: { pool: { size: "0" } } }, /"size" must be a whole number from 1/],
  [{ ip: { maxIp: "10.0.0.256" } }, /"10.0.0.256" is not an/],
  [{ ip: { minIp: "10.0.0.1" } }, /"minIp" \(10.0.0.1\) is above "maxIp" \(0.1.134.160\). Add "maxIp"/],
  [{ ip: { maxIp: "10.0.0.1", max: 5 } }, /cannot both take effect/],
  [{ boolean: { format: "yes" } }, /two words/],
  [{ boolean: { format: "a:b:c" } }, /two words/],
  [{ date: { format: "yyyy Q", range: { max: "2024 1" } } }, /unsupported letter "Q"/],
  [{ date: { range: { max: "2024-01-01" } } }, /In "max": "2024-01-01" does not match/],
  [{ date: { range: { min: "2024-01-01 00:00:00" } } }, /Add "max"/],
  [{ "start.stop": { order: 1 } }, /must be a pair/],
  [{ "start.stop": { order: [1, 2, 3] } }, /must be a pair/],
  [{ "start.stop": { order: [1, 1] } }, /Two columns have the "order" 1/],
  [{ "start.stop": { name: ["at", "at"] } }, /Two columns have the name "at"/],
  [{ "start.stop": { spread: { min: 9, max: 1 } } }, /Swap them/],
  [{ list: {} }, /Add "file"/],
  [{ list: { file: "absent.txt" } }, /absent.txt: There is no such file/],
  [{ nested: { fields: ONE_FIELD } }, /Add "delimiter"/],
  [{ nested: { delimiter: "," } }, /Add "fields"/],
  [{ nested: { delimiter: ",", fields: ONE_FIELD, repeats: 2 } }, /Add "repeatsDelimiter"/],
  [{ nested: { delimiter: ",", fields: ONE_FIELD, repeatsDelimiter: ";" } }, /Add "repeats"/],
  [{ date: { format: "yyyy-mm-dd" } }, /Write "M" for the month/],
  [deeply(70), /nest more than 64/],
])("field %#, which is faulty, gives one problem", async (field, message) => {
  expect(await messagesOf([field])).toEqual([expect.stringMatching(message)]);
});

test("the command reports every problem with its line, and writes nothing", async ({ sandbox }) => {
  const text = `{
  "delimeter": ",",
  "fields": [
    { "ip": {} },
    { "null": { "order": 1 } },
    { "number": { "order": "1" } },
    { "date": { "name": "day", "order": 2, "range": {
      "max": "2023-02-29 00:00:00" } } }
  ]
}`;
  writeFileSync(sandbox.path("spec.json"), text);
  const lines = [
    'spec.json:2:3: Unknown key "delimeter"',
    'spec.json:4:7: This field has no "order"',
    'spec.json:6:19: Two columns have the "order" 1',
    'spec.json:8:7: column day: In "max": The calendar has no',
  ];
  await sandbox.fails("", new RegExp(lines.join(".*\n")));
  expect(sandbox.entries(".")).toEqual(["spec.json"]);
});

test("flags that cannot take effect are refused", async ({ sandbox }) => {
  sandbox.useSpec({ fields: ONE_FIELD });
  await sandbox.fails("--row-id column1", /The row id has this column's name/);
  await sandbox.fails("--compression snappy", /none, gzip, zstd/);
  await sandbox.fails("--edges", /Edge values cannot take effect/);
  sandbox.useSpec({ delimiter: "," });
  await sandbox.fails("", /Add "fields"/);
});
