import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { formatHtmlReport, formatReport, verify } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { usePipeline, verified } from "../verify/support.ts";
import { accounts, CHANGES, ID } from "./support.ts";

const { generated, newFolder } = usePipeline();
let duckdb;
beforeAll(async () => {
  duckdb = await connectToDuckDb();
});
afterAll(() => duckdb.closeSync());

const first = (order: string, from = "feed") =>
  `(FROM ${from} QUALIFY row_number() OVER (PARTITION BY id ORDER BY ${order}) = 1)`;
const RIGHT = `FROM ${first("_seq DESC")} WHERE _op <> 'd'`;
/** Each makes a table of the events of batches 0 to 3, with one fault. */
const WRONG = {
  "missed-update": `FROM ${first("_op = 'd' DESC, batch, _seq DESC")} WHERE _op <> 'd'`,
  "older-version": `FROM ${first("_op = 'd' DESC, batch DESC, _seq DESC")} WHERE _op <> 'd'`,
  "deleted-row": `FROM ${first("_seq DESC", "(FROM feed WHERE _op <> 'd')")}`,
  duplicate: `FROM (FROM feed QUALIFY rank() OVER (PARTITION BY id ORDER BY _seq DESC) = 1) WHERE _op <> 'd'`,
};

async function merged(spec, query: string, options = {}) {
  const files = `read_parquet('${await generated(spec, options)}/accounts/batch-0000[0-3].parquet', filename = true)`;
  await duckdb.run(
    `CREATE OR REPLACE VIEW feed AS SELECT * EXCLUDE (filename), filename[-9]::INT AS batch FROM ${files}`,
  );
  const path = join(newFolder(), "merged.parquet");
  await duckdb.run(`COPY (SELECT * EXCLUDE (_op, _seq, _ts, batch) FROM (${query})) TO '${path}'`);
  return path;
}

async function countOf(query: string) {
  return Number((await duckdb.runAndReadAll(`SELECT count(*) FROM (${query})`)).getRows()[0][0]);
}

const kindsIn = ({ causes }) => causes.map(({ kind }) => kind);

describe.each(Object.entries(WRONG))("a merge with the fault %s", (kind, query) => {
  test.each([undefined, "hot"])("is named, with all its rows, under the skew %s", async (skew) => {
    const spec = accounts({ ...CHANGES, skew });
    const options = { startRow: skew ? 500 : 0 };
    const { passed, causes, hint } = await verified(spec, await merged(spec, query, options), {
      ...options,
      asOf: 3,
    });
    const versionsOf = (table: string) => `SELECT id, _seq FROM (${table})`;
    const count = await countOf(`${versionsOf(query)} EXCEPT ALL ${versionsOf(RIGHT)}`);
    expect({ passed, causes, hint }).toMatchObject({
      passed: false,
      causes: [{ kind, count }],
      hint: undefined,
    });
    expect(causes![0]!.examples).toHaveLength(Math.min(count, 5));
    for (const { key, found, expected } of causes![0]!.examples) {
      const holds = (table: string, { sequence, batch }) =>
        countOf(
          `FROM (${table}) WHERE id = ${JSON.parse(key).id} AND _seq = ${sequence} AND batch = ${batch}`,
        );
      expect(await holds(query, found)).toBeGreaterThan(0);
      if (expected) expect(await holds(RIGHT, expected)).toBe(1);
    }
  });

  test("is named where updates choose among three values", async () => {
    const spec = accounts({ ...CHANGES, columns: ["status"] });
    expect(kindsIn(await verified(spec, await merged(spec, query), { asOf: 3 }))).toEqual([kind]);
  });

  test("is named beside a loss and a rename", async () => {
    const lossy = `SELECT * EXCLUDE (balance, email), balance AS total, upper(email) AS email FROM (${query})`;
    const options = { asOf: 3, rename: { balance: "total" } };
    expect(kindsIn(await verified(accounts(), await merged(accounts(), lossy), options))).toEqual([kind]);
  });
});

test("a right merge has no cause, and neither has damage of another kind", async () => {
  const spec = accounts();
  const right = await merged(spec, RIGHT);
  expect(await verified(spec, right, { asOf: 3 })).toMatchObject({ passed: true, causes: [] });
  expect(await verified(spec, right, { asOf: 3, seed: 9n })).toMatchObject({
    causes: [],
    hint: expect.stringContaining("check that"),
  });
  const damaged = `SELECT * REPLACE (id * 7 AS balance, if(id = 9, -1, id) AS id) FROM (${RIGHT})`;
  expect(await verified(spec, await merged(spec, damaged), { asOf: 3 })).toMatchObject({
    passed: false,
    causes: [],
  });
});

test.each([
  [CHANGES, 2, {}],
  [CHANGES, 5, {}],
  [CHANGES, 2, { where: "status = 'open'" }],
  [{ batches: 5, updates: 0.1 }, 2, {}],
  [{ batches: 5, inserts: 0.1 }, 0, {}],
])("the table of another batch is named (%#)", async (changes, batch, options) => {
  const table = `FROM '${await generated(accounts(changes), { asOf: batch })}/accounts.parquet'`;
  const path = join(newFolder(), "table.parquet");
  await duckdb.run(`COPY (${table} WHERE ${options.where ?? true}) TO '${path}'`);
  const { causes } = await verified(accounts(changes), path, { ...options, asOf: 3 });
  const description = `the table is that of batch ${batch}, not of batch 3`;
  expect(causes).toEqual([{ kind: "other-batch", description, batch, examples: [] }]);
});

test.each([
  { ...ID, sequence: undefined, type: "string", unique: true },
  { ...ID, sequence: undefined, type: "uuid", unique: true },
])("a key of the type $type leads to the cause too", async (id) => {
  const spec = { ...accounts(), columns: [id, ...accounts().columns.slice(2)] };
  const report = await verified(spec, await merged(spec, WRONG["older-version"]), { asOf: 3 });
  expect(kindsIn(report)).toEqual(["older-version"]);
});

test("rows are named by their keys, and a table that is held against the events gets a hint", async () => {
  const table = await merged(
    accounts(),
    `SELECT * REPLACE (if(id = 7, 0, balance) AS balance) FROM (${RIGHT}) WHERE id <> 8`,
  );
  const { rows, columns } = await verified(accounts(), table, { asOf: 3 });
  expect(rows.lost).toEqual({ count: 1, examples: [7], keys: ['{"id":8}'] });
  expect(columns[2]!.examples).toMatchObject([{ row: 6, key: '{"id":7}' }]);
  expect((await verified(accounts(), table)).hint).toContain("add --as-of N");
});

test("so does one that keeps the events' own columns", async () => {
  await merged(accounts(), RIGHT);
  const table = join(newFolder(), "latest.parquet");
  await duckdb.run(`COPY (SELECT * EXCLUDE (batch) FROM (${RIGHT})) TO '${table}'`);
  expect((await verified(accounts(), table)).hint).toContain("add --as-of N");
});

test("the text and the page name the cause and its events", async () => {
  const report = await verify(accounts(), await merged(accounts(), WRONG["older-version"]), {
    asOf: 3,
    threads: 2,
  });
  for (const text of [formatReport(report), formatHtmlReport(report)]) {
    expect(text).toMatch(/ikely cause: an older version won, in \d+ rows/);
    expect(text).toMatch(/id.*:\d+} holds _seq \d+ of batch \d, not _seq \d+ of batch \d/);
  }
});
