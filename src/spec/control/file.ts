import { assignFieldIds } from "../../schema/field-ids.ts";
import type { Column, Dataset, Overrides } from "../dataset.ts";
import { isGiven, readKeys } from "../keys.ts";
import { MOST_FIELDS, MOST_ROW_BYTES, MOST_ROWS } from "../limits.ts";
import { overrideCompression } from "../overrides.ts";
import type { Place } from "../problems.ts";
import { sizeOf } from "../size.ts";
import { checkName } from "../table.ts";
import { columnOf } from "./field.ts";
import { type PlacedColumn, readFields } from "./fields.ts";
import { CONTROL_KEYS } from "./keys.ts";

const DEFAULT_ROWS = 100;
const DEFAULT_SEED = 42n;
const DEFAULT_DELIMITER = "\t";
const MEBIBYTE = 2 ** 20;

function checkLimits(placed: PlacedColumn[], fieldCount: number, place: Place): void {
  if (fieldCount > MOST_FIELDS) {
    place.report(`There are ${fieldCount} fields, and the limit is ${MOST_FIELDS}. Split the file.`);
  }
  const sizes = placed.map(({ column }) => sizeOf(column).largest);
  if (sizes.reduce((sum, size) => sum + size, 0) <= MOST_ROW_BYTES) return;
  placed[sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)))]!.place.report(
    `A row could take over ${MOST_ROW_BYTES / MEBIBYTE} MiB. This field is the largest: lower its "max" or "repeats".`,
  );
}

/** It goes last, so that the other columns keep their places. */
function rowIdColumns(name: string | undefined, placed: PlacedColumn[]): Column[] {
  if (name === undefined) return [];
  const namesake = placed.find(({ column }) => column.field.name === name);
  namesake?.place.at("name").report("The row id has this column's name. Give the row id another.");
  return [
    columnOf([name], { kind: "int", bits: 64, signed: true }, { kind: "sequence", start: 0n, step: 1n }),
  ];
}

export function readControlFile(
  content: unknown,
  defaultName: string,
  overrides: Overrides,
  place: Place,
): Omit<Dataset, "format"> {
  const keys = readKeys(CONTROL_KEYS, content, "A control file", place)!;
  if (!isGiven(content, "fields")) place.report('The control file has no fields. Add "fields".');
  const { name = defaultName, delimiter = DEFAULT_DELIMITER, fields = [] } = keys;
  checkName(name, place.at("name"));
  const { startRow: firstRow = 0, rowCount = DEFAULT_ROWS, seed = DEFAULT_SEED } = overrides;
  if (rowCount > MOST_ROWS - firstRow) {
    place.report(`The rows would run past ${MOST_ROWS}. Start earlier, or ask for fewer.`);
  }

  const placed = readFields(fields, [], place.at("fields"));
  const columns = [...placed.map(({ column }) => column), ...rowIdColumns(overrides.rowId, placed)];
  checkLimits(placed, assignFieldIds(columns.map(({ field }) => field)), place.at("fields"));
  const writerOptions = overrideCompression({ delimited: { delimiter } }, overrides);
  return { name, tables: [{ name, seed, firstRow, rowCount, columns, writerOptions }] };
}
