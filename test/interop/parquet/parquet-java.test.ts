import { expect, test } from "vitest";
import type { Field } from "../../../src/schema/types.ts";
import { exactOf, expectSameColumns } from "../../support/exact-values.ts";
import { expectedSchema, type SchemaElement } from "../../support/parquet/expected-schema.ts";
import { literalOfPlain, withDecodedBounds } from "../../support/parquet/plain-values.ts";
import {
  chunksOf,
  expectPruningLosesNothing,
  expectRowGroups,
  type FilteredRead,
  type RowGroup,
} from "../../support/parquet/statistics.ts";
import { leafOf, mapLeaves, type WrittenFile, writeSpec } from "../../support/parquet/written-file.ts";
import { withFolder } from "../../support/paths.ts";
import { describeReader, readAll, reportOn } from "./outside-reader.ts";
import { expectPageIndex, expectPages, type PagedChunk } from "./pages.ts";
import { readWithParquetJava } from "./parquet-java.ts";

interface Report {
  schema: SchemaElement[];
  rowGroups: RowGroup<PagedChunk & { areBoundsTrusted: boolean }>[];
  rows: unknown[][];
  filteredReads: (FilteredRead & { unprunedRows: number })[];
}

function check(file: WrittenFile, report: Report): void {
  expect(report.schema).toEqual(expectedSchema(file));
  const decode = (leaf: Field, hex: string) => exactOf(literalOfPlain(leafOf(file, leaf), hex));
  const columns = file.fields.map((field, column) =>
    report.rows.map((row) => mapLeaves(field, row[column], decode)),
  );
  expectSameColumns(file.fields, columns, file.columns);

  const rowGroups = report.rowGroups.map(({ rowCount, chunks }) => ({
    rowCount,
    chunks: chunks.map((chunk, index) => withDecodedBounds(file.leaves[index]!, chunk)),
  }));
  expectRowGroups(file, rowGroups);
  for (const { leaf, chunk, start, end } of chunksOf(file, rowGroups)) {
    expect(chunk.areBoundsTrusted, `parquet-java uses the bounds of ${leaf.name}`).toBe(chunk.min !== null);
    expectPages(
      leaf,
      chunk,
      leaf.slots
        .slice(start, end)
        .flat()
        .some((value) => value !== null),
    );
    expectPageIndex(leaf, chunk, start, end);
  }
  expectPruningLosesNothing(report.filteredReads);
}

describeReader(readWithParquetJava, check);

test.each([
  { writePageIndex: false, mostRows: 5000 },
  { writePageIndex: true, mostRows: 128 },
])("finding one row of a sorted column reads at most $mostRows rows", ({ writePageIndex, mostRows }) =>
  withFolder(async (folder) => {
    const columns = [{ name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } }];
    const writerOptions = { rowGroupSize: 5000, pageSize: 1024, writePageIndex };
    const file = await writeSpec({ name: "sorted", numRows: 20_000, columns, writerOptions }, folder);
    await readAll(readWithParquetJava, [file]);
    const lookup = reportOn<Report>(file).filteredReads.find(({ filter }) => filter === "eq(id, 10000)")!;
    expect(lookup.pruned).toMatch(/^1 rows/);
    expect(lookup.unprunedRows).toBeLessThanOrEqual(mostRows);
  }),
);
