import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { specSchema } from "../../scripts/spec-schema.ts";
import { MOST_SPEC_BYTES, MOST_VALUE_FILE_LINES } from "../../src/spec/limits.ts";
import { loadDataset, parseDataset } from "../../src/spec/load.ts";
import { COLUMN_KEYS, SPEC_KEYS } from "../../src/spec/spec-keys.ts";
import { ROOT, SHARED, withFolder } from "../support/paths.ts";

const SPEC = '{\n  "columns": [\n    { "name": "größe", "type": "int8" }\n  ]\n}\n';
const REFERENCE = readFileSync(join(ROOT, "docs/spec.md"), "utf8");

function loadSaved(content) {
  return withFolder((folder) => {
    const path = join(folder, "sizes.json");
    writeFileSync(path, content);
    return loadDataset(path);
  });
}

async function expectAllToLoad(directory) {
  const names = readdirSync(directory).filter((name) => name.endsWith(".json"));
  expect(names).not.toEqual([]);
  for (const name of names) {
    const path = join(directory, name);
    const spec = JSON.parse(readFileSync(path, "utf8"));
    const dataset = await loadDataset(path);
    const [table] = dataset.tables;
    expect(table).toMatchObject({ name: spec.name, rowCount: spec.numRows });
    expect(table.columns.map(({ field }) => field.name)).toEqual(spec.columns.map((column) => column.name));
    expect(structuredClone(dataset)).toEqual(dataset);
  }
}

test("a file reads the same with a BOM, CRLF, comments and trailing commas", async () => {
  const clean = await loadSaved(SPEC);
  expect(clean.name).toBe("sizes");
  const saved = `\uFEFF// Sizes\n${SPEC.replace('" }', '", /* small */ },')}`.replaceAll("\n", "\r\n");
  expect(await loadSaved(saved)).toEqual(clean);
  expect(parseDataset(saved, {}, "sizes.json")).toEqual(clean);
});

test("a file that cannot be read says why", async () => {
  await expect(loadSaved(Buffer.from(SPEC, "latin1"))).rejects.toThrow("Save it as UTF-8");
  await expect(loadSaved(Buffer.from(`\uFEFF${SPEC}`, "utf16le"))).rejects.toThrow("Save it as UTF-8");
  await expect(loadDataset(join(ROOT, "absent.json"))).rejects.toThrow("absent.json: There is no such file");
  await expect(loadDataset(ROOT)).rejects.toThrow("is a folder");
});

test("a file past the limit is refused unread", async () => {
  await expect(loadSaved(SPEC.padEnd(MOST_SPEC_BYTES + 1))).rejects.toThrow("is over 16 MiB");
});

test("a message lists only the first of many problems", async () => {
  const columns = Array.from({ length: 60 }, (_, index) => ({ name: `c${index}`, type: "int7" }));
  const error = await loadDataset({ columns }).catch((error) => error);
  expect(error.problems).toHaveLength(60);
  expect(error.message).toMatch(/column c49: .*\nAnd 10 more.$/);
});

function loadValues(name, content) {
  return withFolder(async (folder) => {
    const file = join(folder, name);
    writeFileSync(file, content);
    const { tables } = await loadDataset({ columns: [{ name: "a", type: "string", file }] });
    return tables[0].columns[0].values.values;
  });
}

test("a value file that a spreadsheet saved as CSV loses its quotes", async () => {
  const lines = ["Oslo", '"Washington, DC"', '"5"" disk"', '"a" or "b"'];
  const text = `\uFEFF${lines.join("\r\n")}\r\n`;
  expect(await loadValues("a.CSV", text)).toEqual(["Oslo", "Washington, DC", '5" disk', '"a" or "b"']);
  expect(await loadValues("a.txt", text)).toEqual(lines);
});

test("a spreadsheet's sep= line and empty cells are no values", async () => {
  expect(await loadValues("a.csv", 'sep=;\r\nOslo;;\r\n;;\r\n"a;b";;')).toEqual(["Oslo", "a;b"]);
});

test("a cell of a spreadsheet keeps its line breaks", async () => {
  expect(await loadValues("a.csv", '"1 High St\nLeeds"\r\nOslo, Norway')).toEqual([
    "1 High St\nLeeds",
    "Oslo, Norway",
  ]);
});

test.each([
  ["a.csv", 'Oslo,700000\n"Washington, DC",680000', "several columns"],
  ["a.csv", "Oslo;\nBern;capital", "several columns"],
  ["a.tsv", "Oslo\t1\nBern\t2", "several columns"],
  ["a.csv", "A\nOslo", "is a header"],
  ["a.json", '[\n"Oslo"\n]', "The file is JSON"],
  ["new\tables.txt", "Oslo", "Write / between folders"],
])("the value file %j with %j is refused", (name, text, message) =>
  expect(loadValues(name, text)).rejects.toThrow(message),
);

test.each([
  ["-- orders\nCREATE EXTERNAL TABLE t (a int)", /This is SQL.*infer/],
  ['{ "type": "record", "name": "t", "fields": [] }', /This is an Avro schema.*infer/],
  ['{\u00A0"columns": [] }', /1:2: The invisible character U\+00A0/],
])("%j is no spec", (text, message) => expect(loadSaved(text)).rejects.toThrow(message));

test("a value file with too many lines is refused", () =>
  expect(loadValues("a.txt", "1\n".repeat(MOST_VALUE_FILE_LINES + 1))).rejects.toThrow("over 2000000 lines"));

test("our configs load", () => expectAllToLoad(join(ROOT, "configs")));

test.skipIf(!SHARED).each(["compat/parquet-configs", "workloads"])("the specs in %s load", (directory) =>
  expectAllToLoad(join(SHARED, directory)),
);

test.skipIf(!SHARED)("the Parquet test generator's own example loads", () => {
  const manual = readFileSync(join(SHARED, "seeds/parquet-test-generator.txt"), "utf8");
  const [table] = parseDataset(/^\{$.*?^\}$/ms.exec(manual)[0]).tables;
  expect(table.columns.map(({ field }) => field.type.kind)).toEqual(["int", "date", "decimal", "list"]);
  expect(table.writerOptions.parquet.columns[3]).toEqual({
    physicalType: "FIXED_LEN_BYTE_ARRAY",
    fixedLength: 16,
  });
});

test("the JSON Schema is current (npx tsx scripts/write-schemas.ts writes it)", () => {
  expect(JSON.parse(readFileSync(join(ROOT, "schemas/spec.schema.json"), "utf8"))).toEqual(specSchema());
});

test.for(["spec", "shaped-data", "edge-values"])("the examples in docs/%s.md load", (page) => {
  const examples = [...readFileSync(join(ROOT, `docs/${page}.md`), "utf8").matchAll(/```jsonc\n(.*?)```/gs)];
  expect(examples).not.toEqual([]);
  for (const [, example] of examples) expect(parseDataset(example).tables).not.toEqual([]);
});

test("the reference names every key", () => {
  const names = Object.keys({ ...SPEC_KEYS, ...COLUMN_KEYS });
  expect(names.filter((name) => !REFERENCE.includes(`\`${name}\``))).toEqual([]);
});
