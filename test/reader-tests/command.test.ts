import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { expect, onTestFinished, vi } from "vitest";
import { type Sandbox, test } from "../cli/sandbox.ts";
import { IS_SAMPLE } from "../support/sample.ts";

const ADAPTER = join(import.meta.dirname, "faulty-adapter.mjs");

/** So many cases try each layout with the one column. */
const CASES = "300";

function start(sandbox: Sandbox, faults: string, ...flags: string[]) {
  sandbox.useSpec({ name: "t", numRows: 20, columns: [{ name: "c", type: "int64" }] });
  const command = ["--command", `node ${relative(sandbox.path("."), ADAPTER)} ${faults}`];
  return sandbox.start(["test-reader", "-c", "spec.json", ...command, "--json", "--cases", CASES, ...flags]);
}

async function search(sandbox: Sandbox, faults: string, ...flags: string[]) {
  const { status, stdout, stderr } = await start(sandbox, faults, ...flags).ended;
  expect(status, stderr).toBeLessThan(2);
  return { status, stderr, report: JSON.parse(stdout.toString()) };
}

function livingProcesses(sandbox: Sandbox): string[] {
  const pids = readFileSync(sandbox.path("pids"), "utf8").trim().split("\n");
  const states = execSync(`ps -o stat= -p ${pids} || true`).toString().split("\n");
  return states.filter((state) => /^[^Z]/.test(state));
}

test("planted faults are found, shrunk and merged, and the run goes on", async ({ sandbox }) => {
  const flags = ["--junit", "junit.xml", "--report", "page.html"];
  const { status, stderr, report } = await search(
    sandbox,
    "bloom crash spoil child",
    "--threads",
    "2",
    ...flags,
  );
  expect(status).toBe(1);
  expect(report).toMatchObject({ reader: { name: "faulty", version: "1.0" }, cases: 300, passed: false });
  const findings = report.findings.toSorted((first, second) => first.kind.localeCompare(second.kind));
  expect(findings).toMatchObject([
    { kind: "crash", layout: ["gzip"], filter: null, rowCount: 1, fails: true },
    { kind: "refusal", layout: ["brotli"], message: "refuses: No Brotli here.", fails: false },
    { kind: "wrong", format: "parquet", type: "int64", layout: ["bloom-filter"], rowCount: 1, fails: true },
  ]);
  expect(stderr).toMatch(/^WRONG {2}parquet int64, bloom-filter, where c = -\d+: loses rows$/m);
  expect(livingProcesses(sandbox)).toEqual([]);

  const { folder, file, missingRows } = findings[2];
  expect(existsSync(file)).toBe(true);
  expect(readFileSync(join(folder, "expected.jsonl"), "utf8")).toBe(`${missingRows[0]}\n`);
  expect(readFileSync(join(folder, "found.jsonl"), "utf8")).toBe("");
  const command = /```sh\n(.*)\n```/s.exec(readFileSync(join(folder, "README.md"), "utf8"))[1];
  expect(execSync(command.replace(" child", ""), { cwd: folder }).toString()).toContain('{"rows":[]}');

  const junit = readFileSync(sandbox.path("junit.xml"));
  expect(new XMLParser({ ignoreAttributes: false }).parse(junit).testsuites["@_failures"]).toBe("2");
  expect(readFileSync(sandbox.path("page.html"), "utf8")).toMatch(
    /bloom-filter<\/bdi><\/code><\/td><td class="support wrong"/,
  );

  if (IS_SAMPLE) return;
  // Another seed meets the same causes by other cases.
  writeFileSync(sandbox.path("known.json"), JSON.stringify(report));
  const again = await search(sandbox, "bloom", "--baseline", "known.json", "-s", "7");
  expect(again.report.findings).toMatchObject([{ id: findings[2].id, isKnown: true, fails: false }]);
  expect(again.status).toBe(0);
});

test("a long list that loses rows in every layout is one finding", async ({ sandbox }) => {
  const { report } = await search(sandbox, "list", "--cases", "40");
  expect(report.findings).toMatchObject([{ kind: "wrong", layout: [], rowCount: 1 }]);
});

test("a comparison of integers that is wrong in every layout is a finding", async ({ sandbox }) => {
  const { report } = await search(sandbox, "or-equal", "--cases", "40");
  expect(report.findings).toMatchObject([
    { kind: "wrong", layout: [], filter: "c < 1", message: "adds rows" },
  ]);
});

test("a reader that ignores filters fails, and its findings are named as -o was given", async ({
  sandbox,
}) => {
  const output = `../${basename(sandbox.path("."))}-findings`;
  onTestFinished(() => rmSync(sandbox.path(output), { recursive: true, force: true }));
  const { status, stderr } = await search(sandbox, "no-filter", "--cases", "3", "-o", output);
  expect(status).toBe(1);
  expect(stderr).toContain(`: adds rows`);
  expect(stderr).toContain(` in ${output}/faulty-1.0/wrong-parquet-int64-`);
});

