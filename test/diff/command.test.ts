import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { type Sandbox, test } from "../cli/sandbox.ts";

const EXPECTED = "id,name\n1,Ada\n2,Grace\n3,Edsger\n";

async function diffing(sandbox: Sandbox, input: string, ...flags: string[]) {
  writeFileSync(sandbox.path("expected.csv"), EXPECTED);
  const { child, ended } = sandbox.start(["diff", "expected.csv", "-", "--input-format", "csv", ...flags]);
  child.stdin.end(input);
  const { status, stdout } = await ended;
  return { status, stdout: stdout.toString() };
}

test("a difference gives status 1, and a report that names rows by their keys", async ({ sandbox }) => {
  const { status, stdout } = await diffing(sandbox, "id,name\n4,Alan\n2,grace\n1,Ada\n", "--key", "id");
  expect(status).toBe(1);
  expect(stdout).toContain('1 row lost\n  {"id":3}\n1 extra row\n  {"id":4,"name":"Alan"}');
  expect(stdout).toContain('row {"id":2}, name: expected "Grace", found "grace"');
  expect((await diffing(sandbox, EXPECTED)).status).toBe(0);
});

test("--examples 0 keeps values out of every report", async ({ sandbox }) => {
  const flags = ["--key", "id", "--examples", "0", "--junit", "junit.xml", "--report", "report.html"];
  const { status, stdout } = await diffing(sandbox, "id,name\n4,Alan\n2,Hopper\n1,Ada\n", ...flags);
  const reports = [
    stdout,
    ...["junit.xml", "report.html"].map((name) => readFileSync(sandbox.path(name), "utf8")),
  ];
  expect(status).toBe(1);
  for (const report of reports) {
    expect(report).toMatch(/lost/i);
    expect(report).not.toMatch(/Alan|Grace|Hopper|Edsger/);
  }
});

test("a temporary file that cannot grow is an error, and nothing is left behind", async ({ sandbox }) => {
  await sandbox.succeeds("-o .");
  mkdirSync(sandbox.path("temporary"));
  const launch = { env: { TMPDIR: sandbox.path("temporary") }, prelude: "ulimit -f 8" };
  const { status, stderr } = await sandbox.start(
    ["diff", "events.parquet", "events.parquet", "--key", "id"],
    launch,
  ).ended;
  expect([status, readdirSync(sandbox.path("temporary"))]).toEqual([2, []]);
  expect(stderr).toMatch(/Cannot write a temporary file in \S+temporary: /);
});

test("--output does not replace the file behind standard input", async ({ sandbox }) => {
  for (const name of ["expected.csv", "target.csv"]) writeFileSync(sandbox.path(name), EXPECTED);
  const flags = ["--input-format", "csv", "--output", "target.csv", "--overwrite"];
  const launch = { prelude: "exec < target.csv" };
  const { status, stderr } = await sandbox.start(["diff", "expected.csv", "-", ...flags], launch).ended;
  expect([status, readFileSync(sandbox.path("target.csv"), "utf8")]).toEqual([2, EXPECTED]);
  expect(stderr).toContain("target.csv is standard input");
});

test("CSV is read in the target's types when either side is a pipe", async ({ sandbox }) => {
  writeFileSync(sandbox.path("expected.csv"), 'id,tags\n1,"[1,2]"\n');
  writeFileSync(sandbox.path("target.jsonl"), '{"id":1,"tags":[1,2]}\n');
  const piped = (file, args) => sandbox.start(["diff", ...args], { prelude: `exec < ${file}` }).ended;
  expect(await piped("expected.csv", ["-", "target.jsonl", "--input-format", "csv"])).toMatchObject({
    status: 0,
  });
  expect(await piped("target.jsonl", ["expected.csv", "-"])).toMatchObject({ status: 0 });
});
