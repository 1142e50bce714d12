import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadForFormat } from "../../src/commands/load.ts";
import { OPENERS } from "../../src/commands/openers.ts";
import { TABLE_OUTPUT } from "../../src/connectors/iceberg/write/output.ts";
import { convert, generate, readRows } from "../../src/index.ts";
import { WorkerPool } from "../../src/threads/pool.ts";
import { planDataset } from "../../src/write/spec-rows.ts";
import { accounts, CHANGES, ID, replay, rowsOf } from "../changes/support.ts";
import { usePipeline, verified } from "../verify/support.ts";
import { changing, evolving, WRITE_MODES } from "./changing-tables.ts";

const { generated, newFolder } = usePipeline();
const BATCHES = [0, 1, 2, 3, 4, 5];

async function written(spec, options = {}) {
  return join(await generated(spec, { format: "iceberg", ...options }), "accounts");
}

async function rowsAt(table: string, batch: number, key = "id") {
  const all = [];
  for await (const row of readRows(table, { snapshot: `batch-${batch}`, threads: 1 })) all.push(row);
  return all.sort((one, other) => Number(one[key] - other[key]));
}

async function eventsUpTo(spec, last: number, options = {}) {
  const events = [];
  for (const batch of BATCHES.slice(0, last + 1))
    events.push(...(await rowsOf(spec, { ...options, batch })).map((event) => ({ ...event, batch })));
  return events;
}

function summariesOf(table: string) {
  const { snapshots } = JSON.parse(readFileSync(join(table, "metadata", "v1.metadata.json"), "utf8"));
  return snapshots.map(({ summary }) => summary);
}

describe.each(WRITE_MODES)("under %s", (writeMode) => {
  test.each([
    [{}, {}],
    [
      { skew: "hot", late: 0.4, duplicates: 0.5 },
      { partitionBy: ["status"], files: 2, startRow: 70 },
    ],
    [
      { skew: "recent", inserts: 0.5, deletes: 0.4 },
      { threads: 2, files: 3 },
    ],
  ])("each snapshot is the replay of the feed so far (%#)", async (changes, options) => {
    const spec = changing({ writeMode }, { ...CHANGES, ...changes });
    const table = await written(spec, options);
    const { startRow } = options;
    const events = await eventsUpTo(spec, 5, { startRow });
    for (const batch of BATCHES) {
      const wanted = replay(events.filter((event) => event.batch <= batch)).map(
        ({ batch: _, ...row }) => row,
      );
      expect(await rowsAt(table, batch)).toEqual(wanted);
    }
    expect(await verified(spec, table, { startRow })).toMatchObject({ passed: true });
  });

  test("a row has the columns that the table had when the row was last written", async () => {
    const spec = evolving(writeMode);
    const table = await written(spec);
    const events = await eventsUpTo(spec, 5);
    const wanted = replay(events).map(({ id, balance, home, batch }) => {
      const insert = events.find((event) => event.id === id && "rc".includes(event._op));
      // Updates leave a unique column alone.
      return [id, balance, home.zip, batch >= 2, batch >= 2, insert.batch >= 4];
    });
    const found = (await rowsAt(table, 5)).map(({ id, total, home, score, tags }) => [
      ...[id, total, home.zip],
      ...[score, home.floor, tags].map((value) => value !== null),
    ]);
    expect(found).toEqual(wanted);
    for (const batch of [1, 2, 4])
      expect(await verified(spec, table, { snapshot: `batch-${batch}` })).toMatchObject({ passed: true });
  });

  test("the key may be renamed and widened, and steps may follow the last batch", async () => {
    const history = [
      { batch: 1 },
      { renameColumn: { from: "id", to: "number" } },
      { widenColumn: { name: "number", type: "int64" } },
      { renameColumn: { from: "balance", to: "id" } },
      { batch: 5 },
      { addColumn: { name: "last", type: "int32" } },
    ];
    const { columns, ...rest } = changing({ writeMode, history });
    const spec = { ...rest, columns: [{ ...ID, type: "int32" }, ...columns.slice(1)] };
    const table = await written(spec);
    const wanted = replay(await rowsOf(accounts(CHANGES, 300))).map(({ id, balance }) => [id, balance]);
    expect((await rowsAt(table, 5, "number")).map(({ number, id }) => [number, id])).toEqual(wanted);
    for (const snapshot of [undefined, "batch-5", "batch-0"])
      expect(await verified(spec, table, { snapshot })).toMatchObject({ passed: true });
  });

  test("mappers that each write one part make the same table", async () => {
    const [spec, output] = [evolving(writeMode), newFolder()];
    const dataset = planDataset((await loadForFormat(spec, { format: "iceberg" })).dataset);
    const job = { runId: "parts", hadoopNames: false };
    const runOf = (options) => ({ dataset, pool: new WorkerPool(OPENERS, { threads: 1 }), options, job });
    const { places, shared, commit } = await TABLE_OUTPUT.prepare(runOf({ output }));
    const receipts = [];
    for (const index of [0, 1]) {
      const { receipt } = await TABLE_OUTPUT.writeShard({
        ...runOf({ shard: { index, count: 2 } }),
        places,
        shared,
      });
      receipts.push(JSON.parse(JSON.stringify(receipt)));
    }
    await expect(commit(receipts.slice(1))).rejects.toThrow("has 300 rows, but its files hold 150");
    await commit(receipts);
    expect(await verified(spec, join(output, "accounts"))).toMatchObject({ passed: true });
  });

  test("a table may run empty", async () => {
    const spec = changing({ writeMode }, { batches: 2, deletes: 0.5 }, 10);
    const table = await written(spec);
    expect([(await rowsAt(table, 1)).length, await rowsAt(table, 2)]).toEqual([5, []]);
    expect(summariesOf(table)[2].operation).toBe("delete");
  });
});

