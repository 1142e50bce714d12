import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRows, verify } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";
import { fieldsOf, read } from "./support.ts";

const SCHEMA = { type: "struct", fields: [{ id: 1, name: "größe", required: false, type: "decimal(4,2)" }] };
const SPEC = { numRows: 1, columns: [{ name: "größe", type: "decimal(4,2)", set: ["0.10"], nullRatio: 0 }] };

test.for([
  ["upper.csv", "GRÖßE\n0.10\n"],
  ["decomposed.csv", "größe\n0.10\n".normalize("NFD")],
  ["upper.jsonl", '{"Größe":0.10}\n'],
] as const)("a stated column is found under another spelling: %s", ([name, text]) =>
  withFolder(async (folder) => {
    const [file, schema] = [join(folder, name), join(folder, "schema.json")];
    writeFileSync(file, text);
    writeFileSync(schema, JSON.stringify(SCHEMA));
    const rows = [];
    for await (const row of readRows(file, { schema })) rows.push(row);
    expect(rows).toEqual([{ größe: "0.10" }]);
    if (name.startsWith("upper")) expect(await verify(SPEC, file)).toMatchObject({ passed: true });
  }),
);

test("the column that is spelled exactly comes first", async () => {
  const { types } = await read("csv", "A,a\n1,2\n", { fields: fieldsOf({ a: "int8" }) });
  expect(types).toEqual({ A: "int64", a: "int8" });
});
