import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { createChangeModel } from "../../src/generate/changes/model.ts";
import { positionList, positionRange } from "../../src/generate/positions.ts";
import { batchRange } from "../../src/spec/changes/timeline.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { sampledRuns } from "../support/sample.ts";
import { accounts, CHANGES, ID, replay, rowOf, rowsOf } from "./support.ts";

async function batchesOf(spec, options = {}) {
  const batches = [];
  for (let batch = 0; batch <= spec.changes.batches; batch++)
    batches.push(await rowsOf(spec, { ...options, batch }));
  return batches;
}

function byKey(events) {
  const groups = new Map();
  for (const event of events) groups.set(event.id, [...(groups.get(event.id) ?? []), event]);
  return [...groups.values()];
}

function withoutDuplicates(events) {
  return events.filter((event, index) => {
    const isCopy = event._seq === events[index - 1]?._seq;
    if (isCopy) assert.deepEqual(event, events[index - 1]);
    return !isCopy;
  });
}

/** Holds the feed to its rules without any of the model's arithmetic. Gives the events that came late. */
function checkFeed(batches, { numRows, changes }) {
  const countOf = (share = 0) => Math.round(share * numRows);
  const perBatch = countOf(changes.inserts) + countOf(changes.updates) + countOf(changes.deletes);
  const delivered = batches.flatMap((events, batch) =>
    withoutDuplicates(events).map((event) => ({ event, batch })),
  );
  const inOrder = delivered.toSorted((one, other) => Number(one.event._seq - other.event._seq));
  assert.equal(inOrder.length, numRows + changes.batches * perBatch);

  const source = new Map();
  const late = new Set();
  for (const [index, { event, batch }] of inOrder.entries()) {
    assert.equal(event._seq, BigInt(index));
    assert.ok(index === 0 || event._ts >= inOrder[index - 1]!.event._ts);
    const due = index < numRows ? 0 : 1 + Math.floor((index - numRows) / perBatch);
    assert.ok(batch === due || batch === due + 1);
    if (batch > due) late.add(event);
    const previous = source.get(event.id);
    assert.equal(event._op === "r", due === 0);
    assert.equal(previous === undefined, "rc".includes(event._op));
    assert.notEqual(previous?._op, "d");
    if (event._op === "d") assert.deepEqual(rowOf(event), rowOf(previous));
    if (event._op === "u") assert.ok(event.email === previous.email && event.balance !== previous.balance);
    source.set(event.id, event);
  }
  for (const [op, share] of Object.entries({ c: changes.inserts, u: changes.updates, d: changes.deletes }))
    assert.equal(inOrder.filter(({ event }) => event._op === op).length, changes.batches * countOf(share));

  const newest = new Map();
  for (const { event } of delivered) {
    assert.ok(newest.has(event.id) || "rc".includes(event._op));
    if (event._seq < newest.get(event.id)) assert.ok(late.has(event));
    else newest.set(event.id, event._seq);
  }
  return late;
}

