import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { catSpec, diff, inspect } from "../../src/index.ts";
import { collect, printed } from "../scan/support.ts";
import { ROOT } from "../support/paths.ts";
import { damageIn, usePipeline, verified } from "./support.ts";

const { generated } = usePipeline();
const ORDERS = join(ROOT, "examples/evolved-orders.json");
const EDGE_VALUES = join(ROOT, "examples/edge-values.json");

async function writeOrders(): Promise<string> {
  return join(await generated(ORDERS, { format: "iceberg" }), "orders");
}

test("every snapshot of a history passes, with its key and without", async () => {
  const table = await writeOrders();
  const snapshots = (await collect(inspect(table)))[0]!.snapshots!;
  const counts = [];
  for (const snapshot of [...snapshots.map(({ id }) => id), undefined]) {
    const report = await verified(ORDERS, table, { snapshot });
    expect(report).toMatchObject({ passed: true, key: "id" });
    expect((await verified(ORDERS, table, { snapshot, ignoreColumns: ["id"] })).passed).toBe(true);
    counts.push(report.rows.found);
  }
  expect(counts).toEqual([1000, 2000, 3000, 3000]);
});

test("diff compares two snapshots of one table", async () => {
  const table = await writeOrders();
  const [, second, third] = (await collect(inspect(table)))[0].snapshots;
  const options = { key: ["id"], columns: ["id"], expectedSnapshot: third.id, snapshot: second.id };
  const { rows } = (await diff(table, table, options)).tables[0];
  expect([rows.expected, rows.found, rows.lost.count, rows.extra.count]).toEqual([3000, 2000, 1000, 0]);
});

test("a wrong default shows in the rows that take it", async () => {
  const spec = parse(readFileSync(ORDERS, "utf8").replace('"value": 50', '"value": 51'));
  const table = await writeOrders();
  for (const ignoreColumns of [[], ["id"]]) {
    const report = await verified(spec, table, { ignoreColumns });
    expect(damageIn(report)).toEqual({ score: 1000 });
    expect(report.columns.at(-1)!.examples[0]).toMatchObject({ expected: "51", found: "50" });
  }
});

test("every type and edge value passes as a table", async () => {
  const rows = { rowCount: 700, rowId: "row" };
  const output = await generated(EDGE_VALUES, { ...rows, format: "iceberg" });
  expect(damageIn(await verified(EDGE_VALUES, output, rows))).toEqual({});
});

test("a preview of the spec shows the table as it ends", async () => {
  let preview = "";
  await catSpec(ORDERS, {
    write(bytes) {
      preview += Buffer.from(bytes).toString();
    },
  });
  expect(preview.split("\n").sort()).toEqual((await printed(await writeOrders())).split("\n").sort());
});