test.for(["nulls", "nulls untyped"])(
  "nested columns that come back as %s are lost",
  async (faults, { sandbox }) => {
    const types = ["list<int64>", "struct<a:int64>", "map<string,int64>"];
    const columns = types.map((type, at) => ({ name: `c${at}`, type }));
    sandbox.useSpec({ name: "t", numRows: 20, columns });
    const command = ["--command", `node ${ADAPTER} ${faults}`];
    const { status, stdout } = await sandbox.start([
      "test-reader",
      "-c",
      "spec.json",
      ...command,
      "--json",
      "--cases",
      "20",
    ]).ended;
    const { matrix, differences } = JSON.parse(stdout.toString());
    expect(status).toBe(1);
    expect(differences).toEqual([]);
    expect(matrix.filter(({ support }) => support === "wrong").map(({ name }) => name)).toEqual(types);
  },
);

test("a maximum from the first row group and an ignored offset are found", async ({ sandbox }) => {
  const { report } = await search(sandbox, "reduces max offset", "--cases", "100");
  expect(report.findings.map(({ reduction, message }) => `${reduction}: ${message}`).sort()).toEqual([
    "LIMIT 1 OFFSET 1: gives another number of rows",
    "max(c): gives another value",
  ]);
});

test("the same wrong answer in two layouts is one finding, unless the baseline has only one", async ({
  sandbox,
}) => {
  const { report } = await search(sandbox, "zero");
  expect(report.findings).toHaveLength(1);
  const [finding] = report.findings;
  expect([finding, ...finding.related].map(({ layout }) => layout.join()).sort()).toEqual(["gzip", "zstd"]);
  expect(existsSync(finding.related[0].file)).toBe(true);
  const wrong = report.matrix.filter(({ support }) => support === "wrong").map(({ name }) => name);
  expect(wrong).toEqual(["gzip", "zstd"]);

  if (IS_SAMPLE) return;
  writeFileSync(
    sandbox.path("known.json"),
    JSON.stringify({ ...report, findings: [{ ...finding, related: [] }] }),
  );
  const again = await search(sandbox, "zero", "--baseline", "known.json");
  expect(again.report.findings.map(({ fails }) => fails)).toEqual([false, true]);
});

test.skipIf(IS_SAMPLE)("a hang is a finding", async ({ sandbox }) => {
  const { report } = await search(sandbox, "hang child", "--timeout", "1");
  expect(report.findings).toMatchObject([
    { kind: "crash", layout: ["zstd"], rowCount: 1, message: expect.stringMatching(/^hangs/) },
  ]);
  expect(livingProcesses(sandbox)).toEqual([]);
});

test("an interrupted run leaves no process and no temporary file", async ({ sandbox }) => {
  mkdirSync(sandbox.path("tmp"));
  vi.stubEnv("TMPDIR", sandbox.path("tmp"));
  const { child, ended } = start(sandbox, "child", "--cases", "1000000");
  vi.unstubAllEnvs();
  await vi.waitUntil(() => readdirSync(sandbox.path("tmp")).length > 0, 60_000);
  child.kill("SIGINT");
  await ended;
  expect(livingProcesses(sandbox)).toEqual([]);
  expect(readdirSync(sandbox.path("tmp"))).toEqual([]);
});

const hello = `echo '@lakeproof {"name":"a","version":"1","formats":["orc"]}'`;

test.for([
  [
    ["--command", "echo No module named engine >&2; exit 3"],
    /did not start \(exited with status 3\).\nNo module/,
  ],
  [["--reader", "duckdb", "--python", "./no-python"], /did not start.*ENOENT.*\nGive --python/],
  [["--reader", "duckdb", "--python", "./"], /--python names a folder.*such as bin\/python/],
  [["--command", "echo '@lakeproof {}'; cat"], /first reply needs a "name"/],
  [["--command", `${hello}; read a; echo '@lakeproof [1]'; cat`], /reply is no JSON object/],
  [["--command", `${hello}; cat`, "-f", "avro"], /--format has avro, but a reads orc/],
  [["--command", `${hello}; while read a; do echo '@lakeproof {"error":"no"}'; done`], /nothing was tested/],
  [
    ["--command", `${hello}; while read a; do echo '@lakeproof {"rows":[{"x":1}]}'; done`, "--cases", "5"],
    /nothing was tested.*\ngives no column c/,
  ],
  [["--command", "true", "--reader", "duckdb"], /--reader/],
  [["--reader", "lakeproof", "--baseline", "spec.json"], /--baseline needs the JSON report/],
  [[], /Give --reader/],
])("%j cannot be tested", ([flags, message], { sandbox }) =>
  sandbox.refuses(["test-reader", ...flags], message),
);
