import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { openReader } from "../../../src/formats/orc/reader.ts";
import { parseLiteral } from "../../../src/schema/literal.ts";
import { parseType } from "../../../src/schema/type-syntax.ts";
import { expectSameColumns } from "../../support/exact-values.ts";
import { runJava } from "../../support/java.ts";
import { readColumns } from "../../support/mutate.ts";
import { SHARED } from "../../support/paths.ts";
import { useFolder } from "../../support/test-folder.ts";
import { expectReads, inNanoseconds, JAVA_DEPENDENCIES } from "./outside.ts";

const ZONES = [
  "UTC",
  "America/Los_Angeles",
  "Europe/Paris",
  "Asia/Kolkata",
  "Australia/Lord_Howe",
  "PST",
  "GMT-03:30",
];
const TIMES = [
  ...[
    "0001-01-01",
    "0200-03-01",
    "1001-01-01",
    "1582-10-04",
    "1582-10-15",
    "1800-07-01",
    "1899-07-01",
    "1900-05-05",
  ],
  ...[
    "1944-08-01",
    "1969-07-20",
    "1970-01-02",
    "2015-01-01",
    "2021-03-14",
    "2021-03-28",
    "2021-11-07",
    "2040-07-01",
  ],
  ...["2499-12-31", "2600-07-01", "9999-12-31"],
].flatMap((day) =>
  ["00:00:00", "01:59:59.000001", "03:00:00.5", "23:59:59.999999"].map((time) => `${day} ${time}`),
);

describe("local times that Java wrote in the hybrid calendar", () => {
  const folder = useFolder();

  beforeAll(async () => {
    const program = { source: "test/interop/orc/WriteLocalTimes.java", dependencies: JAVA_DEPENDENCIES };
    await runJava(program, [folder.path, ...ZONES], { input: TIMES.join("\n") });
  });

  it.each(ZONES)("read as they were given in %s", async (zone) => {
    await expectReads(join(folder.path, `${ZONES.indexOf(zone)}.orc`), [
      TIMES.map(
        (time) => (parseLiteral(parseType("timestamp(us)"), time.replace(" ", "T")) as bigint) * 1000n,
      ),
      TIMES.map((time) => parseLiteral(parseType("date"), time.slice(0, 10))),
    ]);
  });
});

describe.skipIf(!SHARED)("the ORC project's example files that come without expected values", () => {
  const folder = join(SHARED ?? "", "corpus/orc");
  const hasNoValues = (name: string) =>
    name.endsWith(".orc") && !existsSync(join(folder, "expected", name.replace(/orc$/, "jsn.gz")));

  it.each(SHARED ? readdirSync(folder).filter(hasNoValues) : [])("%s reads as in Java", async (name) => {
    const path = join(folder, name);
    const program = { source: "test/interop/orc/Orc.java", dependencies: JAVA_DEPENDENCIES };
    const [report] = JSON.parse(
      await runJava(program, [], { input: JSON.stringify([{ path, valuesOnly: true }]) }),
    );
    expect(report.error).toBeUndefined();
    const { fields, columns } = await readColumns(openReader, readFileSync(path));
    expectSameColumns(fields, report.columns, inNanoseconds(fields, columns));
  });
});
