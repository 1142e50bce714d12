import { type DraftField, isCountable } from "../draft.ts";
import type { Dialect } from "../sql/dialects.ts";
import { applyRowChecks, applyValueChecks, type CheckedTable, comparedColumns, finderOf } from "./checks.ts";
import type { Condition } from "./conditions.ts";
import { applyKeys, type Key, type Link } from "./keys.ts";
import { Links } from "./links.ts";

/** Their default collations take `a` and `A `, with its space, for the same text. */
const CASE_BLIND_DIALECTS: Dialect[] = ["mysql", "sqlserver"];
/** In these, an integer divided by another is an integer. */
const WHOLE_DIVISION_DIALECTS: Dialect[] = ["postgresql", "sqlserver", "sqlite", "redshift", "trino"];
const ONE_CASE_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

function useOneCase(column: DraftField): void {
  const { length, nullRatio, ...others } = column.values ?? {};
  if (column.type.kind === "string" && Object.keys(others).length === 0)
    column.values = { length, chars: ONE_CASE_CHARACTERS, nullRatio };
}

/** Gives the columns, in place, keys under which the rows keep the constraints, and notes those that they may break. */
export function applyConstraints(
  tables: CheckedTable[],
  keys: Key[],
  stated: Link[],
  dialect: Dialect,
): void {
  const links = new Links(stated);
  const linked = links.all.flatMap((link) => [...link.columns, ...link.keys]);
  const keyColumns = new Set([
    ...linked,
    ...keys.flatMap(({ columns }) => (columns.length === 1 ? columns : [])),
  ]);
  const selfLinks = links.all.filter(
    ({ table, parent, columns }) => table === parent && columns.length === 1,
  );
  const trees = new Map(selfLinks.map((link) => [link.columns[0]!, link.keys[0]!]));
  const plain = new Set<DraftField>();
  const conditions = new Map<DraftField, Condition[]>();
  const compared = new Map(
    tables.map((each) => [each, comparedColumns(each).filter((column) => links.rootOf(column) !== column)]),
  );
  // Foreign keys that are compared get ranges within their keys', so those are narrowed first.
  for (const [table, columns] of [...compared].toSorted(
    (first, second) => first[1].length - second[1].length,
  )) {
    for (const column of columns) {
      const { min, max } = links.rootOf(column).values ?? {};
      if (isCountable(column.type) && Number(min) > 1) column.values = { min, max, ...column.values };
    }
    const scope = { find: finderOf(table.columns), keyColumns, trees, plain };
    for (const [column, own] of applyValueChecks(table, scope)) conditions.set(column, own);
  }
  links.narrowKeys(conditions);
  for (const column of plain) useOneCase(column);
  const isCaseBlind = CASE_BLIND_DIALECTS.includes(dialect);
  // CHAR(n) ignores spaces at the end too.
  const isPadded = linked.some(({ values }) => typeof values?.length === "number");
  if (isCaseBlind || isPadded) for (const column of linked) useOneCase(column);
  for (const { columns, ignoresCase, countsNulls } of keys) {
    for (const column of columns) {
      if (isCaseBlind || ignoresCase) useOneCase(column);
      if (countsNulls && column.nullable) column.values = { ...column.values, nullRatio: 0 };
    }
  }
  links.prepareParents();
  applyKeys(keys, links.all);
  links.apply();
  for (const table of tables) applyRowChecks(table, WHOLE_DIVISION_DIALECTS.includes(dialect));
}