describe("a change feed", () => {
  test("is valid, and comes to the table as of each batch, whatever its shares", async () => {
    const share = (most: number) =>
      fc.oneof(
        fc.constant(0),
        fc.integer({ min: 1, max: most * 100 }).map((n) => n / 100),
      );
    const feeds = fc.record({
      batches: fc.integer({ min: 2, max: 12 }),
      inserts: share(1),
      updates: fc.oneof(share(0.3), share(3)),
      deletes: share(0.4),
      duplicates: share(1),
      late: share(0.5),
      skew: fc.constantFrom(undefined, "hot", "recent"),
    });
    const property = fc.asyncProperty(
      feeds,
      fc.integer({ min: 0, max: 150 }),
      fc.nat(9),
      async (changes, numRows, seed) => {
        const spec = accounts(changes, numRows);
        const options = { seed: BigInt(seed), startRow: (seed % 2) * 1000 };
        const whole = await rowsOf(spec, options).catch((error) => assert.equal(error.code, "BAD_SPEC"));
        fc.pre(whole !== undefined);
        const batches = await batchesOf(spec, options);
        assert.deepEqual(batches.flat(), whole);
        checkFeed(batches, spec);
        for (const asOf of batches.keys())
          assert.deepEqual(
            await rowsOf(spec, { ...options, asOf }),
            replay(batches.slice(0, asOf + 1).flat()),
          );
      },
    );
    await fc.assert(property, { seed: 17, numRuns: sampledRuns(60) });
  });

  test("starts with the table that the spec gives without changes", async () => {
    const plain = await rowsOf({ ...accounts(), changes: undefined });
    expect((await rowsOf(accounts(), { batch: 0 })).map(rowOf)).toEqual(plain);
    expect(await rowsOf(accounts(), { asOf: 0 })).toEqual(plain);
  });

  test("has its shares of late and doubled events, and the cases that break a merge", async () => {
    const batches = await batchesOf(accounts());
    expect(checkFeed(batches, accounts()).size).toBe(4 * 35);
    expect(batches[2]!.length - withoutDuplicates(batches[2]!).length).toBe(14);
    const stories = byKey(withoutDuplicates(batches[2]!));
    expect(stories.map((events) => events.map(({ _op }) => _op).join(""))).toEqual(
      expect.arrayContaining(["cu", "cd", "uu", "ud"]),
    );
    const overtaken = batches[2]!.flatMap((event) =>
      batches[1]!.filter(({ id, _seq }) => id === event.id && _seq > event._seq).map(({ _op }) => _op),
    );
    expect(new Set(overtaken)).toEqual(new Set(["u", "d"]));
  });

  test("keeps its earlier batches when more follow", async () => {
    const longer = accounts({ ...CHANGES, batches: 1000 });
    expect(await rowsOf(longer, { batch: 4 })).toEqual(await rowsOf(accounts(), { batch: 4 }));
  });

  test("finds an update again from its row, among 10^15 rows", async () => {
    const spec = {
      numRows: 1e15,
      columns: [ID, accounts().columns[2]],
      changes: { batches: 900, updates: 1e-6 },
    };
    const [{ seed, changes }] = (await loadDataset(spec)).tables;
    const workspace = new Workspace();
    const model = createChangeModel(workspace, seed, changes);
    const { start, count } = batchRange(changes.timeline, 900);
    const events = model.eventsAt(positionRange(start + count / 2, 1000));
    const { versions } = model.versionsAsOf(900, positionList(events.rows, 1000));
    const bytesAt = (address: number) => workspace.copyOut({ address, length: 8000 });
    expect(bytesAt(versions)).toEqual(bytesAt(events.sequences));
  });

  test("spreads a batch over its interval", async () => {
    const spec = accounts({ batches: 2, updates: 0.1, start: "2030-05-01T00:00:00Z", interval: "1h" });
    const hours = (await batchesOf(spec)).map(
      (events) => new Set(events.map(({ _ts }) => String(_ts).slice(0, 13))),
    );
    expect(hours).toEqual([
      new Set(["2030-05-01T00"]),
      new Set(["2030-05-01T00"]),
      new Set(["2030-05-01T01"]),
    ]);
  });
});

describe("updates", () => {
  async function updatedIds(skew?: string) {
    const events = await rowsOf(accounts({ ...CHANGES, skew }), { batch: 4 });
    return events.filter(({ _op }) => _op === "u").map(({ id }) => id);
  }

  test("go to hot keys or recent rows on request", async () => {
    const hot = await updatedIds("hot");
    const counts = byKey(hot.map((id) => ({ id })))
      .map(({ length }) => length)
      .sort((a, b) => b - a);
    expect(counts.slice(0, 20).reduce((sum, count) => sum + count) / hot.length).toBeGreaterThan(0.75);
    const recentShare = (ids: bigint[]) => ids.filter((id) => id > 2400n).length / ids.length;
    expect(recentShare(await updatedIds("recent"))).toBeGreaterThan(0.75);
    expect(recentShare(await updatedIds())).toBeLessThan(0.3);
  });

  test("change only the listed columns, which are made from their siblings as those are then", async () => {
    const required = { repetition: "REQUIRED" };
    const columns = [
      ID,
      { name: "city", type: "string", length: 12, ...required },
      { name: "label", type: "string", template: "{id}/{city}" },
      { name: "first_label", type: "string", template: "{id}/{city}" },
      { name: "opened", type: "int32", min: 0, max: 1_000_000, ...required },
      { name: "closed", type: "int32", offset: { from: "opened", min: 1, max: 9 } },
      { name: "revision", type: "int32", sequence: {}, ...required },
    ];
    const changes = {
      batches: 3,
      inserts: 0.2,
      updates: 0.5,
      columns: ["city", "label", "closed", "revision"],
    };
    const events = await rowsOf({ numRows: 200, columns, changes });
    const created = new Map(events.filter(({ _op }) => _op !== "u").map((event) => [event.id, event]));
    expect(new Set(events.map(({ revision }) => revision)).size).toBe(events.length);
    for (const event of events.filter(({ _op }) => _op === "u")) {
      const { city, label, opened } = created.get(event.id);
      expect(event).toMatchObject({ label: `${event.id}/${event.city}`, first_label: label, opened });
      expect(event.city).not.toBe(city);
      expect(event.closed - opened).toSatisfy((days: number) => days >= 1 && days <= 9);
    }
  });
});

