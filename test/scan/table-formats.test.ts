import { existsSync, symlinkSync } from "node:fs";
import { afterEach, expect, vi } from "vitest";
import { convert, generate, infer, inspect, type Spec, verify } from "../../src/index.ts";
import { test } from "../cli/sandbox.ts";
import { withHttpStub } from "../support/servers/http-stub.ts";
import { collect, printed, rowsAt, writeFiles } from "./support.ts";

const ROWS = "n\n1\n";
const SPEC = {
  name: "t",
  numRows: 1,
  columns: [{ name: "n", type: "int64", nullRatio: 0, sequence: { start: 1 } }],
} as Spec;
const UUID = "0b1d6a52-6f0e-4c57-9a3b-2f4e8d7c1a90";

/** A table's files, and a folder inside it. */
const TABLES: [string, string[], string][] = [
  ["Delta Lake", ["_delta_log/00000000000000000000.json", "a=1/b=2/x.csv"], "a=1/b=2"],
  ["Delta Lake", ["_delta_log/_last_checkpoint", "xQ/x.csv"], "xQ"],
  ["Hudi", [".hoodie/hoodie.properties", "2024/01/x.csv"], "2024/01"],
  ["Hudi", [".hoodie/hoodie.properties", "asia/.hoodie_partition_metadata", "asia/x.csv"], "asia"],
  ["Hive ACID", ["a=1/delta_0000001_0000001_0000/bucket_00000"], "a=1"],
  ["Hive ACID", ["base_0000005_v0000123/000000_0"], "base_0000005_v0000123"],
  ["Hive ACID", ["delete_delta_12345678_12345678/bucket_00001_0"], "delete_delta_12345678_12345678"],
  ["Paimon", ["schema/schema-0", `a=1/bucket-0/data-${UUID}-0.csv`], "a=1/bucket-0"],
  ["Spark streaming sink", ["_spark_metadata/0", "a=1/x.csv"], "a=1"],
];

const filled = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, ROWS]));

/** A connector reads the root of a Delta table. */
const rootIfRefused = (name: string, root: string) => (name === "Delta Lake" ? [] : [root]);

afterEach(() => vi.unstubAllEnvs());

test.for(TABLES)("%s is refused at, above and inside it: %s", async ([name, paths, inner], { sandbox }) => {
  const table = writeFiles(sandbox.path("lake/shop/orders"), filled(paths));
  for (const place of [...rootIfRefused(name, table), sandbox.path("lake"), `${table}/${inner}`]) {
    await expect(rowsAt(place)).rejects.toThrow(`belongs to a ${name}`);
  }
  const data = `${table}/${paths.at(-1)}`;
  expect(await printed(data, { inputFormat: "csv" })).toBe('{"n":1}\n');
});

test("every command refuses such a table", async ({ sandbox }) => {
  const table = writeFiles(sandbox.path("orders"), filled([".hoodie/hoodie.properties", "t/x.csv"]));
  const commands = [
    () => printed(table),
    () => collect(inspect(table)),
    () => convert(table, sandbox.path("out.csv")),
    () => infer(table),
    () => verify(SPEC, table),
  ];
  for (const command of commands) await expect(command()).rejects.toThrow(/a Hudi table/);
  await sandbox.refuses(["bench", "-i", "orders", "-t", "csvread"], /a Hudi table/);
});

test("a link to a partition is refused too", async ({ sandbox }) => {
  writeFiles(sandbox.path("orders"), filled(["_delta_log/0.json", "a=1/x.csv"]));
  symlinkSync(sandbox.path("orders/a=1"), sandbox.path("latest"));
  await expect(rowsAt(sandbox.path("latest"))).rejects.toThrow(/a Delta Lake table/);
});

test("folders that only resemble a table's are read", async ({ sandbox }) => {
  const paths = ["base_20240101/x.csv", "delta_20240101_20240102/x.csv", "bucket-0/x.csv", "schema/x.csv"];
  const folder = writeFiles(sandbox.path("t"), filled([...paths, "_old/_delta_log/0.json"]));
  expect(await rowsAt(folder)).toHaveLength(paths.length);
});

