import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ListObjectsV2Command } from "@aws-sdk/client-s3";
import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "../../../src/index.ts";
import { READ_TESTS, runOnce, SALES } from "../../bench/support.ts";
import { CLI } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { startHadoop } from "../../support/servers/hadoop.ts";
import { startS3 } from "../../support/servers/s3.ts";
import { useFolder } from "../../support/test-folder.ts";

/** Enough for a file that is fetched in ranges. */
const SPEC = { ...SALES, numRows: 60_000 };

async function onHdfs() {
  const hadoop = await startHadoop();
  const namesIn = async (folder) =>
    (await hadoop.fs("-ls", "-R", "-C", `/${folder}`)).split("\n").filter(Boolean);
  return { root: hadoop.webAddress, env: {}, namesIn, stop: hadoop.stop };
}

async function onS3() {
  const { bucket, env, client, stop } = await startS3();
  async function namesIn(folder) {
    const { Contents = [] } = await client.send(
      new ListObjectsV2Command({ Bucket: bucket, Prefix: `${folder}/` }),
    );
    return Contents.map(({ Key }) => `/${Key}`);
  }
  return { root: `s3://${bucket}`, env, namesIn, stop };
}

const folder = useFolder();
let local;

beforeAll(async () => {
  writeFileSync(join(folder.path, "spec.json"), JSON.stringify(SPEC));
  const { files } = await generate(SPEC, { output: folder.path });
  const checksumOf = async (query) =>
    (await runOnce(files[0].path, { test: "parquetread", ...query })).checksum;
  local = {
    whole: await checksumOf({}),
    narrow: await checksumOf({ projectivity: 20, selection: 49 }),
    start: await checksumOf({ where: "id < 1000" }),
  };
});

describe.each([
  ["HDFS", onHdfs],
  ["S3", onS3],
])("on %s", (storage, start) => {
  let server;
  const lakeproof = (line) =>
    run(process.execPath, [CLI, ...line.split(" ")], { cwd: folder.path, env: server.env });
  const bench = async (flags) => JSON.parse(await lakeproof(`bench ${flags} --runs 1 --json`));

  beforeAll(async () => {
    server = await start();
    await lakeproof(`-c spec.json --files 2 -o ${server.root}/data`);
    return () => server.stop();
  });

  test("the tests give the checksums that they give on disk", async () => {
    const input = `-i ${server.root}/data/sales -p 2`;
    const whole = await bench(`${input} -t parquetread`);
    expect(whole).toMatchObject({ files: 2, rows: 60_000, checksum: local.whole });
    const narrow = await bench(`${input} -t parquetread -P 20 -S 49`);
    expect(narrow).toMatchObject({ rows: 30_000, checksum: local.narrow });
    expect(narrow.bytesRead).toBeLessThan(whole.bytesRead);
    expect((await bench(`${input} -t hdfsread`)).bytesRead).toBe(whole.bytes);
    const { written } = await bench(`${input} -t pq2arrow -o ${server.root}/arrow`);
    expect(written).toMatchObject({ path: `${server.root}/arrow`, files: 2 });
    expect((await bench(`-i ${server.root}/arrow -t arrowread`)).checksum).toBe(local.whole);
  });

  test("a comparison of every format leaves only its report", async () => {
    const place = `${server.root}/scratch`;
    const formats = Object.keys(READ_TESTS);
    const result = await bench(
      `-c spec.json -n 1000 -p 1 -f ${formats} -o ${place} --report ${place}/report.html`,
    );
    expect(result).toMatchObject({ storage, checksum: local.start });
    expect(result.formats.map(({ name }) => name)).toEqual(formats);
    expect(await server.namesIn("scratch")).toEqual(["/scratch/report.html"]);
  });

  test("DuckDB is refused", () =>
    expect(bench(`-i ${server.root}/data -t parquetread --engine duckdb`)).rejects.toThrow(
      "only local files",
    ));
});
