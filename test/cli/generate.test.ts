import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { sampledCases } from "../support/sample.ts";
import { countDifferences, query } from "./query.ts";
import { EVENTS, test } from "./sandbox.ts";

test("writes one file and a summary on standard error", async ({ sandbox }) => {
  const { stdout, stderr } = await sandbox.succeeds();
  expect(sandbox.entries()).toEqual(["events.parquet"]);
  expect(stdout).toHaveLength(0);
  expect(stderr).toMatch(
    /^Wrote 100,000 rows \([\d.]+ MB\) to output\/events.parquet in [\d.]+ s: .*B\/s\n$/,
  );
  const ids = `SELECT count(*), bool_and(id = file_row_number)
    FROM read_parquet('${sandbox.path("output/events.parquet")}', file_row_number = true)`;
  expect(await query(ids)).toEqual([[100_000n, true]]);
});

test.for(sampledCases(["", "--files 7", "-f csv", "-f jsonl --compression zstd"]))(
  "threads, time zone and locale change no byte: %s",
  async (flags, { sandbox }) => {
    await sandbox.succeeds(`${flags} --threads 1 -o one`);
    await sandbox.succeeds(`${flags} --threads 2 -o two`, { env: { TZ: "Asia/Kathmandu" } });
    await sandbox.succeeds(`${flags} --threads 5 -o five`, { env: { LC_ALL: "tr_TR.UTF-8" } });
    expect(sandbox.digests("two")).toEqual(sandbox.digests("one"));
    expect(sandbox.digests("five")).toEqual(sandbox.digests("one"));
  },
);

test("parts hold the single file's rows, and shards that run at once give the same parts", async ({
  sandbox,
}) => {
  await sandbox.succeeds("-o single");
  await sandbox.succeeds("--files 3 -o files");
  await Promise.all([0, 1, 2].map((index) => sandbox.succeeds(`--shard ${index}/3`)));
  expect(sandbox.files()).toEqual([0, 1, 2].map((index) => `events/part-0000${index}.parquet`));
  expect(sandbox.digests()).toEqual(sandbox.digests("files"));
  const parts = `FROM '${sandbox.path("files/events/*.parquet")}'`;
  expect(await countDifferences(`FROM '${sandbox.path("single/events.parquet")}'`, parts)).toBe(0);
});

test("writes readable files without rows, and more files than may be open", async ({ sandbox }) => {
  await sandbox.succeeds("-n 250 --files 300 --threads 2", { prelude: "ulimit -n 96" });
  expect(sandbox.files()).toHaveLength(300);
  const ids = `SELECT count(DISTINCT id) FROM '${sandbox.path("output/events/*.parquet")}'`;
  expect(await query(ids)).toEqual([[250n]]);
});

test("--start-row, --row-id and --seed choose the rows", async ({ sandbox }) => {
  await sandbox.succeeds("-n 1_000 --start-row 5000000000 --row-id n --files 2");
  const rows = `SELECT min(n), max(n), bool_and(n = id) FROM '${sandbox.path("output/events/*.parquet")}'`;
  expect(await query(rows)).toEqual([[5_000_000_000n, 5_000_000_999n, true]]);
  const [first, second] = await Promise.all([1, -1].map((seed) => sandbox.succeeds(`-n 9 -s ${seed} -o -`)));
  expect(first!.stdout.equals(second!.stdout)).toBe(false);
});

test("--scale and --edges choose the rows too", async ({ sandbox }) => {
  sandbox.useSpec({ numRows: 1000, columns: [{ name: "a", type: "int64" }] });
  const { stdout, stderr } = await sandbox.succeeds("--scale 0.5 --edges -f csv -o -");
  expect(stderr).toMatch(/^Wrote 500 rows/);
  expect(String(stdout)).toContain("-9223372036854775808");
});

test.for([1, 3])("standard output gets the file's bytes, with %i threads", async (threads, { sandbox }) => {
  const { stdout } = await sandbox.succeeds(`-o - --threads ${threads}`);
  expect(sandbox.entries(".")).toEqual(["spec.json"]);
  await sandbox.succeeds();
  expect(stdout.equals(readFileSync(sandbox.path("output/events.parquet")))).toBe(true);
});

