import fc from "fast-check";
import { expect, test } from "vitest";
import { loadDataset, parseDataset } from "../../src/spec/load.ts";
import { COLUMN_KEYS } from "../../src/spec/spec-keys.ts";
import { problemsOf, tableOf } from "./support.ts";

const only = (message) => [expect.objectContaining({ message: expect.stringContaining(message) })];

test("every problem is reported at once, with its line and column path", () => {
  const text = `{
  "numRow": 5,
  "seed": 1, "seed": 2,
  "columns": [
    { "name": "a", "physicalType": "INT64", "logicalType": "DATE" },
    { "name": "a", "type": "int8", "nullRatio": 2, "min": 5, "max": 4 },
    { "name": "s", "type": "struct", "fields": [
      { "name": "x", "type": "strng" },
      { "name": "y", "type": "list", "element": { "type": "uint8", "set": [1,
        256] } }
    ] }
  ]
}`;
  expect(() => parseDataset(text, {}, "bad.json")).toThrowErrorMatchingInlineSnapshot(`
    [SpecError: The spec has 8 problems:
    bad.json:2:3: Unknown key "numRow". Did you mean "numRows"?
    bad.json:3:14: The key "seed" appears twice in one object. Keep one.
    bad.json:5:20: column a: INT64 cannot hold date. Use INT32.
    bad.json:6:7: column a: The name "a" is used twice. Rename one.
    bad.json:6:36: column a: "nullRatio" must be a number from 0 to 1, not 2.
    bad.json:6:52: column a: "min" (5) is above "max" (4). Swap them.
    bad.json:8:22: column s.x: In "type": "strng" is not a type. Did you mean "string"?
    bad.json:10:9: column s.y.element: In "set": 256 is outside uint8. Write a value from 0 to 255, or use a wider type.]
  `);
});

test.each([
  [{}, "The type is missing"],
  [{ type: 5 }, '"type" must be text in quotes, not 5'],
  [{ type: "int8", nulRatio: 0 }, 'Did you mean "nullRatio"?'],
  [{ type: "string", length: { mx: 3 } }, 'Did you mean "max"?'],
  [{ physicalType: "INT33" }, 'Did you mean "INT32"?'],
  [{ type: "int8", repetition: "REPEATED" }, "OPTIONAL, REQUIRED"],
  [{ type: "int8", logicalType: "INT8" }, "both state the type"],
  [{ type: "list<interval>" }, "can be read but not generated"],
  [{ type: "date", set: [20240131] }, 'Write "2024-01-31"'],
  [{ type: "string", pattern: "[A-Z]{3}" }, "not a regular expression"],
  [{ type: "decimal(39,0)" }, "up to 38 digits"],
  [{ physicalType: "INT32", logicalType: "STRING" }, "INT32 cannot hold string"],
  [{ physicalType: "LIST", logicalType: "STRING" }, "LIST cannot hold string"],
  [{ type: "decimal(10,2)", physicalType: "INT32" }, "Use INT64 or"],
  [{ physicalType: "INT32", logicalType: "DECIMAL" }, "no precision"],
  [{ physicalType: "INT32", logicalTypeParams: { precision: 3 } }, "only to DECIMAL"],
  [{ physicalType: "FIXED_LEN_BYTE_ARRAY" }, 'Add "fixedLength"'],
  [{ type: "uuid", fixedLength: 8 }, "uuid takes 16 bytes"],
  [{ type: "decimal(38,0)", fixedLength: 15 }, "takes 16 to 32 bytes"],
  [{ type: "string", fixedLength: 8 }, "only to FIXED_LEN_BYTE_ARRAY"],
  [{ type: "list" }, 'needs "element"'],
  [{ type: "struct<>" }, 'needs "fields"'],
  [{ type: "struct", fields: [] }, "at least one entry"],
  [{ type: "struct", fields: [{ type: "int8" }] }, "The name is missing"],
  [{ type: "list", element: "int8" }, "must be an object"],
  [{ type: "int8", element: {} }, "only to a list"],
  [{ type: "list<int8>", element: { type: "int16" } }, "makes this int8"],
  [{ type: "list<int8>", element: { name: "item" } }, 'always named "element"'],
  [{ type: "struct<age:int8>", fields: [{ name: "ag" }] }, 'Did you mean "age"?'],
  [{ type: "int8", repetition: "REQUIRED", nullRatio: 0.5 }, "never null"],
  [{ type: "int8", repetition: "REQUIRED", set: [null] }, "cannot be null"],
  [{ type: "map<int8,int8>", key: { repetition: "OPTIONAL" } }, "always REQUIRED"],
  [{ type: "date", min: "2040-01-01" }, 'Add "max"'],
  [{ type: "date", min: 2024 }, "as text"],
  [{ type: "double", max: "Infinity" }, "cannot end at Infinity"],
  [{ type: "string", min: "a" }, '"min" does not apply to string'],
  [{ type: "string", length: { min: 3, max: 2 } }, "Swap them"],
  [{ type: "string", length: "3" }, "a whole number"],
  [{ type: "string", chars: "" }, "at least one character"],
  [{ type: "string", chars: "a-z" }, "no ranges"],
  [{ type: "int8", set: [1], min: 0 }, '"min" cannot take effect beside "set"'],
  [{ type: "int8", set: [1], fixedValues: [1] }, "Keep one"],
  [{ type: "int8", weights: [1] }, '"weights" needs "set"'],
  [{ type: "int8", set: [], weights: [1] }, "at least one entry"],
  [{ type: "int8", set: [1, 2], weights: [1] }, "one weight for each value"],
  [{ type: "int8", set: [1], weights: [0] }, "add up to 0"],
  [{ type: "int8", set: [1], weights: [-1] }, 'An entry of "weights"'],
  [{ type: "list<int8>", set: [[]], element: { min: 1 } }, 'a parent has "set"'],
  [{ type: "double", sequence: {} }, "does not apply to double"],
  [{ type: "int8", sequence: {} }, "after 128 values"],
  [{ type: "uint32", sequence: { start: 5, step: -1 } }, "passes 0"],
  [{ type: "list<int16>", length: 40, element: { sequence: {} } }, "need 40000"],
  [{ type: "date", sequence: { step: "36h" } }, "multiple of days"],
  [{ type: "map<boolean,int8>", length: { max: 3 } }, "only 2 values"],
  [{ type: "map<string,int8>", length: { min: 2 }, key: { set: ["a", "a"] } }, "needs 2 distinct keys"],
  [{ type: "map<int8,int8>", key: { sequence: { step: 0 } } }, "cannot be kept distinct"],
  [{ type: "map<list<int8>,int8>" }, "cannot be kept distinct"],
  [{ type: "map<null,int8>" }, "not generated"],
  [{ type: "string", writerOptions: { encoding: "delta_binary_packed" } }, "does not suit BYTE_ARRAY"],
  [{ type: "int8", writerOptions: { encoding: "dictionary", useDictionary: false } }, "conflicts"],
  [{ type: "int8", writerOptions: { rowGroupSize: 5 } }, 'Unknown key "rowGroupSize"'],
  [{ type: "list<string>", length: 10_000_000 }, "the limit is 64 MiB"],
])("the column %j has one problem", async (column, message) => {
  const problems = await problemsOf(() => tableOf(column));
  expect(problems).toEqual(only(message));
  expect(problems[0].columnPath).toMatch(/^c\b/);
});

