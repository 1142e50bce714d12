import { assignFieldIds } from "../schema/field-ids.ts";
import { isRecord, shown } from "../schema/written.ts";
import { declareChanges, positionsOfChanges } from "./changes/read-changes.ts";
import type { TableScope } from "./column-values.ts";
import type { Column, Overrides } from "./dataset.ts";
import { type Declaration, declareColumns } from "./declaration.ts";
import { statedRows } from "./history/rows.ts";
import type { Checked } from "./keys.ts";
import { MOST_FIELDS, MOST_NAME_BYTES, MOST_ROW_BYTES, MOST_ROW_VALUES, MOST_ROWS } from "./limits.ts";
import type { Place } from "./problems.ts";
import { sizeOf, valueCountOf } from "./size.ts";
import type { TABLE_KEYS } from "./spec-keys.ts";

const DEFAULT_ROWS = 1000;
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

export function checkRowSize(columns: Column[], declarations: Declaration[]): void {
  function isWithin(most: number, measure: (column: Column) => number, excess: (total: number) => string) {
    // An empty list of values too large to count gives NaN.
    const amounts = columns.map((column) => measure(column) || 0);
    const total = amounts.reduce((sum, amount) => sum + amount, 0);
    if (total <= most) return true;
    const largest = amounts.reduce((greatest, amount) => Math.max(greatest, amount));
    const { place } = declarations[amounts.indexOf(largest)]!;
    place.report(`A row could ${excess(total)}. This column is the largest: lower the lengths in it.`);
    return false;
  }

  const excessBytes = (total: number) =>
    `take ${Math.ceil(total / MEBIBYTE)} MiB, and the limit is ${MOST_ROW_BYTES / MEBIBYTE} MiB`;
  const excessValues = (total: number) => `hold ${total} values, and the limit is ${MOST_ROW_VALUES}`;
  if (isWithin(MOST_ROW_BYTES, (column) => sizeOf(column).largest, excessBytes))
    isWithin(MOST_ROW_VALUES, ({ values }) => valueCountOf(values), excessValues);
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

/** A table that had rows keeps at least one. */
function scaleRows(rowCount: number, scale = 1): number {
  return Math.max(Math.round(rowCount * scale), Math.min(rowCount, 1));
}

/** Settles a table's rows and types. `path` starts its columns' paths. */
export function declareTable(
  keys: Checked<typeof TABLE_KEYS> & { name: string },
  overrides: Overrides,
  place: Place,
  path: string[],
): TableScope {
  const firstRow = overrides.startRow ?? 0;
  const scale = keys.scales === false ? 1 : overrides.scale;
  const stated = statedRows(keys, overrides, place) ?? DEFAULT_ROWS;
  const wanted = overrides.rowCount ?? scaleRows(stated, scale);
  const rowCount = Math.min(wanted, MOST_ROWS - firstRow);
  if (wanted > rowCount) {
    place.at("numRows").report(`The rows would run past ${MOST_ROWS}. Start earlier, or ask for fewer.`);
  }

  const columnsPlace = path.reduce((outer, name) => outer.inColumn(name), place.at("columns"));
  const members = declareColumns(withRowId(keys.columns ?? [], overrides.rowId, columnsPlace), columnsPlace);
  const fieldCount = assignFieldIds(members.map(({ field }) => field));
  if (fieldCount > MOST_FIELDS) {
    place
      .at("columns")
      .report(
        `There are ${fieldCount} columns and fields, and the limit is ${MOST_FIELDS}. Split the table.`,
      );
  }
  const declaredChanges =
    keys.changes && declareChanges(keys.changes, { firstRow, rowCount }, place.at("changes"));
  return {
    name: keys.name,
    firstRow,
    rowCount,
    members,
    place: place.underColumn(path),
    iceberg: keys.iceberg,
    firstPosition: BigInt(firstRow),
    positionCount: BigInt(firstRow + rowCount),
    defaultNullRatio: keys.defaultNullRatio ?? DEFAULT_NULL_RATIO,
    ...(declaredChanges && { declaredChanges, ...positionsOfChanges(declaredChanges) }),
  };
}
