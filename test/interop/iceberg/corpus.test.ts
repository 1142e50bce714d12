import { expect, test } from "vitest";
import { CORPUS, corpusTables } from "../../support/iceberg/corpus.ts";
import { inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { runPython } from "../../support/python.ts";

/** PyIceberg cannot read these. The second test and test/iceberg/corpus.test.ts have their rows. */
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

test.skipIf(!CORPUS)("those with equality deletes have the rows that the specification gives", async () => {
  const tables = corpusTables().filter((path) => path.includes("/equality_delete"));
  const expected: Record<string, unknown[]>[] = JSON.parse(
    await runPython("test/interop/iceberg/read_equality_deletes.py", tables, { cwd: CORPUS }),
  );
  expect(expected.map((snapshots) => Object.keys(snapshots).length > 1)).toEqual([true, true, true, true]);
  for (const [index, table] of tables.entries()) {
    for (const [snapshot, rows] of Object.entries(expected[index]!)) {
      const read = await scanExactRows(table, { snapshot });
      expect(inAnyOrder(read), `${table} at ${snapshot}`).toEqual(inAnyOrder(rows));
    }
  }
});
