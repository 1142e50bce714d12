import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { Workspace } from "../../../src/batch/workspace.ts";
import { openReader } from "../../../src/formats/parquet/reader.ts";
import { isNested } from "../../../src/schema/types.ts";
import { inputOfBytes } from "../../../src/storage/input-file.ts";
import { expectSameColumns } from "../../support/exact-values.ts";
import { readColumns } from "../../support/mutate.ts";
import { SHARED, withFolder } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";

const SCRIPT = "test/interop/parquet/outside_files.py";
const CORPUS = SHARED && join(SHARED, "corpus/parquet");
/** PyArrow's nanoseconds overflow on this one. */
const SPARK_FILE = "int96_from_spark.parquet";

function isBelow(first, second) {
  const isBytes = typeof first === "string" || first instanceof Uint8Array;
  return isBytes ? Buffer.compare(Buffer.from(first), Buffer.from(second)) < 0 : first < second;
}

async function expectTrueStatistics(bytes, columns) {
  const { fields, splits } = await openReader(new Workspace(), inputOfBytes("test", bytes), {});
  let start = 0;
  for (const split of splits) {
    for (const [index, { name, type }] of fields.entries()) {
      if (isNested(type)) continue;
      const values = columns[index].slice(start, start + split.rowCount);
      const present = values.filter((value) => value !== null);
      const { min, max, nullCount } = split.statistics([name]) ?? {};
      if (min !== undefined)
        expect(
          present.find((value) => isBelow(value, min)),
          name,
        ).toBeUndefined();
      if (max !== undefined)
        expect(
          present.find((value) => isBelow(max, value)),
          name,
        ).toBeUndefined();
      if (nullCount !== undefined) expect(nullCount, name).toBe(values.length - present.length);
    }
    start += split.rowCount;
  }
}

async function expectColumns(path, expectedOf) {
  const bytes = readFileSync(path);
  const { fields, columns } = await readColumns(openReader, bytes);
  expectSameColumns(fields, expectedOf(fields), columns);
  await expectTrueStatistics(bytes, columns);
}

test("files from PyArrow, Polars and DuckDB", () =>
  withFolder(async (folder) => {
    const written = JSON.parse(await runPython(SCRIPT, ["write", folder]));
    expect(readdirSync(folder)).toHaveLength(10);
    for (const file of readdirSync(folder)) {
      await expectColumns(join(folder, file), (fields) => fields.map(({ name }) => written[name]));
    }
  }));

describe.skipIf(!CORPUS)("apache/parquet-testing", () => {
  const names = CORPUS ? readdirSync(CORPUS) : [];
  const files = names.filter((name) => name.endsWith(".parquet") && name !== SPARK_FILE);
  let expected = [];
  beforeAll(async () => {
    expected = JSON.parse(await runPython(SCRIPT, ["read", ...files.map((name) => join(CORPUS, name))]));
  });

  test.each(files)("%s", (name) => expectColumns(join(CORPUS, name), () => expected[files.indexOf(name)]));

  test.each(names.filter((name) => name.endsWith("_expect.csv")))("%s", async (name) => {
    const [, ...lines] = readFileSync(join(CORPUS, name), "utf8").trimEnd().split(/\r?\n/);
    const { columns } = await readColumns(
      openReader,
      readFileSync(join(CORPUS, name.replace("_expect.csv", ".parquet"))),
    );
    const rows = columns[0].map((_, row) => columns.map((column) => column[row] ?? "").join());
    expect(rows).toEqual(lines.map((line) => line.replaceAll('"', "")));
  });

  test(SPARK_FILE, async () => {
    const { fields, columns } = await readColumns(openReader, readFileSync(join(CORPUS, SPARK_FILE)));
    expect(fields[0].type).toEqual({ kind: "timestamp", unit: "us", utc: true });
    // The last is in the year 290,000.
    expect(columns[0]).toEqual([
      1704141296123456n,
      1704070800000000n,
      253402225200000000n,
      1735599600000000n,
      null,
      9089380393200000000n,
    ]);
  });
});
