import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectSameColumns } from "../support/exact-values.ts";
import { runPython } from "../support/python.ts";
import { useFolder } from "../support/test-folder.ts";
import { read } from "../text-reading/support.ts";

const TYPES = {
  id: "int64",
  big: "decimal(38,0)",
  ratio: "double",
  flag: "boolean",
  day: "date",
  moment: "timestamp(us)",
  text: "string",
};

const folder = useFolder();

test("what other programs write is inferred and read exactly", async () => {
  const { files, columns } = JSON.parse(await runPython("test/interop/write_text.py", [folder.path]));
  expect(files.length).toBeGreaterThan(0);
  for (const name of files as string[]) {
    const found = await read(name.includes(".csv") ? "csv" : "jsonl", readFileSync(join(folder.path, name)));
    expect(found.types, name).toEqual(TYPES);
    expectSameColumns(found.fields, columns, found.columns);
  }
});