test.each([
  ["copy-on-write", "deleted-data-files"],
  ["position-deletes", "added-position-delete-files"],
  ["equality-deletes", "added-equality-delete-files"],
  ["deletion-vectors", "removed-dvs"],
])("%s shows in the snapshot's summary", async (writeMode, key) => {
  const summaries = summariesOf(await written(changing({ writeMode })));
  expect(summaries.map(({ operation }) => operation)).toEqual(["append", ...Array(5).fill("overwrite")]);
  expect(Number(summaries[2][key])).toBeGreaterThan(0);
});

test("inserts alone are appends", async () => {
  const summaries = summariesOf(await written(accounts({ batches: 2, inserts: 0.1 }, 100)));
  expect(summaries.map((each) => [each.operation, each["added-records"]].join())).toEqual([
    "append,100",
    "append,10",
    "append,10",
  ]);
});

test("--as-of ends the table with that batch, before the later steps", async () => {
  const spec = evolving("equality-deletes");
  const table = await written(spec, { asOf: 1 });
  expect(summariesOf(table)).toHaveLength(2);
  expect(await verified(spec, table, { asOf: 1 })).toMatchObject({ passed: true });
});

test("verify holds a snapshot against the batch that --as-of names", async () => {
  const spec = changing({ writeMode: "deletion-vectors" });
  const report = await verified(spec, await written(spec), { snapshot: "batch-2", asOf: 3 });
  expect(report).toMatchObject({ passed: false, causes: [{ kind: "other-batch", batch: 2 }] });
});

test("verify's options may name a column that the history adds", async () => {
  const spec = evolving("position-deletes");
  const table = await written(spec);
  expect(await verified(spec, table, { columns: ["id", "score"] })).toMatchObject({ passed: true });
  expect(await verified(spec, table, { ignoreColumns: ["score"] })).toMatchObject({ passed: true });
  await expect(verified(spec, table, { columns: ["scor"] })).rejects.toThrow('no column "scor"');
});

