import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createWriter } from "../../src/formats/csv/writer.ts";
import { isNested } from "../../src/schema/types.ts";
import { expectedJson, expectedText } from "./expected.ts";
import { field, fileOf, sampleRows, textOfFile } from "./files.ts";
import { AWKWARD_STRINGS, NESTED_TYPES, PRIMITIVE_TYPES } from "./values.ts";

/** RFC 4180's grammar; a bare field that equals the null text is null. */
function parse(text, { delimiter = ",", nullText = "" }) {
  const separator = delimiter.replace(/[|.]/g, "\\$&");
  const fields = new RegExp(`(?:"((?:[^"]|"")*)"|([^"\\r\\n]*?))(${separator}|\\n)`, "gy");
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(fields)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? (bare === nullText ? null : bare));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

const csvOf = (fields, rows, csv = {}, size = undefined) =>
  textOfFile(createWriter, fields, rows, { csv }, size);

describe.each([
  {},
  { delimiter: "\t", nullText: "\\N" },
  { delimiter: "||", nullText: "null" },
  { delimiter: "§" },
  { delimiter: "-" },
  { delimiter: "." },
  { nullText: "0" },
  { nullText: "NaN" },
])("with %j", (options) => {
  const fields = [...PRIMITIVE_TYPES, ...NESTED_TYPES].map((type, index) => field(`c${index}`, type));
  const rows = sampleRows(fields, 150);

  test("every type comes back", async () => {
    const expected = rows.map((row) =>
      fields.map(({ type }, column) =>
        isNested(type) && row[column] !== null
          ? expectedJson(type, row[column])
          : expectedText(type, row[column]),
      ),
    );
    expect(parse(await csvOf(fields, rows, { ...options, header: false }), options)).toEqual(expected);
  });

  test("a row's bytes do not depend on its batch", async () => {
    expect(await csvOf(fields, rows, options, 20_000)).toBe(await csvOf(fields, rows, options));
  });

  test("awkward names come back", async () => {
    const named = AWKWARD_STRINGS.map((name) => field(name, "string"));
    expect(parse(await csvOf(named, [], options), options)).toEqual([AWKWARD_STRINGS]);
  });
});

test("null, empty and the null text stay distinct in one column", async () => {
  const fields = [field("s", "string")];
  const rows = [[null], [""], ["NULL"], ["#1"], ["\ufeffa"], ["a#"]];
  expect(await csvOf(fields, rows)).toBe('s\n\n""\nNULL\n"#1"\n"\ufeffa"\na#\n');
  expect(await csvOf(fields, rows.slice(0, 3), { nullText: "NULL" })).toBe('s\nNULL\n""\n"NULL"\n');
});

test.each([
  [{ delimiter: "" }, "delimiter"],
  [{ delimiter: '"' }, "delimiter"],
  [{ delimiter: "\n" }, "delimiter"],
  [{ nullText: "a,b" }, "nullText"],
  [{ nullText: '""' }, "nullText"],
  [{ delimiter: "||", nullText: "a|" }, "nullText"],
])("%j is refused", async (options, key) => {
  await expect(csvOf([field("s", "string")], [], options)).rejects.toThrow(`writerOptions.csv.${key} is`);
});

test.each([
  [500, true],
  [0, true],
  [0, false],
])("gzip of %i rows, header %s, holds the same text", async (count, header) => {
  const fields = [field("a", "int64"), field("b", "string")];
  const rows = sampleRows(fields, count);
  const file = await fileOf(createWriter, fields, rows, { csv: { header, compression: "gzip" } }, 100_000);
  expect(file.extension).toBe(".csv.gz");
  expect([...file.bytes.subarray(0, 2)]).toEqual([0x1f, 0x8b]);
  expect(gunzipSync(file.bytes).toString()).toBe(await csvOf(fields, rows, { header }));
});
