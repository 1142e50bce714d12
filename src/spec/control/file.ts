import { assignFieldIds } from "../../schema/field-ids.ts";
import { INT64 } from "../../schema/types.ts";
import type { Column, Dataset, Overrides } from "../dataset.ts";
import { planDirt } from "../dirty/plan.ts";
import { planEdges } from "../edges/plan.ts";
import { isGiven, readKeys } from "../keys.ts";
import { MOST_FIELDS } from "../limits.ts";
import { DEFAULT_SEED, overrideWriterOptions } from "../overrides.ts";
import type { Place } from "../problems.ts";
import { checkName, checkRowSize, declareTable } from "../table.ts";
import { declarationsOf } from "./declare.ts";
import { columnOf } from "./field.ts";
import { type PlacedColumn, readFields } from "./fields.ts";
import { CONTROL_KEYS } from "./keys.ts";

const DEFAULT_ROWS = 100;
const DEFAULT_DELIMITER = "\t";

/** It goes last, so that the other columns keep their places. */
function withRowId(placed: PlacedColumn[], name: string | undefined, place: Place): PlacedColumn[] {
  if (name === undefined) return placed;
  const namesake = placed.find(({ column }) => column.field.name === name);
  namesake?.place.at("name").report("The row id has this column's name. Give the row id another.");
  return [...placed, { column: columnOf([name], INT64, { kind: "sequence", start: 0n, step: 1n }), place }];
}

function readColumns(entries: unknown[], { rowId, edges }: Overrides, place: Place): Column[] {
  const placed = withRowId(readFields(entries, [], place), rowId, place);
  const columns = placed.map(({ column }) => column);
  const fieldCount = assignFieldIds(columns.map(({ field }) => field));
  if (fieldCount > MOST_FIELDS) {
    place.report(`There are ${fieldCount} fields, and the limit is ${MOST_FIELDS}. Split the file.`);
  }
  const declarations = declarationsOf(placed);
  const outermost = columns.map((column) => declarations.get(column)!);
  checkRowSize(columns, outermost);
  if (edges && !place.hasProblems) {
    planEdges(declarations, [{ columns, defaultNullRatio: 0 }], edges, place);
  }
  return columns;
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
  const { firstRow, rowCount } = declareTable({ name, numRows: DEFAULT_ROWS }, overrides, place, []);
  const columns = readColumns(fields, overrides, place.at("fields"));
  const { seed = DEFAULT_SEED } = overrides;
  const writerOptions = overrideWriterOptions({ delimited: { delimiter, isPrechecked: true } }, overrides);
  const table = { name, seed, firstRow, rowCount, columns, writerOptions };
  if (!overrides.dirty || place.hasProblems) return { name, tables: [table], isControlFile: true };
  const declarations = declarationsOf(columns.map((column) => ({ column, place })));
  const [wantedDirt] = planDirt([{ columns, place }], { seed, share: overrides.dirty, declarations, place });
  return { name, tables: [{ ...table, wantedDirt }], isControlFile: true };
}
