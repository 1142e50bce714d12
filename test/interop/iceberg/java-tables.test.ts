import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { convert, inspect } from "../../../src/index.ts";
import type { Exact } from "../../support/exact-values.ts";
import { countPlannedFiles, inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { runJava } from "../../support/java.ts";
import { CLI } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { ICEBERG_DEPENDENCIES } from "../../support/servers/iceberg-rest.ts";
import { useFolder } from "../../support/test-folder.ts";

const WRITER = { source: "test/interop/iceberg/WriteTables.java", dependencies: ICEBERG_DEPENDENCIES };
const FORMATS = ["parquet", "avro", "orc"];

const folder = useFolder();
const tableAt = (name: string) => join(folder.path, name);
/** By table and snapshot. */
let javaRows: Record<string, Record<string, Exact[][]>>;

beforeAll(async () => {
  javaRows = JSON.parse(await runJava(WRITER, [folder.path]));
});

async function snapshotsOf(name: string): Promise<string[]> {
  const { value } = await inspect(tableAt(name)).next();
  return value!.snapshots!.map(({ id }) => id);
}

/** A plain file of the same rows has no partitions or manifests to prune by. */
async function expectFilteredAlike(table: string, snapshot: string | undefined, conditions: string[]) {
  const plain = tableAt("plain.arrow");
  await convert(table, plain, { snapshot, threads: 1 });
  for (const where of conditions) {
    expect(await scanExactRows(table, { snapshot, where }), where).toEqual(
      await scanExactRows(plain, { where }),
    );
  }
}

test.each(["v1", ...FORMATS.map((format) => `deletes-${format}`)])(
  "%s has Java's rows at each snapshot",
  async (name) => {
    const snapshots = Object.entries(javaRows[name]!);
    expect(snapshots.map(([id]) => id)).toEqual(await snapshotsOf(name));
    // Every commit changes the rows, so no kind of delete is passed over by both readers.
    expect(new Set(snapshots.map(([, rows]) => rows.length)).size).toBeGreaterThan(2);
    for (const [index, [snapshot, rows]] of snapshots.entries()) {
      expect(inAnyOrder(rows)).not.toEqual(inAnyOrder(snapshots[index - 1]?.[1] ?? []));
      expect(inAnyOrder(await scanExactRows(tableAt(name), { snapshot })), `snapshot ${index}`).toEqual(
        inAnyOrder(rows),
      );
    }
  },
);

describe.each(FORMATS)("deletes in %s", (format) => {
  const name = `deletes-${format}`;
  const lastRows = () => Object.values(javaRows[name]!).at(-1)!;

  test("apply when their columns are not wanted, or were dropped and their name used again", async () => {
    const rows = await scanExactRows(tableAt(name), { columns: ["uid", "label"] });
    expect(inAnyOrder(rows)).toEqual(inAnyOrder(lastRows().map((row) => [row[5], null])));
  });

  test("apply before the limit", async () => {
    const all = await scanExactRows(tableAt(name));
    expect(await scanExactRows(tableAt(name), { limit: 25 })).toEqual(all.slice(0, 25));
  });

  test("apply under filters on partitions, bounds and defaults", async () => {
    const conditions = [
      "region = 'süd'",
      "region IS NULL",
      "id = 62",
      "id < 31",
      "id >= 89",
      "price > 20",
      "owner.rank = 3",
    ];
    const onTime = ["at > '1970-02-11T16:00:00.123Z'", "at <= '1969-09-30T09:46:40.123456Z'"];
    const onDefaults = [
      "score = 9223372036854775806",
      "score < 200",
      "owner.status = 'active'",
      "owner.status IS NULL",
    ];
    await expectFilteredAlike(tableAt(name), undefined, [
      ...conditions,
      ...onTime,
      ...(format === "orc" ? [] : onDefaults),
    ]);
    expect(await countPlannedFiles(tableAt(name), { where: "region = 'süd'" })).toBeLessThan(
      await countPlannedFiles(tableAt(name)),
    );
  });

  test("apply in a copy whose original is elsewhere", async () => {
    const copy = tableAt(`copy of ${name} 100%#`);
    cpSync(tableAt(name), copy, { recursive: true });
    expect(await scanExactRows(copy)).toEqual(await scanExactRows(tableAt(name)));
    rmSync(join(copy, "data"), { recursive: true });
    await expect(scanExactRows(copy)).rejects.toThrow(copy);
  });

  test("hit the right rows of a file that threads share or statistics cut", async () => {
    const table = tableAt(`large-${format}`);
    const [, byFile, byVector] = await snapshotsOf(`large-${format}`);
    const positions = Array.from({ length: 140_000 }, (_, at) => at).filter((at) => at % 1000 !== 1);
    const cases = [
      { snapshot: byFile!, kept: positions },
      { snapshot: byVector!, kept: positions.filter((at) => (at < 65_536 ? at % 3 !== 0 : at < 135_000)) },
    ];
    for (const { snapshot, kept } of cases) {
      for (const least of [0, 120_000]) {
        const flags = [
          "--snapshot",
          snapshot,
          "--columns",
          "id",
          "--where",
          `id >= ${least}`,
          "--threads",
          "2",
        ];
        const expected = kept.filter((at) => at + 1000 >= least).map((at) => `{"id":${at + 1000}}\n`);
        expect((await run("node", [CLI, "cat", table, ...flags])) === expected.join("")).toBe(true);
      }
    }
  });
});

test("a tag keeps the schema of its time, and a branch has the table's", async () => {
  const [tagged, branched] = await Promise.all(
    ["whole", "side"].map((snapshot) => scanExactRows(tableAt("deletes-parquet"), { snapshot })),
  );
  expect(inAnyOrder(tagged!)).toEqual(inAnyOrder(Object.values(javaRows["deletes-parquet"]!)[2]!));
  expect(branched!.map((row) => row.slice(-2))).toEqual(Array(90).fill(["9223372036854775806", null]));
});

test("bounds rule out files, also those written before a column was widened", async () => {
  expect(await countPlannedFiles(tableAt("deletes-parquet"), { where: "id < 30" })).toBe(1);
  expect(await countPlannedFiles(tableAt("deletes-orc"), { where: "id > 1000" })).toBe(0);
});

test("every transform rules out files, and never a wanted row", async () => {
  const uid = "e3779b97-f4a7-c150-0000-000000000010";
  const times = ["'1969-12-27T08:53:20.123456Z'", "'1970-01-01T00:00:00.123456Z'"];
  const values = {
    region: ["'north'"],
    "owner.rank": [3],
    id: [9, 10],
    uid: [`'${uid}'`],
    price: ["-1.30", "-3"],
    code: ["'c2'", "'c'"],
    at: times,
  };
  const columns = [
    "region",
    "owner.rank",
    "id",
    "uid",
    "price",
    "id",
    "code",
    "price",
    "at",
    "at",
    "at",
    "at",
  ] as const;
  const table = tableAt("transforms");
  for (const [index, snapshot] of (await snapshotsOf("transforms")).entries()) {
    const column = columns[index]!;
    const comparisons = values[column].flatMap((value) =>
      ["=", "<", ">"].map((operator) => `${column} ${operator} ${value}`),
    );
    await expectFilteredAlike(table, snapshot, [...comparisons, `${column} IS NULL`]);
    // The second time lies in 1970, whose periods are exact.
    const where = `${column} = ${values[column][column === "at" ? 1 : 0]}`;
    expect(await countPlannedFiles(table, { snapshot, where }), `${index}: ${where}`).toBe(1);
  }
});

test("a damaged deletion vector is an error that names its file", async () => {
  const copy = tableAt("damaged");
  cpSync(tableAt("deletes-avro"), copy, { recursive: true });
  const puffin = join(
    copy,
    "data",
    readdirSync(join(copy, "data")).find((name) => /^[^.].*puffin$/.test(name))!,
  );
  const bytes = readFileSync(puffin);
  bytes[30]! ^= 1;
  writeFileSync(puffin, bytes);
  await expect(scanExactRows(copy)).rejects.toThrow(/\.puffin: .*checksum/);
});
