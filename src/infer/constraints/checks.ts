import { addNote, addUnfollowed, type DraftField, type DraftTable } from "../draft.ts";
import { call, chained, type Expression, isCall, named, namesIn } from "../sql/expression.ts";
import { findNamed, type SqlCheck } from "../sql/script.ts";
import { compute } from "./computed.ts";
import type { Condition } from "./conditions.ts";
import { groupedByColumns, isOfNulls, tieNulls } from "./nulls.ts";
import { columnsUnder, FREE_PLAN, type Plan, plansThatPass, type Scope } from "./solve.ts";

/** A table with what the script says of its rows. */
export interface CheckedTable {
  table: DraftTable;
  /** Those that the checks speak of. */
  columns: DraftField[];
  checks: SqlCheck[];
  /** Its generated columns. */
  computed: Map<DraftField, Expression>;
}

const STRICT_CALL = /^([-+*/%]|[<>=]+|~\*?|I?LIKE|SIMILAR|NOT|LENGTH|LOWER|UPPER|TRIM|ABS|::.*)$/;

export function finderOf(columns: DraftField[]): Scope["find"] {
  return (name) => findNamed(columns, name, (column) => column.name);
}

/** Each side of an AND can be followed, or not, by itself. */
function partsOfChecks(checks: SqlCheck[]): SqlCheck[] {
  return checks.flatMap((check) =>
    chained(check.expression, "AND").map((expression) => ({ ...check, expression })),
  );
}

function isEquation({ expression }: SqlCheck): boolean {
  return (
    isCall(expression, "=") &&
    new Set(namesIn(expression)).size > 2 &&
    expression.operands.some(({ kind }) => kind === "column")
  );
}

/** The columns of the checks that speak of several. */
export function comparedColumns({ columns, checks }: CheckedTable): DraftField[] {
  const found = partsOfChecks(checks).map(
    ({ expression }) => new Set(namesIn(expression).map(finderOf(columns))),
  );
  return columns.filter((column) => found.some((each) => each.size > 1 && each.has(column)));
}

/** The columns that make an expression null if they are. */
function decisiveNames(expression: Expression): string[] {
  if (expression.kind === "column") return [expression.name];
  return expression.kind === "call" && STRICT_CALL.test(expression.name)
    ? expression.operands.flatMap(decisiveNames)
    : [];
}

/**
 * For a check that no spec can state. A null passes it; failing that, capitals and digits are the likeliest text to
 * pass.
 */
function passUnstatedCheck(table: DraftTable, part: SqlCheck, plans: Plan[], scope: Scope): Plan[] {
  const isFree = (name: string): boolean => !scope.keyColumns.has(scope.find(name)!);
  for (const name of decisiveNames(part.expression).filter(isFree)) {
    const passing = plansThatPass(plans, call("IS NULL", named(name)), scope);
    if (passing.length === 0) continue;
    addUnfollowed(scope.find(name)!, `Always null, as no spec can state ${part.title}.`);
    return passing;
  }
  reportBroken(table, part);
  for (const column of namesIn(part.expression).map(scope.find)) if (column) scope.plain.add(column);
  return plans;
}

function reportBroken(table: DraftTable, { title }: SqlCheck): void {
  addUnfollowed(table, `Its values may break ${title}.`);
}

function requireValues({ expression }: SqlCheck, { find }: Scope): void {
  const [test] = isCall(expression, "NOT") ? expression.operands : [];
  const [operand] = isCall(test, "IS NULL") ? test.operands : [];
  const column = operand?.kind === "column" ? find(operand.name) : undefined;
  if (column) column.nullable = false;
}

/** Narrows the columns to the checks on their values, and gives the conditions that each now meets. */
export function applyValueChecks(
  { table, checks }: CheckedTable,
  scope: Scope,
): Map<DraftField, Condition[]> {
  const parts = partsOfChecks(checks).filter((part) => !isOfNulls(part.expression) && !isEquation(part));
  for (const part of parts) requireValues(part, scope);
  // Checks on one column and without OR come first, since they leave the search no choice.
  const breadthOf = ({ expression }: SqlCheck): number =>
    new Set(namesIn(expression)).size + Number(isCall(expression, "OR"));
  let plans = [FREE_PLAN];
  for (const part of parts.toSorted((first, second) => breadthOf(first) - breadthOf(second))) {
    const passing = plansThatPass(plans, part.expression, scope);
    plans = passing.length > 0 ? passing : passUnstatedCheck(table, part, plans, scope);
  }
  const plan = plans[0]!;
  for (const [column, { type, values }] of columnsUnder(plan)) {
    Object.assign(column, { type, values });
    if (values?.nullRatio === 1 && !column.unfollowed)
      addNote(column, "Always null, which is one way to meet the checks.");
  }
  return plan.conditions;
}

/** Follows what depends on the columns' final values: checks on their nulls, equations and generated columns. */
export function applyRowChecks({ table, columns, checks, computed }: CheckedTable, divides: boolean): void {
  const find = finderOf(columns);
  const parts = partsOfChecks(checks);
  for (const group of groupedByColumns(
    parts.filter(({ expression }) => isOfNulls(expression)),
    find,
  )) {
    const isTied = tieNulls(
      group.map(({ expression }) => expression),
      find,
    );
    if (!isTied) for (const part of group) reportBroken(table, part);
  }
  for (const [column, expression] of computed) {
    if (!compute(columns, column, expression, find, divides))
      addUnfollowed(column, "Its values do not follow its GENERATED expression.");
  }
  for (const part of parts.filter(isEquation)) {
    const sides = isCall(part.expression, "=") ? part.expression.operands : [];
    const isMet = sides.some((side, index) => {
      const column = side.kind === "column" ? find(side.name) : undefined;
      return column && compute(columns, column, sides[1 - index]!, find, divides);
    });
    if (!isMet) reportBroken(table, part);
  }
}
