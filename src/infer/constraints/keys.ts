import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { isNested } from "../../schema/types.ts";
import { distinctCount } from "../../spec/facts.ts";
import {
  addNote,
  addUnfollowed,
  DRAFT_ROWS,
  type DraftField,
  type DraftTable,
  isCountable,
} from "../draft.ts";
import { loadColumn } from "../sql/load-column.ts";

/** A foreign key. */
export interface Link {
  table: DraftTable;
  columns: DraftField[];
  parent: DraftTable;
  /** The parent's column for each of `columns`. */
  keys: DraftField[];
  /** Set where each row refers to the parent's row of the same number. */
  isAligned?: boolean;
  /** Set where a column numbers the rows of each parent. */
  hasLines?: boolean;
}

/** Columns that together tell a table's rows apart. */
export interface Key {
  table: DraftTable;
  columns: DraftField[];
  ignoresCase?: boolean;
  countsNulls?: boolean;
}

export const MOST_LINES = 5;
/** A higher bound is that of a type such as MEDIUMINT, which the parent's key has too. */
const LEAST_TYPE_LIMIT = 2 ** 23 - 1;

export function rowsOf(table: DraftTable): number {
  return table.mostRows ?? DRAFT_ROWS;
}

export function limitRows(table: DraftTable, count: number): void {
  if (count < rowsOf(table)) table.mostRows = count;
}

function counts({ type, values }: DraftField): boolean {
  return (
    isCountable(type) &&
    !values?.set &&
    !values?.multipleOf &&
    !values?.offset &&
    Number(values?.max ?? 1) >= 1
  );
}

/** The first and last whole number that a column can count through. */
export function countingRange({ type, values }: DraftField): { min: number; max: number } {
  const most =
    type.kind === "decimal"
      ? 10 ** (type.precision - type.scale) - 1
      : Number(rangeOf(type as typeof type & { kind: "int" }).max);
  const min = values?.sequence?.start ?? Math.max(Math.ceil(Number(values?.min ?? 1)), 1);
  return { min: Number(min), max: Math.min(most, Math.floor(Number(values?.max ?? most))) };
}

/** How many rows a column can tell apart by itself. */
export function capacityOf(column: DraftField): number {
  const { type, values = {} } = column;
  if (isNested(type) || values.nullRatio === 1 || values.offset || values.numberWithin) return 0;
  if (!counts(column))
    return Number(distinctCount(loadColumn({ type, values: { ...values, unique: undefined } })));
  const { min, max } = countingRange(column);
  return Math.max(max - min + 1, 0);
}

/** Whether a number's own checks rule out some of the keys 1, 2, 3 and so on. */
export function isBounded(column: DraftField): boolean {
  const { set, max = Infinity } = column.values ?? {};
  return set !== undefined || Number(max) < LEAST_TYPE_LIMIT || countingRange(column).min > 1;
}

export function isDistinct({ values }: DraftField): boolean {
  return Boolean(values?.unique || values?.sequence);
}

export function makeDistinct(table: DraftTable, column: DraftField): void {
  if (isDistinct(column)) return;
  limitRows(table, capacityOf(column));
  const { min: _min, max: _max, ...others } = column.values ?? {};
  column.values = counts(column)
    ? { ...others, sequence: { start: countingRange(column).min } }
    : { ...column.values, unique: true };
}

/** Makes a key of a foreign key and a number, such as an order's lines have. Gives whether the key is such. */
function numberLines({ columns }: Key, links: Link[], otherKeys: Key[]): boolean {
  const link = links.find(
    (each) =>
      each.columns.length === columns.length - 1 && each.columns.every((column) => columns.includes(column)),
  );
  const line = columns.find((column) => !links.some((each) => each.columns.includes(column)));
  if (!link || !line || link.isAligned || link.hasLines || link.parent === link.table || !counts(line))
    return false;
  const isRange = link.columns.some((column) => isCountable(column.type) && isBounded(column));
  const isOfOneType = link.columns.every(
    ({ type }, index) => typeName(type) === typeName(link.keys[index]!.type),
  );
  const { min, max } = countingRange(line);
  // Another key may have no column but these.
  const isNeeded = otherKeys.some(
    (key) => key.columns.every((column) => columns.includes(column)) && key.columns.length < columns.length,
  );
  if (isRange || !isOfOneType || isNeeded || min > 1 || max < MOST_LINES) return false;
  link.hasLines = true;
  line.values = { numberWithin: link.columns[0]!.name };
  return true;
}

/** One distinct column is enough. A foreign key is the last choice, as it would give each parent only one row. */
function applyKey(key: Key, links: Link[], keys: Key[]): void {
  const { table, columns } = key;
  const isCovered = ({ hasLines, columns: [first] }: Link): boolean =>
    Boolean(hasLines) &&
    columns.includes(first!) &&
    columns.some(({ values }) => values?.numberWithin === first!.name);
  if (columns.some((column) => isDistinct(column) || column.values?.nullRatio === 1) || links.some(isCovered))
    return;
  const whole = links.filter((link) => link.columns.every((column) => columns.includes(column)));
  if (whole.some(({ isAligned }) => isAligned) || numberLines(key, links, keys)) return;
  function worth(column: DraftField): number {
    const own = links.filter((link) => link.columns.includes(column));
    if (own.length === 0) return capacityOf(column);
    const link = own.find(
      (each) => whole.includes(each) || isDistinct(each.keys[each.columns.indexOf(column)]!),
    );
    return link && !link.hasLines ? Math.min(capacityOf(column), rowsOf(link.parent) - 0.5) : 0;
  }
  const best = columns.reduce((leader, column) => (worth(column) > worth(leader) ? column : leader));
  if (worth(best) <= 0) {
    addUnfollowed(best, "Its values may repeat, as this type cannot be made unique.");
    return;
  }
  const link = links.find((each) => each.columns.includes(best));
  // One part of a foreign key may repeat, though each row picks another parent.
  if (link && link.columns.length > 1) link.isAligned = true;
  else makeDistinct(table, best);
  if (columns.length > 1 && !link?.isAligned)
    addNote(best, `This alone keeps the key (${columns.map(({ name }) => name).join(", ")}) unique.`);
}

/** Gives keys distinct values, and notes those that no spec can state. */
export function applyKeys(keys: Key[], links: Link[]): void {
  for (const key of keys.toSorted((first, second) => first.columns.length - second.columns.length)) {
    const isBeside = ({ table }: Key | Link): boolean => table === key.table;
    applyKey(key, links.filter(isBeside), keys.filter(isBeside));
  }
}
