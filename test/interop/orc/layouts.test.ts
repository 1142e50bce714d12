import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { shapeOf } from "../../../src/generate/generator.ts";
import type { Field, Literal } from "../../../src/schema/types.ts";
import type { Table } from "../../../src/spec/dataset.ts";
import { type Exact, expectSameColumns } from "../../support/exact-values.ts";
import { expectedColumns } from "../../support/expected-rows.ts";
import { runJava } from "../../support/java.ts";
import { bytesOfTable, LAYOUT_COLUMNS, layoutCasesOf, tableInLayouts } from "../../support/layouts.ts";
import { runPython } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";
import { inNanoseconds, JAVA_DEPENDENCIES } from "./outside.ts";

interface Report {
  error?: string;
  columns: Exact[][];
  /** Of Java's seeks and search arguments. */
  faults?: string[];
  skipped?: number;
}

const CASES = await layoutCasesOf("orc");
const COLUMNS = [
  // PyArrow has only 64 bits of nanoseconds.
  ...LAYOUT_COLUMNS.filter(({ name }) => !/^timestamp.*_[mu]s_$/.test(name!))
    // Java takes a batch of only -0 and 0 for one repeated value, and its searches miss dates before 1582.
    .map((column) =>
      /^(float|double|date)/.test(column.type!) ? { ...column, fixedValues: undefined } : column,
    ),
  ...[3, 11, 27, 41, 62].map((bits) => ({
    name: `bits${bits}`,
    type: "int64",
    min: -(2n ** BigInt(bits)),
    max: 2n ** BigInt(bits),
  })),
];
/** Longer than a run. */
const RUN_ROWS = 600;

const folder = useFolder();
const files: { path: string; fields: Field[]; columns: Literal[][]; hasFilters?: boolean }[] = [];
let readers: Report[][];

async function write(table: Table): Promise<void> {
  const path = join(folder.path, `${files.length}.orc`);
  writeFileSync(path, await bytesOfTable("orc", table));
  const { fields } = shapeOf(table);
  files.push({
    path,
    fields,
    columns: inNanoseconds(fields, expectedColumns(table)),
    hasFilters: table.writerOptions.orc?.writeBloomFilter,
  });
}

beforeAll(async () => {
  for (const { layouts } of CASES) {
    const numRows = "integerRuns" in layouts[0]!.options! ? RUN_ROWS : 24;
    await write(await tableInLayouts("orc", layouts, { columns: COLUMNS, numRows }));
  }
  const columns = ["int64", "double", "string"].map((type) => ({ name: type, type, nullRatio: 0 }));
  const scattered = await tableInLayouts("orc", CASES[0]!.layouts, { columns, numRows: 2000 });
  for (const writeBloomFilter of [false, true])
    await write({ ...scattered, writerOptions: { orc: { writeBloomFilter, rowIndexStride: 100 } } });

  // Without a search argument, Java's seekToRow throws in a stripe that has Bloom filters.
  const javaJobs = files.map(({ path, hasFilters }) => ({ path, withoutSeeks: hasFilters, copies: {} }));
  const pythonJobs = files.map(({ path }) => ({ path, columns: null, copies: {} }));
  const outputs = await Promise.all([
    runJava({ source: "test/interop/orc/Orc.java", dependencies: JAVA_DEPENDENCIES }, [], {
      input: JSON.stringify(javaJobs),
    }),
    runPython("test/interop/orc/read_orc.py", [], { input: JSON.stringify(pythonJobs) }),
  ]);
  readers = outputs.map((output) => JSON.parse(output));
});

test.each(CASES.map(({ name }, index) => ({ name, index })))("Java and PyArrow read $name", ({ index }) => {
  const { fields, columns } = files[index]!;
  for (const reports of readers) {
    const { error, faults = [], columns: found } = reports[index]!;
    expect(error).toBeUndefined();
    expectSameColumns(fields, found, columns);
    expect(faults).toEqual([]);
  }
});

test("Java skips row groups by their Bloom filters, and loses no row", () => {
  const [without, withFilters] = readers[0]!.slice(-2);
  expect(withFilters!.faults).toEqual([]);
  // Two searches for one value in each of three columns.
  expect(withFilters!.skipped! - without!.skipped!).toBeGreaterThan(6 * 1000);
});
