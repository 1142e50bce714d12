import { parseFloatLiteral, rangeOf } from "../../schema/literal-primitive.ts";
import {
  isInstant,
  isIntegral,
  isNested,
  isNumber,
  type Literal,
  SECONDS_PER_DAY,
  TICKS_PER_SECOND,
} from "../../schema/types.ts";
import type { Column } from "../dataset.ts";
import type { Declaration } from "../declaration.ts";
import { capacityOf, hasUniqueValues, mayBeNull } from "../facts.ts";
import type { DirtyKind, Fault } from "./kinds.ts";

/** What the faults of a table depend on. */
export interface FaultScope {
  columns: Column[];
  /** A column's keys as the spec states them. */
  keysOf(column: Column): Declaration["keys"];
  /** Whether all rows that a foreign key may join are clean and stay, so that a pipeline can know them all. */
  hasCleanParent(key: Column): boolean;
  isReferenced: boolean;
}

interface KindRule {
  /** What a table must have, for a message. */
  needs: string;
  faults(scope: FaultScope): Omit<Fault, "kind">[];
}

/** No reader takes these for null, as some do `N/A`. The second tempts a parser that stops at the first letter. */
const NOT_NUMBERS = ["twelve", "12abc"];
const IMPOSSIBLE_DAYS = ["2023-02-29", "2024-13-01"];
/** In Latin-1, its third byte starts a sequence of UTF-8 that the fourth does not continue. */
const ACCENTED = "crème";
/** The quotes are even in number, so that a reader who counts them still finds the end of the line. */
const UNESCAPED_QUOTES = '"say "hi" now"';
/** Brackets and quotes stay balanced, for the same reason. */
const MEMBER_WITHOUT_VALUE = ',"note":';

function isKey(column: Column): boolean {
  return !column.edges && hasUniqueValues(column.values) && !mayBeNull(column);
}

/** Keys are left whole, since they tell which row was rejected. */
function inColumns(faultsOf: (column: Column, scope: FaultScope) => Omit<Fault, "kind" | "column">[]) {
  return (scope: FaultScope) =>
    scope.columns
      .filter((column) => !isKey(column))
      .flatMap((column) => faultsOf(column, scope).map((fault) => ({ ...fault, column: column.field.name })));
}

function spelled(text: string) {
  return { text: { action: "spell", text } } as const;
}

function impossibleDates({ field: { type } }: Column) {
  if (!isInstant(type)) return [];
  const time = type.kind === "timestamp" ? `T12:00:00${type.utc ? "Z" : ""}` : "";
  return IMPOSSIBLE_DAYS.map((day) => spelled(day + time));
}

/** Past the least and past the greatest value, where the type has room. The gap survives a reader's rounding. */
function valuesOutside({ field: { type }, values }: Column): (Literal | undefined)[] {
  const range = "of" in values ? values.of : values;
  if (range.kind === "floats" && type.kind === "float") {
    const gap = Math.max(1, Math.abs(range.min) / 4, Math.abs(range.max) / 4);
    const most = { 16: 65504, 32: 3.4e38, 64: Number.MAX_VALUE }[type.bits];
    return [Math.floor(range.min - gap), Math.ceil(range.max + gap)].map((value) =>
      Math.abs(value) <= most ? parseFloatLiteral(type, value) : undefined,
    );
  }
  if (range.kind !== "integers" || !isIntegral(type)) return [];
  const second = "unit" in type ? TICKS_PER_SECOND[type.unit] : 1n;
  const gap = type.kind === "timestamp" ? second * SECONDS_PER_DAY : second;
  const { min, max } = rangeOf(type);
  return [range.min - gap, range.max + gap].map((value) =>
    value >= min && value <= max ? value : undefined,
  );
}

function outOfRange(column: Column, { keysOf }: FaultScope) {
  const { type, style } = column.field;
  const { min, max } = keysOf(column);
  // Edge values include NaN, and a pattern may leave out the part of a date that differs.
  const outside = column.edges || style?.kind === "datePattern" ? [] : valuesOutside(column);
  const pastStated = outside
    .filter((value, end) => value !== undefined && [min, max][end] !== undefined)
    .map((value) => ({ cell: { action: "replace", value: value! } }) as const);
  if (pastStated.length > 0 || type.kind !== "int") return pastStated;
  return [{ text: { action: "overwrite", text: `${rangeOf(type).max + 1n}` } } as const];
}

function orphans({ values }: Column, { hasCleanParent }: FaultScope) {
  if (values.kind !== "reference" || values.orphans || !hasCleanParent(values.key)) return [];
  const spare = Number(capacityOf(values.key) - BigInt(values.firstRow + values.rowCount));
  if (spare <= 0) return [];
  return [{ cell: { action: "orphan", rowCount: Math.min(spare, values.rowCount) } } as const];
}

function nulls(column: Column) {
  const { type, nullable } = column.field;
  return nullable || isNested(type) || type.kind === "variant" ? [] : [{ cell: { action: "null" } } as const];
}

function shortRows({ columns }: FaultScope) {
  const kept = columns.slice(0, -1);
  // Readers skip an empty line.
  const leavesText = kept.length > 1 || kept.some(isKey);
  const losesOnlyKey = columns.some(isKey) && !kept.some(isKey);
  return leavesText && !losesOnlyKey
    ? [{ column: lastName(columns), text: { action: "drop" } } as const]
    : [];
}

function lastName(columns: Column[]): string | undefined {
  return columns.at(-1)?.field.name;
}

export const KIND_RULES: Record<DirtyKind, KindRule> = {
  "text-in-number": {
    needs: "a number that is not a key",
    faults: inColumns(({ field }) => (isNumber(field.type) ? NOT_NUMBERS.map(spelled) : [])),
  },
  "impossible-date": { needs: "a date or timestamp that is not a key", faults: inColumns(impossibleDates) },
  "null-in-required": {
    needs: "a REQUIRED column that is neither a key nor nested",
    faults: inColumns(nulls),
  },
  "out-of-range": {
    needs: 'an integer, or a column with "min" or "max", that is not a key',
    faults: inColumns(outOfRange),
  },
  "repeated-key": {
    needs: 'a REQUIRED column with "sequence" or "unique", and no foreign key that refers to the table',
    // The row's own key would be missing, and the rows that refer to it would be orphans.
    faults: ({ columns, isReferenced }) =>
      columns.some(isKey) && !isReferenced ? [{ cell: { action: "repeat" } }] : [],
  },
  orphan: {
    needs:
      'a foreign key without "orphanRatio" to a clean table without "changes", whose key has values to spare',
    faults: inColumns(orphans),
  },
  "short-row": {
    needs: "three columns or a key, and a last column that is not its only key",
    faults: shortRows,
  },
  "long-row": {
    needs: "a column",
    faults: ({ columns }) => [{ column: lastName(columns), text: { action: "extend", text: "extra" } }],
  },
  "broken-quotes": {
    needs: "a column that is not a key",
    // A reader gives up at the bad quote, and would take a line break in a later field for a new row.
    faults: (scope) =>
      inColumns(() => [{ text: { action: "overwrite", text: UNESCAPED_QUOTES } }])(scope).slice(-1),
  },
  "broken-json": {
    needs: "a column",
    faults: ({ columns }) => [
      { column: lastName(columns), text: { action: "append", text: MEMBER_WITHOUT_VALUE } },
    ],
  },
  "invalid-utf8": {
    needs: "a string that is not a key",
    faults: inColumns(({ field }) =>
      field.type.kind === "string" ? [{ text: { action: "spell", text: ACCENTED, encoding: "latin1" } }] : [],
    ),
  },
};
