import { readFileSync, writeFileSync } from "node:fs";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect } from "vitest";
import { type Sandbox, test } from "../cli/sandbox.ts";
import { ID, specOf } from "./support.ts";

const SPEC = specOf(
  [ID, { name: "a <b>", type: "string", fixedValues: ["one & two", "\u001b[2J"], nullRatio: 0 }],
  3,
);

async function verifying(sandbox: Sandbox, text: string, ...flags: string[]) {
  sandbox.useSpec(SPEC);
  writeFileSync(sandbox.path("t.csv"), text);
  const { status, stdout, stderr } = await sandbox.start(["verify", "-c", "spec.json", "t.csv", ...flags])
    .ended;
  return { status, stderr, stdout: stdout.toString() };
}

function junitIn(sandbox: Sandbox) {
  const xml = readFileSync(sandbox.path("junit.xml"), "utf8");
  expect([XMLValidator.validate(xml), xml.includes("\u001b")]).toEqual([true, false]);
  return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" }).parse(xml).testsuites;
}

const CUT = "id,a <b>\n2,one\n1,\u001b[2\n0,one\n";

test("a difference gives status 1, a report with its cause, and JUnit failures", async ({ sandbox }) => {
  const { status, stdout } = await verifying(sandbox, `${CUT}0,one\n7,x\n`, "--junit", "junit.xml");
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "column  verdict    differences  notes
    ------  ---------  -----------  -----
    id      same                 0
    a <b>   different            4

    1 row doubled: 0
    1 extra row
      {"id":7,"a <b>":"x"}

    a <b>
      likely cause: cut at 3 characters or bytes (to let it pass: --accept 'a <b>=cut:3')
      row 0, a <b>: expected "one & two", found "one"
      row 0, a <b>: expected "one & two", found "one"
      row 1, a <b>: expected "\\u001b[2J", found "\\u001b[2"
      row 2, a <b>: expected "one & two", found "one"

    FAILED t in t.csv: 5 rows where 3 are expected, matched by id
    "
  `);
  const { failures, testsuite } = junitIn(sandbox);
  expect(failures).toBe("2");
  expect(testsuite.testcase[2]).toMatchObject({
    name: "column a <b>",
    failure: { message: "4 differences" },
  });
});

test("an accepted loss gives status 0, and shows in the JSON", async ({ sandbox }) => {
  const { status, stdout } = await verifying(
    sandbox,
    CUT,
    "--accept",
    "a <b>=cut:3",
    "--accept",
    "*=cut-at-nul",
    "--json",
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: true,
    tables: [{ key: "id", columns: [{ verdict: "same" }, { accepted: [{ loss: "cut:3", count: 3 }] }] }],
  });
});

test("a target that has none of the columns fails", async ({ sandbox }) => {
  const { status, stdout } = await verifying(sandbox, "x,y\na,b\nc,d\ne,f\n");
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^id +missing/m)]);
});

test("a target that cannot be read gives status 2, and a JUnit error", async ({ sandbox }) => {
  const { status, stdout, stderr } = await verifying(
    sandbox,
    CUT,
    "--input-format",
    "parquet",
    "--junit",
    "junit.xml",
  );
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(/^error: .*t\.csv/)]);
  expect(junitIn(sandbox).errors).toBe("1");
});

test("flags that cannot take effect are refused", async ({ sandbox }) => {
  const command = ["verify", "-c", "spec.json", "absent.parquet"];
  await sandbox.refuses([...command, "--ignore-columns", "statu"], /Did you mean "status"/);
  await sandbox.refuses([...command, "--accept", "cut:3"], /Give a column and a loss/);
});

test("a column that differs widely for no known cause brings a hint at the flags", async ({ sandbox }) => {
  const lines = Array.from({ length: 8 }, (_, row) => `${row},other ${row}\n`);
  const { stdout } = await verifying(sandbox, `id,a <b>\n${lines.join("")}`, "-n", "8");
  expect(stdout).toContain("check that -f, -n, -s, --edges");
});
