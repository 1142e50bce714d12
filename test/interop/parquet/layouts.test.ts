import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { beforeAll, expect, test } from "vitest";
import type { Field } from "../../../src/schema/types.ts";
import type { Table } from "../../../src/spec/dataset.ts";
import { type Exact, exactOf } from "../../support/exact-values.ts";
import { bytesOfTable, LAYOUT_COLUMNS, layoutCasesOf, tableInLayouts } from "../../support/layouts.ts";
import { literalOfPlain } from "../../support/parquet/plain-values.ts";
import { expectPruningLosesNothing, type FilteredRead, pivotsOf } from "../../support/parquet/statistics.ts";
import { leafOf, mapLeaves, type WrittenFile, writtenFileOf } from "../../support/parquet/written-file.ts";
import { runPython } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";
import { readAll, reportOn } from "./outside-reader.ts";
import { readWithParquetJava } from "./parquet-java.ts";

const CASES = await layoutCasesOf("parquet");
/** Without the types for which DuckDB or Polars refuses a whole file. */
const COLUMNS = LAYOUT_COLUMNS.filter(({ type }) => !/^(bson|geo)/.test(type!));

/** The readers that refuse or misread a layout. The test leaves at least two for each. */
const DISSENTERS: Record<string, string[]> = {
  // Without the Arrow schema it gives JSON as bytes, and with it as text.
  "arrow-schema": ["Polars"],
  // It drops the struct around a single field.
  "two-level-lists": ["DuckDB"],
  "tuple-lists": ["DuckDB"],
  "map-key-value": ["DuckDB"],
  delta_byte_array: ["Polars"],
  byte_stream_split: ["DuckDB", "Polars"],
  // It keeps only microseconds.
  int96: ["DuckDB"],
};

/** parquet-java's plain records leave it to their user to know such lists. */
const WITHOUT_MIDDLE_LEVEL = ["two-level-lists", "tuple-lists", "bare-repeated"];

const folder = useFolder();
const files = new Map<string, { file: WrittenFile; control: WrittenFile }>();

async function write(name: string, table: Table): Promise<WrittenFile> {
  const path = join(folder.path, `${name}.parquet`);
  writeFileSync(path, await bytesOfTable("parquet", table));
  return writtenFileOf(table, path);
}

beforeAll(async () => {
  for (const { name, layouts } of CASES) {
    // INT96 reads as nanoseconds, so only those can equal their control.
    const columns = name === "int96" ? COLUMNS.filter(({ type }) => type!.endsWith("(ns)")) : COLUMNS;
    const table = await tableInLayouts("parquet", layouts, { columns });
    const control = await write(`${name}-control`, { ...table, writerOptions: {} });
    files.set(name, { file: await write(name, table), control });
  }
  const all = [...files.values()];
  const input = JSON.stringify(all.flatMap(({ file, control }) => [file.path, control.path]));
  const filtered = new Set(
    CASES.filter(({ layouts }) => layouts[0]!.affectsFilters).map(({ name }) => files.get(name)!.file),
  );
  await Promise.all([
    runPython("test/interop/parquet/read_layouts.py", [], { input }),
    readAll(
      readWithParquetJava,
      all.map(({ file }) => file),
      (file) => (filtered.has(file) ? pivotsOf(file).filter((_, index) => index % 4 === 0) : []),
    ),
  ]);
});

/** parquet-java gives the stored values, and also filters by statistics, dictionaries and Bloom filters. */
function faultOfJava(file: WrittenFile): string | undefined {
  try {
    const { rows, filteredReads } = reportOn<{ rows: unknown[][]; filteredReads: FilteredRead[] }>(file);
    const decode = (leaf: Field, hex: string) => exactOf(literalOfPlain(leafOf(file, leaf), hex));
    const columns = file.fields.map((field, index) =>
      rows.map((row) => mapLeaves(field, row[index], decode)),
    );
    expect(columns).toEqual(file.columns.map((values) => values.map(exactOf)));
    expectPruningLosesNothing(filteredReads);
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/** The others have type systems of their own, so each must find what it finds in the default layout. */
function faultsInPython(file: WrittenFile, control: WrittenFile): [string, string | undefined][] {
  const [found, wanted] = [file, control].map(
    ({ path }): Record<string, Exact[][] | string> => JSON.parse(readFileSync(`${path}.python.json`, "utf8")),
  );
  return Object.entries(found!).map(([reader, columns]) => {
    if (typeof columns === "string") return [reader, columns];
    const differing = file.fields.filter(
      (_, index) => !isDeepStrictEqual(columns[index], wanted![reader]![index]),
    );
    return [reader, differing.length > 0 ? `Differs in ${differing.map(({ name }) => name)}` : undefined];
  });
}

test.each(CASES)("independent readers agree on $name", ({ name }) => {
  const { file, control } = files.get(name)!;
  const readers = faultsInPython(file, control);
  if (!WITHOUT_MIDDLE_LEVEL.includes(name)) readers.push(["parquet-java", faultOfJava(file)]);
  const faults = readers.filter(([, fault]) => fault);
  expect(
    faults.map(([reader]) => reader),
    faults.join("\n"),
  ).toEqual(DISSENTERS[name] ?? []);
  expect(readers.length - faults.length).toBeGreaterThanOrEqual(2);
});
