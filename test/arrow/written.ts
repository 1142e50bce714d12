import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generate } from "../../src/index.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { expectedColumns } from "../support/expected-rows.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "../support/hard-values.ts";

/** Every type at random and with its hardest values, and nulls at every depth. */
const EVERY_TYPE = [
  ...PRIMITIVE_TYPES.map((type) => ({ name: type, type })),
  ...PRIMITIVE_TYPES.filter(hardValuesOf).map((type) => ({
    name: `hard ${type}`,
    type,
    fixedValues: hardValuesOf(type),
  })),
  { name: "required", type: "int64", repetition: "REQUIRED" },
  { name: "few", type: "string", set: ["a", "bb", "ccc"] },
  { name: "matrix", type: "list<list<int8>>", element: { nullRatio: 0.2, element: { nullRatio: 0.2 } } },
  { name: "map", type: "map<string,struct<a:double,b:list<boolean>>>", value: { nullRatio: 0.3 } },
  { name: "struct", type: "struct<a:uuid,b:string>", fields: [{ name: "b", repetition: "REQUIRED" }] },
];

export function specOf(arrow = {}, numRows = 300, columns = EVERY_TYPE) {
  return { name: "test", numRows, defaultNullRatio: 0.2, columns, writerOptions: { arrow } };
}

/** Writes a spec as Arrow, and gives the file with what it should hold. */
export async function writeArrow(spec, parent, threads = 1) {
  const output = mkdtempSync(join(parent, "case-"));
  await generate(spec, { output, format: "arrow", threads });
  const [table] = (await loadDataset(spec)).tables;
  const path = join(
    output,
    readdirSync(output).find((name) => name.startsWith(table.name)),
  );
  const fields = table.columns.map((column) => column.field);
  return { path, bytes: readFileSync(path), fields, columns: expectedColumns(table) };
}
