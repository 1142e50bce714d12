import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { diff, generate, type Spec, verify } from "../../../src/index.ts";
import { contradictionsIn } from "../../support/audit.ts";
import { runDeltalake } from "../../support/delta/deltalake.ts";
import { countPlannedFiles, inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { SHARED } from "../../support/paths.ts";
import { startHadoop } from "../../support/servers/hadoop.ts";
import { startS3 } from "../../support/servers/s3.ts";
import { useFolder } from "../../support/test-folder.ts";

const SCRIPT = "test/interop/delta/deltalake_tables.py";
const SPEC = {
  name: "source",
  numRows: 1000,
  columns: [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "region", type: "string", set: ["a/b=c", "100% é"], nullRatio: 0.2 },
    { name: "day", type: "date", set: ["1969-12-31", "2024-02-29"] },
    { name: "count", type: "int32" },
    { name: "ratio", type: "float" },
    { name: "price", type: "decimal(9,2)" },
    { name: "at", type: "timestamptz(us)" },
    { name: "local", type: "timestamp(us)" },
    { name: "note", type: "string", length: { min: 0, max: 90 } },
    { name: "point", type: "struct<x:int32,label:string>" },
    { name: "tags", type: "list<int32>" },
  ],
} as Spec;

const folder = useFolder();
const at = (name: string) => join(folder.path, name);

beforeAll(async () => {
  await generate(SPEC, { output: folder.path });
  await runDeltalake(SCRIPT, ["write", at("source.parquet"), folder.path]);
}, 600_000);
afterEach(() => vi.unstubAllEnvs());

async function expectEveryVersion(tables: string[]): Promise<void> {
  const read: unknown[][][] = JSON.parse(await runDeltalake(SCRIPT, ["read", ...tables]));
  for (const [index, table] of tables.entries()) {
    expect(read[index]!.length).toBeGreaterThan(0);
    for (const [version, rows] of read[index]!.entries()) {
      const options = { snapshot: String(version) };
      expect(inAnyOrder(await scanExactRows(table, options)), `${table} at ${version}`).toEqual(
        inAnyOrder(rows),
      );
      expect(await contradictionsIn(table, options), `${table} at ${version}`).toEqual([]);
    }
  }
}

test("every version of deltalake's tables reads as it does there", () =>
  expectEveryVersion([at("loaded"), at("changed")]));

test.skipIf(!SHARED)("so does every version of the public tables", () => {
  const corpus = join(SHARED!, "corpus/delta");
  const names = readdirSync(corpus).filter((name) => !name.includes("variant"));
  return expectEveryVersion(names.map((name) => join(corpus, name)));
});

test("verify passes what deltalake loaded, and filters skip its files", async () => {
  expect(await verify(SPEC, at("loaded"))).toMatchObject({ passed: true });
  expect(await countPlannedFiles(at("loaded"), { where: "region = '100% é' AND day < '1970-01-01'" })).toBe(
    1,
  );
  expect(await countPlannedFiles(at("changed"), { where: "id >= 600", snapshot: "2" })).toBe(1);
});

/** `copy` puts a table on a server, and gives its address there. */
async function expectSameOnServer(copy: (table: string, name: string) => Promise<string>): Promise<void> {
  const withVectors = SHARED ? [join(SHARED, "corpus/delta/table-with-dv-small")] : [];
  const tables = [at("loaded"), at("changed"), ...withVectors];
  const addresses: string[] = [];
  for (const table of tables) {
    const address = await copy(table, basename(table));
    expect(await scanExactRows(address)).toEqual(await scanExactRows(table));
    addresses.push(address);
  }
  const [loaded, changed] = addresses as [string, string];
  expect(await verify(SPEC, loaded)).toMatchObject({ passed: true });
  expect(await diff(at("source.parquet"), loaded, { key: ["id"] })).toMatchObject({ passed: true });
  // Version 1 keeps the first 600 rows.
  const { tables: reports } = await diff(loaded, changed, { key: ["id"], snapshot: "1" });
  expect(reports[0]).toMatchObject({ passed: false, rows: { expected: 1000, found: 600 } });
  await expect(scanExactRows(`${loaded}/region=__HIVE_DEFAULT_PARTITION__`)).rejects.toThrow(
    "table's own folder",
  );
}

test("the tables read the same on S3", async () => {
  const server = await startS3();
  onTestFinished(() => server.stop());
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  await expectSameOnServer(async (table, name) => {
    for (const entry of readdirSync(table, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const path = join(entry.parentPath, entry.name);
      const object = {
        Bucket: server.bucket,
        Key: `${name}/${relative(table, path)}`,
        Body: readFileSync(path),
      };
      await server.client.send(new PutObjectCommand(object));
    }
    return `s3://${server.bucket}/${name}`;
  });
});

test("and on HDFS", { timeout: 600_000 }, async () => {
  const hadoop = await startHadoop();
  onTestFinished(() => hadoop.stop());
  for (const [name, value] of Object.entries(hadoop.env)) vi.stubEnv(name, value);
  await expectSameOnServer(async (table, name) => {
    await hadoop.fs("-put", table, `${hadoop.address}/${name}`);
    return `${hadoop.address}/${name}`;
  });
});
