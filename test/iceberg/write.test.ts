import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadForFormat } from "../../src/commands/load.ts";
import { OPENERS } from "../../src/commands/openers.ts";
import { TABLE_OUTPUT } from "../../src/connectors/iceberg/write/output.ts";
import { generate } from "../../src/index.ts";
import { WorkerPool } from "../../src/threads/pool.ts";
import { planDataset } from "../../src/write/spec-rows.ts";
import { rowsAt } from "../scan/support.ts";
import { scanExactRows } from "../support/iceberg/scan.ts";
import { useFolder } from "../support/test-folder.ts";
import * as specs from "./histories.ts";
import { writeTable } from "./written-table.ts";

const folder = useFolder();

function filesBelow(path: string): string[] {
  const entries = existsSync(path) ? readdirSync(path, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

function dataOf(table: string): Record<string, Buffer> {
  return Object.fromEntries(
    filesBelow(join(table, "data")).map((path) => [basename(path), readFileSync(path)]),
  );
}

const metadataTextOf = (table: string) => readFileSync(join(table, "metadata/v1.metadata.json"), "utf8");

describe("the metadata", () => {
  test("states nested defaults as appendix D of the specification has them", async () => {
    const written = await writeTable(folder.path, "nested", specs.BEYOND_ENGINES);
    const text = metadataTextOf(written.folder);
    const { schemas, "current-schema-id": current } = JSON.parse(text);
    expect(schemas[current].fields.slice(1)).toMatchObject([
      { name: "since", type: "timestamp" },
      { type: { element: "long" }, "initial-default": [1, 2], "write-default": [1, 2] },
      { "initial-default": { keys: ["tea"], values: [2] } },
      { type: { fields: [{ "initial-default": 1, "write-default": 2 }, { "initial-default": "north" }] } },
    ]);
    expect(schemas[current].fields[4]["initial-default"]).toEqual({});
    expect(text).toMatch(/\b2\.0\b/);
  });

  test("has a hint, row ids, a millisecond between snapshots, and a mapping with earlier names", async () => {
    const written = await writeTable(folder.path, "example", specs.EXAMPLE);
    const { snapshots, properties, "next-row-id": nextRowId } = JSON.parse(metadataTextOf(written.folder));
    expect(readFileSync(join(written.folder, "metadata/version-hint.text"), "utf8")).toBe("1");
    expect([...snapshots.map((each) => each["first-row-id"]), nextRowId]).toEqual([0, 1000, 2000, 3000]);
    expect(snapshots.map((each) => each["timestamp-ms"] - snapshots[0]["timestamp-ms"])).toEqual([0, 1, 2]);
    expect(JSON.parse(properties["schema.name-mapping.default"])).toContainEqual({
      "field-id": 3,
      names: ["quantity", "qty"],
    });
  });
});

describe("what outside engines cannot read", () => {
  test("defaults over ORC files", async () => {
    const written = await writeTable(folder.path, "old_orc", specs.addedDefaults("orc"));
    expect(await rowsAt(written.folder)).toEqual(
      ["Alice", "Bob", "Charlie"].map((name, row) => ({
        id: BigInt(row),
        name,
        score: 100n,
        status: "active",
      })),
    );
  });

  test("nested defaults", async () => {
    const rows = await rowsAt((await writeTable(folder.path, "beyond", specs.BEYOND_ENGINES)).folder);
    expect(rows.map(({ sizes }) => sizes)).toEqual(Array(10).fill([1n, 2n]));
    expect(rows.map(({ point }) => point)).toEqual([1, 2].flatMap((x) => Array(5).fill({ x, y: "north" })));
  });
});

describe("data files", () => {
  test("are the same at any number of threads", async () => {
    const spec = { ...specs.EXAMPLE, iceberg: { partitionBy: ["bucket(3, id)"] }, numRows: 120_000 };
    const [one, two] = [
      await writeTable(join(folder.path, "one"), "orders", spec),
      await writeTable(join(folder.path, "two"), "orders", spec, { threads: 2 }),
    ].map((written) => Object.values(dataOf(written.folder)));
    expect(one).toHaveLength(3);
    expect(Buffer.concat(one!).equals(Buffer.concat(two!))).toBe(true);
  });

  test("are the same when each part is written alone, one of them twice at once", async () => {
    const output = join(folder.path, "parts");
    const dataset = planDataset((await loadForFormat(specs.EXAMPLE, { format: "iceberg" })).dataset);
    const job = { runId: "parts", hadoopNames: false };
    const runOf = (options) => ({ dataset, pool: new WorkerPool(OPENERS, { threads: 1 }), options, job });
    const pending = await TABLE_OUTPUT.prepare(runOf({ output }));
    const attempts = [1, 0, 0].map(async (index) => {
      const run = runOf({ shard: { index, count: 2 } });
      const { receipt } = await TABLE_OUTPUT.writeShard({
        ...run,
        places: pending.places!,
        shared: pending.shared,
      });
      return JSON.parse(JSON.stringify(receipt));
    });
    const parts = await Promise.all(attempts);
    await expect(pending.commit(parts)).rejects.toThrow(/has 1000 rows, but its files hold 1500/);
    await pending.commit(parts.slice(0, 2));
    await pending.release();
    const whole = await writeTable(join(folder.path, "whole"), "orders", specs.EXAMPLE, { files: 2 });
    expect(dataOf(join(output, "orders"))).toEqual(dataOf(whole.folder));
  });

  test("take one codec in every format, and partitions from the flag", async () => {
    const options = { compression: "gzip", partitionBy: ["truncate(300", " id)"], rowCount: 30 };
    const written = await writeTable(
      folder.path,
      "flags",
      specs.everyType(["avro", "orc", "parquet"]),
      options,
    );
    expect(filesBelow(written.folder).filter((path) => path.includes("/id_trunc_300=0/"))).toHaveLength(3);
    expect(dataOf(written.folder)["append-1-part-00000.avro"]!.includes("deflate")).toBe(true);
  });

  test("come to about the size that is asked for", async () => {
    const options = { output: join(folder.path, "sized"), format: "iceberg", size: 500_000 } as const;
    const { byteLength } = await generate({ columns: specs.EXAMPLE.columns }, options);
    expect(byteLength / options.size).toBeCloseTo(1, 1);
  });
});

describe("partitions", () => {
  const truncated = (column: object, step: number) => ({
    numRows: 40,
    columns: [specs.ID, { name: "amount", ...column }],
    iceberg: { partitionBy: [`truncate(${step}, amount)`] },
  });

  test.each([
    [{ type: "int32", set: [-2147483641] }, 10],
    [{ type: "int64", set: ["-9223372036854775808"] }, 3],
    [{ type: "decimal(2,0)", set: [-36] }, 1000],
  ])("are refused where %j rounds down out of its type", async (column, step) => {
    const writing = writeTable(folder.path, "beyond", truncated(column, step));
    await expect(writing).rejects.toThrow(/rounds down to less than/);
  });

  test.each([
    { step: 10, holdsLeast: false },
    { step: 16, holdsLeast: true },
  ])("of $step hold the least int32 as an edge value: $holdsLeast", async ({ step, holdsLeast }) => {
    const spec = truncated({ type: "int32", edges: { ratio: 1 } }, step);
    const written = await writeTable(folder.path, "least", spec);
    const amounts = (await scanExactRows(written.folder, { columns: ["amount"] })).flat();
    expect(amounts).toContain("2147483647");
    expect(amounts.includes("-2147483648")).toBe(holdsLeast);
  });

  test("get different names when a column takes the name of a renamed one", async () => {
    const history = [
      { append: 5 },
      { renameColumn: { from: "id", to: "old" } },
      { addColumn: { name: "id", type: "int32" } },
      { partitionBy: ["bucket(2, id)", "bucket(2, old)"] },
      { append: 5 },
    ];
    const spec = { columns: [specs.ID], iceberg: { partitionBy: ["bucket(2, id)"], history } };
    const written = await writeTable(folder.path, "heirs", spec);
    const { fields } = JSON.parse(metadataTextOf(written.folder))["partition-specs"][1];
    expect(fields.map(({ name }) => name)).toEqual(["id_bucket_2_1001", "id_bucket_2"]);
    expect(await scanExactRows(written.folder)).toHaveLength(10);
  });
});

describe("a run that fails", () => {
  const before = (path: string) => filesBelow(path).toSorted();

  test("in a later append leaves the earlier table as it was", async () => {
    const written = await writeTable(folder.path, "kept", specs.EXAMPLE);
    const files = before(written.folder);
    const failing = {
      columns: [specs.ID, { name: "text", type: "string", length: 300 }],
      iceberg: { history: [{ append: 5 }, { partitionBy: ["text"] }, { append: 5 }] },
    };
    await expect(writeTable(folder.path, "kept", failing)).rejects.toThrow(/Use truncate or bucket/);
    expect(before(written.folder)).toEqual(files);
  });

  test("to commit first removes its own files and no others", async () => {
    const output = join(folder.path, "race");
    const dataset = planDataset((await loadForFormat(specs.EXAMPLE, { format: "iceberg" })).dataset);
    const pool = new WorkerPool(OPENERS, { threads: 1 });
    const slow = await TABLE_OUTPUT.prepare({ dataset, pool, options: { output } });
    await writeTable(output, "orders", specs.EXAMPLE);
    const files = before(output);
    const { receipt } = await slow.write();
    await expect(slow.commit([receipt])).rejects.toThrow(/Another writer/);
    await slow.release();
    expect(before(output)).toEqual(files);
  });

  test("by an abort leaves nothing", async () => {
    const stop = new AbortController();
    const options = { signal: stop.signal, onProgress: ({ rowsDone }) => rowsDone > 1000 && stop.abort() };
    await expect(writeTable(folder.path, "aborted", specs.EXAMPLE, options)).rejects.toThrow(/abort/);
    expect(filesBelow(join(folder.path, "aborted"))).toEqual([]);
  });
});

test.each([
  [{ output: "-" }, /folder of files/],
  [{ shard: { index: 0, count: 2 } }, /one commit/],
  [{ namespace: "tests" }, /Add `catalog`/],
  [{ partitionBy: ["hour(id)"] }, /hour does not apply/],
])("refuses %j", async (options, message) => {
  const output = join(folder.path, "refused");
  await expect(generate(specs.EXAMPLE, { output, format: "iceberg", ...options })).rejects.toThrow(message);
  expect(existsSync(output)).toBe(false);
});
