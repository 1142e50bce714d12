import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { type DraftField, MOST_ALTERNATIVES } from "../draft.ts";
import { type Expression, namesIn } from "../sql/expression.ts";
import type { FindColumn } from "./comparisons.ts";
import { evaluate, PRESENT } from "./evaluate.ts";

// Checks that only say which columns are null together, such as "exactly one of these". All patterns of nulls are
// tried, and each column is then tied to those before it so that only allowed ones come about.

/** A bit for each column, set where it has a value. */
type Pattern = number;

const MOST_COLUMNS = 14;

export function isOfNulls(test: Expression): boolean {
  const names = new Set(namesIn(test));
  return names.size > 1 && names.size <= MOST_COLUMNS && evaluate(test, () => PRESENT) !== undefined;
}

function allowedPatterns(tests: Expression[], columns: DraftField[], find: FindColumn): Pattern[] {
  const fits = ({ nullable, values }: DraftField, isPresent: boolean): boolean =>
    isPresent ? values?.nullRatio !== 1 : nullable && values?.nullRatio !== 0;
  return Array.from({ length: 2 ** columns.length }, (_, pattern) => pattern).filter((pattern) => {
    const has = (column: DraftField): boolean => Boolean(pattern & (1 << columns.indexOf(column)));
    const passes = (test: Expression): boolean =>
      [true, null].includes(evaluate(test, (name) => (has(find(name)!) ? PRESENT : null)) as boolean);
    return columns.every((column) => fits(column, has(column))) && tests.every(passes);
  });
}

/** The keys of each column, or undefined if ties cannot keep to the patterns. */
function tiesOf(allowed: Pattern[], columns: DraftField[]): ColumnSpec[] | undefined {
  const keys: ColumnSpec[] = [];
  let left = allowed;
  for (const index of columns.keys()) {
    const bit = 1 << index;
    const startsOf = (patterns: Pattern[]): Pattern[] => [
      ...new Set(patterns.map((pattern) => pattern % bit)),
    ];
    const takingValue = startsOf(left.filter((pattern) => pattern & bit));
    const takingNull = startsOf(left.filter((pattern) => !(pattern & bit)));
    const needingValue = takingValue.filter((start) => !takingNull.includes(start));
    if (takingValue.length === 0 || takingNull.length === 0) {
      keys.push({ nullRatio: Number(takingValue.length === 0) });
      continue;
    }
    const all = startsOf(left);
    const ties = [takingValue, needingValue].map((starts) => {
      const common = (mask: (start: Pattern) => Pattern) =>
        starts.reduce((bits, start) => bits & mask(start), bit - 1);
      const varying = all.reduce((bits, start) => bits | (start ^ all[0]!), 0);
      const [present, absent] = [common((start) => start) & varying, common((start) => ~start) & varying];
      const isOpen = (start: Pattern): boolean => (start & present) === present && (start & absent) === 0;
      return { present, absent, isOpen };
    });
    const tie = ties.find(({ isOpen }) =>
      all.every((start) => !isOpen(start) || takingValue.includes(start)),
    );
    // Where no tie fits, a column that always has a value, or never, may still do.
    const isOpen = tie?.isOpen ?? (() => needingValue.length > 0);
    const isOptional = tie !== undefined && needingValue.length === 0;
    const open = left.filter((pattern) => isOpen(pattern % bit));
    const share = isOptional ? open.filter((pattern) => !(pattern & bit)).length / open.length : 0;
    const namesOf = (bits = 0) =>
      bits === 0 ? undefined : columns.filter((_, at) => bits & (1 << at)).map(({ name }) => name);
    const nullRatio = open.length === 0 ? 1 : Math.min(Number(share.toFixed(2)), 0.99);
    keys.push({ nullRatio, onlyWith: namesOf(tie?.present), onlyWithout: namesOf(tie?.absent) });
    left = left.filter((pattern) => (isOpen(pattern % bit) ? isOptional || pattern & bit : !(pattern & bit)));
    if (startsOf(left).length < all.length) return undefined;
  }
  return allowed.length > 0 ? keys : undefined;
}

/** Ties the columns' nulls so that all the tests pass. Gives whether that could be done. */
export function tieNulls(tests: Expression[], find: FindColumn): boolean {
  const found = [...new Set(tests.flatMap(namesIn).map(find))];
  if (found.includes(undefined) || found.length > MOST_COLUMNS) return false;
  const columns = found as DraftField[];
  // An offset is null where its base is, so bases keep their values.
  const bases = new Set(columns);
  for (const { values } of bases) if (values?.offset) bases.add(find(values.offset.from!)!);
  for (const { values } of bases) {
    const base = values?.offset && find(values.offset.from!)!;
    if (base?.nullable) base.values = { ...base.values, nullRatio: 0 };
  }
  const allowed = allowedPatterns(tests, columns, find);
  // The later columns are all null, or else all filled, so that they need no ties.
  const later = Math.max(2 ** columns.length - 2 ** MOST_ALTERNATIVES, 0);
  const kept = [0, later].map((bits) => allowed.filter((pattern) => (pattern & later) === bits));
  const keys = tiesOf(kept[0]!.length > 0 ? kept[0]! : kept[1]!, columns);
  for (const [index, column] of columns.entries())
    if (keys && column.nullable) column.values = { ...column.values, ...keys[index] };
  return keys !== undefined;
}

/** The tests in groups that share no column. */
export function groupedByColumns<Test extends { expression: Expression }>(
  tests: Test[],
  find: FindColumn,
): Test[][] {
  const columnsOf = ({ expression }: Test) => namesIn(expression).map(find);
  return tests.reduce((groups: Test[][], test) => {
    const touches = (group: Test[]): boolean =>
      group.flatMap(columnsOf).some((column) => columnsOf(test).includes(column));
    return [...groups.filter((group) => !touches(group)), [...groups.filter(touches).flat(), test]];
  }, []);
}