test("an Iceberg table's data folder is refused, and so is metadata that mirrors a Hudi table", async ({
  sandbox,
}) => {
  await generate(SPEC, { output: sandbox.folder, format: "iceberg" });
  const table = sandbox.path("t");
  await expect(rowsAt(`${table}/data`)).rejects.toThrow(/t is an Iceberg table/);
  const [note] = (await verify(SPEC, table)).tables[0]!.notes;
  const file = /was read from (.*\.metadata\.json)\.$/.exec(note!)![1]!;
  writeFiles(table, filled([".hoodie/hoodie.properties"]));
  await expect(rowsAt(table)).rejects.toThrow(`may lag behind. To read that all the same, give ${file}`);
  expect(await rowsAt(file)).toEqual([{ n: 1n }]);
});

test("nothing is written into such a table", async ({ sandbox }) => {
  const table = writeFiles(sandbox.path("t"), filled(["_delta_log/0.json", "a=1/x.csv"]));
  const writes = [
    () => generate(SPEC, { output: table }),
    () => generate(SPEC, { output: sandbox.folder, files: 2 }),
    () => generate(SPEC, { output: `${table}/a=2` }),
    () => convert(`${table}/a=1/x.csv`, `${table}/a=2/y.csv`, { overwrite: true }),
  ];
  for (const write of writes) await expect(write()).rejects.toThrow(/Delta Lake table, whose engine/);
  expect(existsSync(`${table}/a=2`)).toBe(false);
});

/** The names directly below a folder, each with whether it is a folder. */
function childrenOf(paths: string[], prefix: string) {
  const rests = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return [...new Map(rests.map((rest) => [rest.split("/")[0]!, rest.includes("/")]))];
}

function answerAsS3(paths: string[], url: URL) {
  const prefix = url.searchParams.get("prefix");
  if (prefix === null) return { status: 404 };
  const object = (key: string) => `<Contents><Key>${key}</Key><Size>4</Size></Contents>`;
  const items = url.searchParams.has("delimiter")
    ? childrenOf(paths, prefix).map(([name, isFolder]) =>
        isFolder
          ? `<CommonPrefixes><Prefix>${prefix}${name}/</Prefix></CommonPrefixes>`
          : object(prefix + name),
      )
    : paths.filter((path) => path.startsWith(prefix)).map(object);
  return { status: 200, body: `<ListBucketResult>${items.join("")}</ListBucketResult>` };
}

function answerAsHdfs(paths: string[], url: URL) {
  const folder = decodeURIComponent(url.pathname).replace(/^\/webhdfs\/v1\/|\/$/g, "");
  const statusOf = ([pathSuffix, isFolder]) => ({
    pathSuffix,
    type: isFolder ? "DIRECTORY" : "FILE",
    length: 4,
    modificationTime: 1,
  });
  const FileStatuses = { FileStatus: childrenOf(paths, `${folder}/`).map(statusOf) };
  if (FileStatuses.FileStatus.length === 0) {
    return { status: 404, body: JSON.stringify({ RemoteException: { exception: "FileNotFoundException" } }) };
  }
  const DirectoryListing = { partialListing: { FileStatuses }, remainingEntries: 0 };
  const body = JSON.stringify({ FileStatus: statusOf(["", true]), FileStatuses, DirectoryListing });
  return { status: 200, body };
}

function useS3(url: string): string {
  const env = {
    AWS_PROFILE: undefined,
    AWS_ENDPOINT_URL_S3: url,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "key",
    AWS_SECRET_ACCESS_KEY: "secret",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return "s3://bucket";
}

test.for([
  ["S3", answerAsS3, useS3],
  ["HDFS", answerAsHdfs, (url: string) => url.replace("http", "webhdfs")],
] as const)("on %s too, without opening a file", async ([, answer, rootOf]) => {
  for (const [name, paths, inner] of TABLES) {
    const all = paths.map((path) => `lake/orders/${path}`);
    await withHttpStub(
      ({ path }) => answer(all, new URL(path, "http://127.0.0.1")),
      async (url, requests) => {
        for (const place of ["lake", ...rootIfRefused(name, "lake/orders"), `lake/orders/${inner}`]) {
          await expect(rowsAt(`${rootOf(url)}/${place}`)).rejects.toThrow(`belongs to a ${name}`);
          // The folder and each one above it are asked for a Delta log.
          const probes = requests.filter(({ path }) => path.includes("_delta_log")).length;
          expect(probes).toBeLessThanOrEqual(place.split("/").length + 1);
          expect(requests.splice(0).length - probes).toBeLessThanOrEqual(8);
        }
      },
    );
  }
});
