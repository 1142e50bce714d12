import { expect } from "vitest";
import { walkFields } from "../../../src/schema/traverse.ts";
import type { Field, Literal } from "../../../src/schema/types.ts";
import { type Exact, expectSameColumns } from "../../support/exact-values.ts";
import { annotationOf } from "../../support/parquet/expected-schema.ts";
import { withDecodedBounds } from "../../support/parquet/plain-values.ts";
import {
  expectPruningLosesNothing,
  expectRowGroups,
  type FilteredRead,
  type RowGroup,
} from "../../support/parquet/statistics.ts";
import { mapLeaves, type WrittenFile } from "../../support/parquet/written-file.ts";
import { runPython } from "../../support/python.ts";
import { describeReader } from "./outside-reader.ts";

interface Report {
  fields: Pick<Field, "name" | "id" | "nullable">[];
  leaves: { physicalType: string; logicalType: string | null }[];
  rowGroups: RowGroup[];
  columns: Exact[][];
  filteredReads: FilteredRead[];
}

/** Arrow reads an enum as its bytes, and INT96 as 64 bits of nanoseconds, which wrap far from 1970. */
function asArrowReads(leaf: Field, value: Literal): Literal {
  if (leaf.type.kind === "timestamp") return BigInt.asIntN(64, value as bigint);
  return leaf.type.kind === "enum" ? Buffer.from(value as string) : value;
}

function check(file: WrittenFile, report: Report): void {
  const { fields, leaves } = file;
  expect(report.fields).toEqual(
    [...walkFields(fields)].map(({ field: { name, id, nullable } }) => ({ name, id, nullable })),
  );
  expect(report.leaves).toEqual(
    leaves.map((leaf) => ({
      physicalType: leaf.physicalType,
      logicalType: annotationOf(leaf).logicalType ?? null,
    })),
  );
  const expected = file.columns.map((values, column) =>
    values.map((value) => mapLeaves(fields[column]!, value, asArrowReads)),
  );
  expectSameColumns(fields, report.columns, expected);
  const rowGroups = report.rowGroups.map(({ rowCount, chunks }) => ({
    rowCount,
    chunks: chunks.map((chunk, index) => withDecodedBounds(leaves[index]!, chunk)),
  }));
  expectRowGroups(file, rowGroups);
  expectPruningLosesNothing(report.filteredReads);
}

describeReader((input) => runPython("test/interop/parquet/read_parquet.py", [], { input }), check);
