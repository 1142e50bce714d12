import { assignFieldIds } from "../schema/field-ids.ts";
import { isRecord, shown } from "../schema/written.ts";
import { readColumn } from "./column-values.ts";
import type { Column, Overrides, Table } from "./dataset.ts";
import { type Declaration, declareColumns } from "./declaration.ts";
import { isGiven, readKeys } from "./keys.ts";
import { MOST_FIELDS, MOST_NAME_BYTES, MOST_ROW_BYTES, MOST_ROWS } from "./limits.ts";
import { overrideCompression, parseSeed } from "./overrides.ts";
import type { Place } from "./problems.ts";
import { sizeOf } from "./size.ts";
import { SPEC_KEYS } from "./spec-keys.ts";
import { readWriterOptions } from "./writer-options.ts";

const DEFAULT_ROWS = 1000;
const DEFAULT_SEED = 42n;
const DEFAULT_NULL_RATIO = 0.1;
const MEBIBYTE = 2 ** 20;
/** Separators, a Windows drive's colon, control characters, and the names `.` and `..`. */
const LEADS_ELSEWHERE = /[/\\:\p{Cc}]|^[. ]+$/u;

/** The name becomes a file or a folder, which must lie in the output folder. */
export function checkName(name: string, place: Place): void {
  if (LEADS_ELSEWHERE.test(name)) {
    place.report(
      `The name ${shown(name)} could lead out of the output folder. Set "name" to a plain file name, without / \\ : or control characters.`,
    );
  } else if (Buffer.byteLength(name) > MOST_NAME_BYTES) {
    place.report(`The name is too long for a file. Keep "name" within ${MOST_NAME_BYTES} bytes.`);
  }
}

function checkRowSize(columns: Column[], declarations: Declaration[]): void {
  // An empty list of values too large to count gives NaN.
  const sizes = columns.map((column) => sizeOf(column).largest || 0);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total <= MOST_ROW_BYTES) return;
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  declarations[sizes.indexOf(largest)]!.place.report(
    `A row could take ${Math.ceil(total / MEBIBYTE)} MiB, and the limit is ${MOST_ROW_BYTES / MEBIBYTE} MiB. This column is the largest: lower the lengths in it.`,
  );
}

/** It goes last, so that the other columns keep their places. */
function withRowId(columns: unknown[], name: string | undefined, place: Place): unknown[] {
  if (name === undefined) return columns;
  const index = columns.findIndex((column) => isRecord(column) && column.name === name);
  if (index < 0) return [...columns, { name, type: "int64", repetition: "REQUIRED", sequence: {} }];
  place
    .at(index, "name")
    .inColumn(name)
    .report("The row id has this column's name. Give the row id another.");
  return columns;
}

export function readTable(
  content: unknown,
  defaultName: string,
  overrides: Overrides,
  place: Place,
): Table | undefined {
  const keys = readKeys(SPEC_KEYS, content, "A spec", place);
  if (!keys) return undefined;
  if (!isGiven(content, "columns")) place.report('The spec has no columns. Add "columns".');
  const name = keys.name ?? defaultName;
  checkName(name, place.at("name"));
  const ownSeed = place.at("seed").attempt(() => parseSeed(keys.seed ?? DEFAULT_SEED));
  const firstRow = overrides.startRow ?? 0;
  const rowCount = overrides.rowCount ?? keys.numRows ?? DEFAULT_ROWS;
  if (rowCount > MOST_ROWS - firstRow) {
    place.at("numRows").report(`The rows would run past ${MOST_ROWS}. Start earlier, or ask for fewer.`);
  }

  const columnsPlace = place.at("columns");
  const declarations = declareColumns(
    withRowId(keys.columns ?? [], overrides.rowId, columnsPlace),
    columnsPlace,
  );
  const fieldCount = assignFieldIds(declarations.map(({ field }) => field));
  if (fieldCount > MOST_FIELDS) {
    columnsPlace.report(
      `There are ${fieldCount} columns and fields, and the limit is ${MOST_FIELDS}. Split the table.`,
    );
  }
  const endRow = BigInt(firstRow) + BigInt(rowCount);
  const nullRatio = keys.defaultNullRatio ?? DEFAULT_NULL_RATIO;
  const columns = declarations.map((declaration) => readColumn(declaration, endRow, nullRatio));
  checkRowSize(columns, declarations);
  const options = readWriterOptions(keys.writerOptions ?? {}, declarations, place);
  const seed = overrides.seed ?? ownSeed ?? DEFAULT_SEED;
  return { name, seed, firstRow, rowCount, columns, writerOptions: overrideCompression(options, overrides) };
}
