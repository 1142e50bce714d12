import { expect, test } from "vitest";
import { CORPUS, corpusTables } from "../../support/iceberg/corpus.ts";
import { inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { runPython } from "../../support/python.ts";

/** PyIceberg cannot read these. test/iceberg/corpus.test.ts has their rows. */
const BEYOND_PYICEBERG = /\/(equality_delete|partition_fixed|partition_time)/;

test.skipIf(!CORPUS)("DuckDB's test tables have the rows that PyIceberg reads", async () => {
  const tables = corpusTables().filter((path) => !BEYOND_PYICEBERG.test(path));
  const expected = JSON.parse(
    await runPython("test/interop/iceberg/read_corpus.py", tables, { cwd: CORPUS }),
  );
  expect(tables.length).toBeGreaterThan(20);
  for (const [index, table] of tables.entries()) {
    expect(inAnyOrder(await scanExactRows(table)), table).toEqual(inAnyOrder(expected[index]));
  }
});