test.each([
  ...["../x", "/x", "a\\b", "..", "C:x", "a\0"].map((name) => [{ name }, {}, "out of the output folder"]),
  [{ name: "é".repeat(101) }, {}, "too long"],
  [{ numRows: -1 }, {}, "a whole number from 0"],
  [{ numRows: 2n ** 53n }, {}, "to 9007199254740991"],
  [{ seed: 1.5 }, {}, "not a seed"],
  [{ columns: undefined }, {}, "no columns"],
  [{ writerOptions: { orc: { compression: "brotli" } } }, {}, "none, zlib"],
  [{ writerOptions: { csv: { delimiter: '"' } } }, {}, "quote or line break"],
  [{ writerOptions: { encoding: "delta_byte_array" } }, {}, "does not suit INT64"],
  [{ writerOptions: { encoding: "byte_stream_split", useDeprecatedInt96Timestamps: true } }, {}, "INT96"],
  [{}, { startRow: Number.MAX_SAFE_INTEGER }, "Start earlier"],
  [{}, { rowCount: 0.5 }, "a whole number"],
  [{}, { seed: 2n ** 64n }, "not a seed"],
  [{}, { rowId: "c" }, "row id"],
  [{}, { format: "parqet", compression: "zlib" }, 'Did you mean "parquet"?'],
  [{}, { format: "csv", compression: "snappy" }, "none, gzip, zstd"],
])("the spec %o with overrides %o has one problem", async (spec, overrides, message) => {
  expect(await problemsOf(() => tableOf({ type: "timestamp" }, spec, overrides))).toEqual(only(message));
});

test("a sequence may end exactly where its type does", async () => {
  const load = (overrides) => problemsOf(() => tableOf({ type: "uint8", sequence: {} }, {}, overrides));
  expect(await load({ rowCount: 256 })).toEqual([]);
  expect(await load({ rowCount: 256, startRow: 1 })).toEqual(only("need 257"));
});

test("too many columns, and a column that holds itself, are refused", async () => {
  const columns = Array.from({ length: 20_001 }, (_, index) => ({ name: `c${index}`, type: "int8" }));
  expect(await problemsOf(() => loadDataset({ columns }))).toEqual(only("the limit is 20000"));
  const element = { type: "list", length: 1 };
  element.element = element;
  expect(await problemsOf(() => tableOf(element))).toEqual(only("over 64 deep"));
});

test.each([
  ['{\n"name": "a"\n"columns": []\n}', 3, "A comma is missing"],
  ["{\r\n\r\n'name': 1 }", 3, "double quotes"],
  ['{ "columns": [', 1, "still open"],
  ["[]", 1, "must be an object"],
  [" \n", undefined, "is empty"],
  ["[".repeat(100_000), undefined, "too deeply"],
])("broken text %#", async (text, line, message) => {
  const problems = await problemsOf(() => parseDataset(text));
  expect(problems).toEqual(only(message));
  expect(problems[0].line).toBe(line);
});

test("whatever a column holds, it loads or every problem has a line", async () => {
  const types = ["int8", "float", "string", "date", "list", "map", "struct", "list<int8>", "struct<c:json>"];
  const { column } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, 3, "c", "BINARY", "MAP", "DECIMAL", "REQUIRED", {}, { min: 2 }, [1], [[1]]),
      fc.jsonValue({ maxDepth: 1 }),
      tie("column"),
      fc.array(tie("column"), { maxLength: 2 }),
    ),
    column: fc
      .tuple(
        fc.constantFrom(...types, undefined),
        fc.dictionary(fc.constantFrom(...Object.keys(COLUMN_KEYS)), tie("value"), { maxKeys: 3 }),
      )
      .map(([type, keys]) => ({ name: "c", type, ...keys })),
  }));
  await fc.assert(
    fc.asyncProperty(column, async (each) => {
      const problems = await problemsOf(() => parseDataset(JSON.stringify({ columns: [each] })));
      expect(problems.filter(({ line }) => line !== 1)).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
