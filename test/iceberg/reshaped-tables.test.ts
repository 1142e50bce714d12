import { expect, test } from "vitest";
import { generate, verify } from "../../src/index.ts";
import { RESHAPED_TABLES, writeReshaped } from "../support/iceberg/reshaped-tables.ts";
import { useFolder } from "../support/test-folder.ts";

const folder = useFolder();

test.each(RESHAPED_TABLES)(
  "a table with $features holds the rows that are left",
  async ({ features, rows }) => {
    const written = await writeReshaped(features, folder.path);
    expect(written.rows).toEqual(rows);
    const columns = [
      { name: "value", type: "string", nullRatio: 0, fixedValues: rows.map(({ value }) => value) },
      { name: "id", type: "int32", repetition: "REQUIRED" as const, fixedValues: rows.map(({ id }) => id) },
    ];
    const report = await verify({ name: "input", numRows: rows.length, columns }, written.location, {
      threads: 1,
    });
    expect(report).toMatchObject({ passed: true });
  },
);

test("files without field ids are refused if the history reuses a name", () => {
  const columns = ["a", "b"].map((name) => ({ name, type: "int32" }));
  const history = [{ append: 1 }, { dropColumn: "b" }, { addColumn: columns[1] }, { append: 1 }];
  const spec = { name: "reused", columns, iceberg: { history }, writerOptions: { fieldIds: "none" } };
  return expect(generate(spec, { format: "iceberg", output: folder.path, threads: 1 })).rejects.toThrow(
    /gives the name b to two fields/,
  );
});