describe("foreign keys", () => {
  const customer = { type: "int64", references: "customers.id" };
  const shop = (key: object, parentChanges: object = { ...CHANGES, deletes: 0.15 }) => ({
    tables: [
      {
        name: "customers",
        numRows: 400,
        columns: [ID, { name: "city", type: "string" }],
        changes: parentChanges,
      },
      {
        name: "orders",
        numRows: 1000,
        columns: [
          ID,
          { name: "buyer", ...customer, ...key },
          { name: "sharers", type: "list", element: customer },
        ],
        changes: { ...CHANGES, batches: 6 },
      },
    ],
  });

  test.each([{}, { distribution: "zipf" }])(
    "join a parent that exists as of their batch, with %j",
    async (key) => {
      for (let batch = 0; batch <= 6; batch++) {
        const parents = new Set(
          (await rowsOf(shop(key), { table: "customers", asOf: batch })).map(({ id }) => id),
        );
        const events = (await rowsOf(shop(key), { table: "orders", batch })).filter(({ _op }) => _op !== "d");
        for (const ids of [
          events.map(({ buyer }) => buyer),
          events.flatMap(({ sharers }) => sharers ?? []),
        ]) {
          expect(ids.filter((id) => !parents.has(id))).toEqual([]);
          const makers = new Set(ids.map((id) => Math.max(Math.ceil((Number(id) - 400) / 40), 0)));
          expect(makers.size).toBe(Math.min(batch, 5) + 1);
        }
      }
    },
  );

  test("keep their orphans from every later parent", async () => {
    const events = await rowsOf(shop({ orphanRatio: 1 }), { table: "orders", batch: 3 });
    expect(events.filter(({ _op, buyer }) => _op !== "d" && buyer <= 600n)).toEqual([]);
  });

  test.each([
    [shop({ cardinality: 5 }), /keeps to the first rows of customers/],
    [shop({}, { batches: 4, deletes: 0.25 }), /customers has no rows left for batch 3/],
  ])("are refused where they could not", async (spec, message) => {
    await expect(rowsOf(spec, { table: "orders" })).rejects.toThrow(message);
  });
});

test.each([
  [{ batches: 3 }, /Nothing changes/],
  [{ ...CHANGES, key: "balance" }, /"balance" may repeat or be null/],
  [{ ...CHANGES, key: "idd" }, /no column "idd". Did you mean "id"/],
  [{ ...CHANGES, columns: ["id"] }, /cannot change the key/],
  [{ batches: 5, deletes: 0.3 }, /Batch 4 would run out of rows/],
  [{ inserts: 0.1, late: 0.1 }, /needs a later batch/],
  [{ inserts: 0.1, skew: "hot" }, /without "updates"/],
  [{ updates: 0.1, skew: "recent" }, /without "inserts"/],
  [{ inserts: 1e9 }, /too large/],
  [{ inserts: 0.1, interval: "0s" }, /above 0/],
])("refuses the changes %j", async (changes, message) => {
  await expect(rowsOf(accounts(changes))).rejects.toThrow(message);
});

test.each([
  [accounts(), { batch: 6 }, /no batch 6/],
  [accounts(), { batch: 1, asOf: 1 }, /Keep one/],
  [{ columns: [ID] }, { asOf: 1 }, /needs a spec with "changes"/],
  [{ columns: [ID, { name: "_OP", type: "string" }], changes: CHANGES }, {}, /its own column _op/],
  [{ numRows: 100, columns: [{ ...ID, type: "int8" }], changes: CHANGES }, {}, /sequence passes 127/],
])("refuses what cannot take effect (%#)", async (spec, options, message) => {
  await expect(rowsOf(spec, options)).rejects.toThrow(message);
});
