import { once } from "node:events";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "./sandbox.ts";

const FILE = "output/events.parquet";

test("a pipe gets the lines that generate writes, from a file and from the spec", async ({ sandbox }) => {
  await sandbox.succeeds();
  const { stdout: expected } = await sandbox.succeeds("-f jsonl -o -");
  for (const args of [
    [FILE, "--threads", "1"],
    ["output", "--threads", "3"],
    ["-c", "spec.json"],
  ]) {
    const { stdout, stderr } = await sandbox.runs("cat", ...args);
    expect(stdout.equals(expected), args.join(" ")).toBe(true);
    expect(stderr).toBe("");
  }
  expect(`${(await sandbox.runs("cat", FILE, "--check", "--where", "id < 70")).stdout}`).toBe("70\n");
});

test("a spec takes the row flags and a query, and a huge one costs nothing", async ({ sandbox }) => {
  const flags = [
    "-n",
    "1_000_000_000_000",
    "--start-row",
    "5",
    "--row-id",
    "n",
    "--columns",
    "n",
    "--limit",
    "2",
  ];
  const { stdout } = await sandbox.runs(
    "cat",
    "-c",
    "spec.json",
    ...flags,
    "--where",
    "id > 6",
    "--where",
    "id != 8",
  );
  expect(`${stdout}`).toBe('{"n":7}\n{"n":9}\n');
});

test("standard input is read in any format, and leaves no copy", async ({ sandbox }) => {
  await sandbox.succeeds("-n 3");
  const inputs = [
    [readFileSync(sandbox.path(FILE)), []],
    ['{"id":0}\n{"id":1}\n{"id":2}\n', []],
    ["id;x\n0;a\n1;b\n2;c\n", ["--input-format", "CSV"]],
  ] as const;
  for (const [bytes, flags] of inputs) {
    const { child, ended } = sandbox.start(["cat", "-", "--columns", "id", ...flags], {
      env: { TMPDIR: sandbox.folder },
    });
    child.stdin.end(bytes);
    expect(`${(await ended).stdout}`).toBe('{"id":0}\n{"id":1}\n{"id":2}\n');
  }
  expect(readdirSync(sandbox.folder).sort()).toEqual(["output", "spec.json"]);
});

test.for(["1", "2"])("a closed pipe ends quietly with %s threads", async (threads, { sandbox }) => {
  const { child, ended } = sandbox.start([
    "cat",
    "-c",
    "spec.json",
    "-n",
    "1_000_000_000",
    "--threads",
    threads,
  ]);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("a signal ends a run whose reader has stalled", async ({ sandbox }) => {
  const { child, ended } = sandbox.start(["cat", "-c", "spec.json", "-n", "1_000_000_000", "--threads", "1"]);
  await once(child.stdout, "data");
  child.stdout.pause();
  child.kill("SIGINT");
  await once(child, "exit");
  child.stdout.resume();
  expect(await ended).toMatchObject({ status: 2, stderr: "error: Stopped by SIGINT.\n" });
});

test("mistakes get a message with the remedy", async ({ sandbox }) => {
  await sandbox.succeeds("-n 10");
  writeFileSync(sandbox.path("notes"), "hello");
  writeFileSync(sandbox.path("odd.jsonl"), '{"a\\u001b[2J":1}\n');
  const mistakes = [
    [[], /either a path, or a spec/],
    [[FILE, "-c", "spec.json"], /either a path, or a spec/],
    [["missing.parquet"], /no file or folder missing.parquet/],
    [["out/*.parquet"], /Globs are not expanded: give the folder/],
    [["notes"], /notes: Neither the name.*--input-format/],
    [[FILE, "-n", "5"], /--num-rows is for a spec/],
    [["-c", "spec.json", "--schema", "x.json"], /--schema is for files/],
    [[FILE, "--delimiter", ";"], /--delimiter is for CSV, and output.events.parquet is parquet/],
    [[FILE, "--name-mapping", "x.json"], /Give --schema too/],
    [[FILE, "--schema", "x.json"], /x.json: Cannot read it/],
    [[FILE, "--columns", "amuont"], /no column "amuont". Did you mean "amount"/],
    [[FILE, "--where", "id >"], /The filter is wrong/],
    [["odd.jsonl", "--columns", "other"], /one of: a\\u001b\[2J/],
  ] as const;
  await Promise.all(mistakes.map(([args, message]) => sandbox.refuses(["cat", ...args], message)));
  truncateSync(sandbox.path(FILE), 100);
  await sandbox.refuses(["cat", "output"], /^error: output.events.parquet: .*cut short/);
});
