import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";
import { SALES } from "./support.ts";

const words = (text) => ["bench", ...text.split(" ")];

test("a test takes short and long flags, and prints a table or JSON", async ({ sandbox }) => {
  sandbox.useSpec(SALES);
  await sandbox.succeeds("--files 2");
  const short = await sandbox.runs(
    ...words("-i output/sales -t ParquetRead -p 2 -P 20 -S 9 -w output/sales --json"),
  );
  const result = JSON.parse(short.stdout.toString());
  expect(result).toMatchObject({
    test: "parquetread",
    rows: 300,
    columns: 2,
    parallel: 2,
    runs: 3,
    files: 2,
  });
  const long =
    "--input output/sales --test parquetread --parallel 2 --projectivity 20 --selection 9 --warmupinput output";
  const text = (await sandbox.runs(...words(long))).stdout.toString();
  expect(text).toMatch(new RegExp(`^rows +300\nchecksum +${result.checksum}$`, "m"));
  expect(text).toMatch(
    /^wall ms .*\nCPU ms .*\nns per row .*\nGbit\/s read .*\n.*\nreader 1 ms .*\nreader 2 ms/m,
  );
});

test("a spec's formats are compared in a temporary folder", async ({ sandbox }) => {
  sandbox.useSpec(SALES);
  mkdirSync(sandbox.path("temporary"));
  const args = words("-c spec.json -n 200 -f orc,csv:zstd -f avro --runs 1 -p 1");
  const { stdout, status } = await sandbox.start(args, { env: { TMPDIR: sandbox.path("temporary") } }).ended;
  expect(status).toBe(0);
  expect(stdout.toString()).toMatch(
    /200 rows of 10 columns.*Full scan.*^csv:zstd +lakeproof.*^avro.*a reader as much/ms,
  );
  expect(readdirSync(sandbox.folder, { recursive: true }).sort()).toEqual(["spec.json", "temporary"]);
});

test.for([
  ["--json", /Give either/],
  ["-i output -c spec.json", /Give either/],
  ["-i output", /Choose a test/],
  ["-c spec.json -P 10", /--projectivity is for files/],
  ["-i output -t csvread --report a.html", /--report is for a spec/],
  ["-i - -t csvread", /standard input/],
])("refuses %s", ([flags, message], { sandbox }) => sandbox.refuses(words(flags), message));

test("the next comparison removes the files of one that was killed", async ({ sandbox }) => {
  const flags = ["bench", "-c", "spec.json", "-f", "csv", "-p", "1", "-n", "200", "-o", "scratch"];
  const { child, ended } = sandbox.start([...flags, "--runs", "1000"]);
  await expect
    .poll(() => existsSync(sandbox.path("scratch")) && readdirSync(sandbox.path("scratch")).length, {
      timeout: 60_000,
    })
    .toBe(1);
  child.kill("SIGKILL");
  await ended;
  await sandbox.runs(...flags, "--runs", "1");
  expect(sandbox.entries("scratch")).toEqual([]);
});
