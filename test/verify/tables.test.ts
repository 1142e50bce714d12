import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../src/index.ts";
import { usePipeline } from "./support.ts";

const { generated } = usePipeline();
const columns = [{ name: "x", type: "int32" }];
const SPEC = {
  tables: [
    { name: "full", numRows: 5, columns },
    { name: "empty", numRows: 0, columns },
    { name: "last", numRows: 3, columns },
  ],
};

test("an empty table passes beside others, but not alone", async () => {
  const folder = await generated(SPEC);
  expect((await verify(SPEC, folder, { threads: 1 })).passed).toBe(true);
  expect((await verify(SPEC, folder, { threads: 1, table: "empty" })).passed).toBe(false);
});

test.each(["full", "empty"])("without the table %s, the others are still verified", async (lost) => {
  const folder = await generated(SPEC);
  rmSync(join(folder, `${lost}.parquet`));
  const { passed, tables } = await verify(SPEC, folder, { threads: 1 });
  expect(passed).toBe(false);
  expect(tables.filter((table) => !table.passed)).toMatchObject([
    { name: lost, columns: [{ verdict: "missing" }] },
  ]);
});
