import { expect, test } from "vitest";
import { createWriter } from "../../src/formats/jsonl/writer.ts";
import { expectedJson } from "./expected.ts";
import { field, fileOf, sampleRows, textOfFile } from "./files.ts";
import { AWKWARD_STRINGS, NESTED_TYPES, PRIMITIVE_TYPES } from "./values.ts";

async function expectLines(fields, rows, bytesPerValue = undefined) {
  const lines = (await textOfFile(createWriter, fields, rows, {}, bytesPerValue)).split("\n");
  expect(lines.pop()).toBe("");
  expect(lines).toEqual(rows.map((row) => expectedJson({ kind: "struct", fields }, row)));
  return lines.map((line) => JSON.parse(line));
}

test.each([1, 250, 20_000])(
  "every type side by side, with values taken for %i bytes",
  async (bytesPerValue) => {
    const fields = [...PRIMITIVE_TYPES, ...NESTED_TYPES].map((type, index) => field(`c${index}`, type));
    await expectLines(fields, sampleRows(fields, 300), bytesPerValue);
  },
);

test("awkward strings come back as names and as values, each alone in its batch", async () => {
  const fields = AWKWARD_STRINGS.map((name) => field(name, "string"));
  const [row] = await expectLines(fields, [AWKWARD_STRINGS]);
  expect(row).toEqual(Object.fromEntries(AWKWARD_STRINGS.map((text) => [text, text])));
});

test("every control character, and a megabyte among short values", async () => {
  const controls = String.fromCharCode(...Array(128).keys());
  const rows = [controls, "a", "\0".repeat(2 ** 20), null, "b".repeat(2 ** 20), ""].map((text) => [text, 1n]);
  await expectLines([field("text", "string"), field("after", "int8")], rows);
});

test("what JSON has no word for stays distinct", async () => {
  const fields = [field("f", "double"), field("j", "json"), field("m", "map<int64,string>")];
  const rows = [
    [NaN, "null", [[2n ** 53n + 1n, null]]],
    [null, null, null],
    [-0, '{"a":1,\n"a":2}', []],
  ];
  expect((await textOfFile(createWriter, fields, rows)).split("\n")).toEqual([
    '{"f":"NaN","j":"null","m":{"9007199254740993":null}}',
    '{"f":null,"j":null,"m":null}',
    '{"f":-0.0,"j":"{\\"a\\":1,\\n\\"a\\":2}","m":{}}',
    "",
  ]);
});

test("text that is not UTF-8 is refused, even where two values would complete each other", async () => {
  const rows = [[[Uint8Array.of(0xc3)]], [[Uint8Array.of(0xa9)]]];
  await expect(fileOf(createWriter, [field("s", "struct<name:string>")], rows)).rejects.toThrow(
    "Column s.name holds text that is not UTF-8",
  );
});