test("a closed pipe ends the run quietly", async ({ sandbox }) => {
  const { child, ended } = sandbox.startSpec("-n 10_000_000_000 -f csv -o -");
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("a signal ends a run whose reader has stalled", async ({ sandbox }) => {
  const { child } = sandbox.startSpec("-n 10_000_000_000 -o -");
  await once(child.stdout, "data");
  child.stdout.pause();
  await setTimeout(500);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([2, null]);
});

test.for(sampledCases(["", "-f csv", "--compression gzip"]))(
  "--size comes close: %s",
  async (flags, { sandbox }) => {
    const { stderr } = await sandbox.succeeds(`--size 20MB ${flags}`);
    expect(stderr).toMatch(/^20.0 MB is about ([\d,]+) rows.\nWrote \1 rows/);
    const { size } = statSync(sandbox.path(`output/${sandbox.files()[0]}`));
    expect(Math.abs(size / 20e6 - 1)).toBeLessThan(0.02);
  },
);

test.for(sampledCases([{}, { cardinality: 50 }, { unique: true }]))(
  "--size comes close with keys to the same table: %j",
  async (keys, { sandbox }) => {
    const columns = [
      { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
      { name: "boss", type: "int64", references: "staff.id", ...keys },
    ];
    sandbox.useSpec({ name: "staff", columns });
    await sandbox.succeeds("--size 5MB");
    expect(Math.abs(statSync(sandbox.path("output/staff.parquet")).size / 5e6 - 1)).toBeLessThan(0.1);
  },
);

test.for([
  ["--row-id=", /"--row-id" must be/],
  ["--compression zstd:3", /"--compression" cannot be/],
  ["-n 1.5", /whole number/],
  ["-n 99999999999999999999", /The most is/],
  ["-s abc", /whole number/],
  ["--threads 0", /--threads must be a whole number from 1/],
  ["--files 0", /--files must be/],
  ["--files 100001", /from 1 to 100000/],
  ["--shard 3/3", /from 0 to 2, not 3/],
  ["--shard 1", /such as 0\/8/],
  ["--shard 0/2 --files 2", /Leave out --files/],
  ["--size 1GB -n 5", /Leave out --num-rows/],
  ["--scale 1,5", /such as 0.1/],
  ["--size big", /such as 500MB/],
  ["-f xml", /The formats are parquet/],
  ["-f csv --compression snappy", /snappy/],
  ["-o - --files 2", /takes one file/],
  ["-o - --overwrite", /Leave out --overwrite/],
  ["-o - --partition-by status", /has no folders/],
  ["-o ftp://localhost/data", /ftp:\/\/ addresses are not supported/],
  ["-o spec.json", /a file stands where a folder is needed/],
  ["--num-row 5", /Did you mean --num-rows/],
  ["-c missing.json", /missing.json.*no such file/],
  ["extra", /too many arguments/],
] as const)("refuses %s and writes nothing", async ([flags, message], { sandbox }) => {
  await sandbox.fails(flags, message);
  expect(sandbox.entries(".")).toEqual(["spec.json"]);
});

test.for(["../escaped", "a/b", "..", ".lakeproof"])("refuses the name %s", async (name, { sandbox }) => {
  sandbox.useSpec({ ...EVENTS, name });
  await sandbox.fails("--files 2", /name/);
  expect(existsSync(sandbox.path("output"))).toBe(false);
});

test("help ends quietly where nobody reads it", async ({ sandbox }) => {
  const { child, ended } = sandbox.start(["bench", "--help"]);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("--help shows the flags and examples, and --version the version", async ({ sandbox }) => {
  expect(String((await sandbox.runs("--help")).stdout)).toMatch(/verify[\s\S]*Examples:[\s\S]*--num-rows/);
  expect(String((await sandbox.runs("generate", "--help")).stdout)).toMatch(/--num-rows[\s\S]*Examples:/);
  await sandbox.refuses(["verfy", "-c", "spec.json", "output"], /no command "verfy". Did you mean "verify"/);
  await sandbox.refuses(["spec.json"], /lakeproof -c spec.json/);
  await sandbox.refuses(["--config=postgres://ann:hunter2@127.0.0.1:1/x"], /^[^2]*holds a password[^2]*$/);
  expect(String((await sandbox.start(["--version"]).ended).stdout)).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(await sandbox.start([]).ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Usage:"),
  });
});
