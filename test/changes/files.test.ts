import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generate, verify } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { sampledCases } from "../support/sample.ts";
import { usePipeline } from "../verify/support.ts";
import { accounts, CHANGES, ID } from "./support.ts";

const { generated } = usePipeline();
const spec = accounts();

function filesIn(output: string) {
  const folder = join(output, "accounts");
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return Object.fromEntries(
    paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "base64")]),
  );
}

async function passes(target: string, options = {}, given = spec) {
  return (await verify(given, target, { threads: 1, ...options })).passed;
}

describe("a feed's files", () => {
  test.each(sampledCases(["parquet", "avro", "orc", "arrow", "csv", "jsonl"] as const))(
    "are one for each batch in %s, which is the same when written alone",
    async (format) => {
      const output = await generated(spec, { format });
      const files = filesIn(output);
      expect(Object.keys(files)).toEqual([0, 1, 2, 3, 4, 5].map((batch) => `batch-0000${batch}.${format}`));
      const name = `batch-00003.${format}`;
      expect(filesIn(await generated(spec, { format, batch: 3 }))).toEqual({ [name]: files[name] });
      expect(await passes(output)).toBe(true);
      expect(await passes(output, { batch: 3 })).toBe(true);
      expect(await passes(join(output, "accounts", name), { batch: 2 })).toBe(false);
      expect(await passes(await generated(spec, { format, asOf: 3 }), { asOf: 3 })).toBe(true);
    },
  );

  test("stay when one batch is written again, and go when the feed gets shorter", async () => {
    const output = await generated(spec);
    const before = filesIn(output);
    await generate(spec, { output, batch: 2, seed: 7n, threads: 1 });
    const after = filesIn(output);
    expect(Object.keys(after).filter((name) => after[name] !== before[name])).toEqual([
      "batch-00002.parquet",
    ]);
    expect(Object.keys(after)).toHaveLength(6);
    await generate(accounts({ ...CHANGES, batches: 2 }), { output, threads: 1 });
    expect(Object.keys(filesIn(output))).toHaveLength(3);
    await expect(passes(output, { batch: 4 })).rejects.toThrow("but not batch-00004");
  });

  test("split each batch into parts, shards and partitions", async () => {
    const parts = filesIn(await generated(spec, { files: 2 }));
    const name = "batch-00004/part-00001.parquet";
    const shard = await generated(spec, { batch: 4, shard: { index: 1, count: 2 } });
    expect(filesIn(shard)).toEqual({ [name]: parts[name] });
    const partitioned = await generated(spec, { partitionBy: ["status"] });
    expect(Object.keys(filesIn(partitioned))).toContain("batch-00004/status=open/part-00000.parquet");
    expect(await passes(partitioned, { batch: 4 })).toBe(true);
  });

  test("leave a table without changes to batch 0", async () => {
    const both = { tables: [spec, { name: "plain", columns: [ID] }] };
    const output = await generated(both);
    expect(readdirSync(await generated(both, { batch: 1 }))).not.toContain("plain.parquet");
    for (const batch of [undefined, 0, 1]) expect(await passes(output, { batch }, both)).toBe(true);
  });
});

test("DuckDB comes to the table as of a batch from a feed of many blocks", async () => {
  const large = accounts({ ...CHANGES, batches: 30, deletes: 0.12, skew: "hot" }, 20_000);
  const feed = await generated(large, { threads: 2 });
  const duckdb = await connectToDuckDb();
  const latest = `SELECT * EXCLUDE (_op, _seq, _ts) FROM (
      FROM '${feed}/accounts/batch-000[01]*.parquet' QUALIFY row_number() OVER (PARTITION BY id ORDER BY _seq DESC) = 1
    ) WHERE _op <> 'd'`;
  await duckdb.run(`COPY (${latest}) TO '${feed}/merged.parquet'`);
  expect(await passes(`${feed}/merged.parquet`, { asOf: 19 }, large)).toBe(true);
  const table = `FROM '${await generated(large, { asOf: 19, partitionBy: ["status"] })}/accounts/*/*.parquet'`;
  const ours = `SELECT id, email, balance, status, tags ${table}`;
  const differences = await duckdb.runAndReadAll(
    `(${ours} EXCEPT ALL ${latest}) UNION ALL (${latest} EXCEPT ALL ${ours})`,
  );
  duckdb.closeSync();
  expect(differences.getRows()).toEqual([]);
});

test("an Iceberg table holds the rows as of a batch", async () => {
  const output = await generated(spec, { format: "iceberg", asOf: 4 });
  expect(await passes(output, { asOf: 4 })).toBe(true);
  expect(await passes(output, { asOf: 5 })).toBe(false);
});