test("an added column changes only if updates are to change it, and its foreign keys follow their parents", async () => {
  const history = [
    { batch: 0 },
    { addColumn: { name: "parent", type: "int64", references: "parents.id", nullRatio: 0 } },
    { addColumn: { name: "fixed", type: "int32", nullRatio: 0 } },
  ];
  const changes = { batches: 1, inserts: 0.2, updates: 0.5, columns: ["parent"] };
  const parents = { name: "parents", numRows: 100, columns: [ID], changes: { deletes: 0.9 } };
  const table = await written({ tables: [parents, changing({ history }, changes)] });
  const [rows, kept] = [await rowsAt(table, 1), await rowsAt(join(table, "../parents"), 1)];
  expect(rows.filter(({ fixed }) => fixed !== null)).toEqual(rows.slice(300));
  const children = rows.filter(({ parent }) => parent !== null);
  expect(children.length).toBeGreaterThan(150);
  expect(new Set(children.map(({ parent }) => parent))).toEqual(new Set(kept.map(({ id }) => id)));
});

test("a rerun replaces the table, with its delete files", async () => {
  const output = newFolder();
  const filesAfter = async (writeMode: string) => {
    await generate(changing({ writeMode }), { format: "iceberg", output, threads: 1 });
    return readdirSync(output, { recursive: true }).filter((name) => /\.(parquet|puffin|avro)$/.test(name))
      .length;
  };
  const count = await filesAfter("copy-on-write");
  await filesAfter("deletion-vectors");
  expect(await filesAfter("copy-on-write")).toBe(count);
});

const withoutChanges = (iceberg: object) => ({ ...changing(iceberg), changes: undefined });
const withColumn = (spec, column: object) => ({ ...spec, columns: [...spec.columns, column] });

test.each([
  [withoutChanges({ writeMode: "copy-on-write" }), '"writeMode" needs "changes"'],
  [changing({ writeMode: "copy-on-write" }, { inserts: 0.1 }), '"writeMode" needs "changes"'],
  [{ ...withoutChanges({ history: [{ batch: 0 }] }), numRows: undefined }, '"batch" needs "changes"'],
  [changing({ history: [{ append: 10 }] }), "gets its rows from them"],
  [changing({ history: [{ batch: 6 }] }), "end with batch 5"],
  [changing({ history: [{ batch: 2 }, { batch: 2 }] }), "has committed batch 2"],
  [changing({ history: [{ batch: 0 }, { dropColumn: "id" }] }), "cannot be dropped"],
  [changing({ writeMode: "deletion-vectors", formatVersion: 2 }), "needs version 3"],
  [changing({ writeMode: "position-deletes", formatVersion: 3 }), 'Choose "deletion-vectors"'],
  [
    changing({ writeMode: "position-deletes" }, { batches: 1000, updates: 0.1 }, 1e6),
    "more than 250000 delete files",
  ],
  [
    withColumn(changing({ writeMode: "deletion-vectors" }), { name: "_row_id", type: "int32" }),
    "own column _row_id",
  ],
  [
    withColumn(changing({ writeMode: "equality-deletes" }, { ...CHANGES, key: "ratio" }), {
      name: "ratio",
      type: "double",
      repetition: "REQUIRED",
      unique: true,
    }),
    "cannot compare the double",
  ],
])("a spec that cannot be written is refused (%#)", async (spec, message) => {
  await expect(written(spec)).rejects.toThrow(message);
});

test("a table that the events were appended to is verified as the feed", async () => {
  const output = newFolder();
  await convert(join(await generated(accounts()), "accounts"), output, { format: "iceberg", threads: 1 });
  expect(await verified(accounts(), output, { format: "parquet" })).toMatchObject({ passed: true });
});

test("one batch alone is refused", async () => {
  await expect(written(accounts(), { batch: 1 })).rejects.toThrow("all its batches in one commit");
});
