import { isText } from "../../schema/types.ts";
import type { DraftField } from "../draft.ts";
import { call, type Expression, isCall } from "../sql/expression.ts";
import { alternativesOf, type Demand, type FindColumn } from "./comparisons.ts";
import { type Condition, narrowed } from "./conditions.ts";
import { type ColumnOrder, chained, disjointRanges } from "./orders.ts";

// A CHECK passes unless it is false, and an OR needs only one side. So a search looks for conditions that every row can
// meet and that together are enough. It keeps a few plans at a time: those that leave the values most free.

export interface Plan {
  conditions: Map<DraftField, Condition[]>;
  /** The columns under their conditions. */
  narrowed: Map<DraftField, DraftField>;
  orders: ColumnOrder[];
  /** How much it takes from the values. */
  cost: number;
}

export interface Scope {
  find: FindColumn;
  /** Keys and foreign keys, which cannot be made from other columns. */
  keyColumns: Set<DraftField>;
  /** Each column that refers to an earlier row of its table, and the key there. */
  trees: Map<DraftField, DraftField>;
  /** Gathers the columns whose text should be only capitals and digits. */
  plain: Set<DraftField>;
}

export const FREE_PLAN: Plan = { conditions: new Map(), narrowed: new Map(), orders: [], cost: 0 };
const MOST_PLANS = 8;
const COSTS = { null: 10, constant: 4, other: 1, key: 20 };
const TRUTHS = ["AND", "OR", "NOT", "IS NULL", "IS TRUE", "IN", "=", "<>", "<", "<=", ">", ">=", "~", "LIKE"];

function viewOf(plan: Plan): (column: DraftField) => DraftField {
  return (column) => plan.narrowed.get(column) ?? column;
}

/** The columns that a plan changes, with their new keys. */
export function columnsUnder(plan: Plan): Map<DraftField, DraftField> {
  return new Map([...plan.narrowed, ...chained(plan.orders, viewOf(plan))!]);
}

function costOf(column: DraftField, condition: Condition, { keyColumns }: Scope): number {
  if (condition.test === "NOT NULL") return column.nullable ? COSTS.other : 0;
  const isConstant = condition.test === "IN" && condition.values.length === 1;
  const cost = condition.test === "NULL" ? COSTS.null : isConstant ? COSTS.constant : COSTS.other;
  return cost + (keyColumns.has(column) && condition.test === "IN" ? COSTS.key : 0);
}

function withCondition(plan: Plan, column: DraftField, condition: Condition, scope: Scope): Plan[] {
  const conditions = [...(plan.conditions.get(column) ?? []), condition];
  const result = narrowed(column, conditions);
  if (!result) return [];
  const next = {
    conditions: new Map(plan.conditions).set(column, conditions),
    narrowed: new Map(plan.narrowed).set(column, result),
    orders: plan.orders,
    cost: plan.cost + costOf(column, condition, scope),
  };
  return chained(next.orders, viewOf(next)) ? [next] : [];
}

/** Text differs if it starts otherwise. Only capitals are used, whose order no collation changes. */
function disjointTexts(): [Condition, Condition] {
  const startingWith = (letters: string): Condition => {
    const regex = `^[${letters}][A-Z]*$`;
    return { test: "TEXT", regex, literals: [], accepts: (text) => new RegExp(regex).test(text) };
  };
  return [startingWith("A-M"), startingWith("N-Z")];
}

function withOrder(plan: Plan, order: ColumnOrder, scope: Scope): Plan[] {
  const { earlier, later } = order;
  if (scope.trees.get(earlier) === later && earlier.nullable) return [plan];
  const next = { ...plan, orders: [...plan.orders, order], cost: plan.cost + COSTS.other };
  const areFree = !scope.keyColumns.has(earlier) && !scope.keyColumns.has(later);
  if (areFree && chained(next.orders, viewOf(plan))) return [next];
  const areText = isText(earlier.type) && isText(later.type) && order.most === undefined;
  const [below, above] = areText ? disjointTexts() : (disjointRanges(order, viewOf(plan)) ?? []);
  if (!below || !above) return [];
  return withCondition(plan, earlier, below, scope).flatMap((each) =>
    withCondition(each, later, above, scope),
  );
}

function withDemands(plans: Plan[], demands: Demand[], scope: Scope): Plan[] {
  return demands.reduce(
    (found, demand) =>
      found.flatMap((plan) =>
        "order" in demand
          ? withOrder(plan, demand.order, scope)
          : withCondition(plan, demand.column, demand.condition, scope),
      ),
    plans,
  );
}

function isTruth(expression: Expression, { find }: Scope): boolean {
  return expression.kind === "column"
    ? find(expression.name)?.type.kind === "boolean"
    : isCall(expression, ...TRUTHS);
}

function allPresent(expression: Expression): Expression[] {
  if (isCall(expression, "IS NULL")) return [];
  if (expression.kind === "call") return expression.operands.flatMap(allPresent);
  return expression.kind === "column" ? [call("NOT", call("IS NULL", expression))] : [];
}

/** The same test, or a stricter one, in terms of AND, OR and NOT. */
function rewritten(test: Expression, wanted: boolean, scope: Scope): Expression | undefined {
  if (test.kind !== "call") return undefined;
  const signed = (part: Expression, sign = wanted): Expression => (sign ? part : call("NOT", part));
  const [first, second, third] = test.operands as [Expression, Expression, Expression | undefined];
  if (test.name === "IS TRUE") return wanted ? call("AND", ...allPresent(first), first) : signed(first);
  if (test.name === "IF" && third) {
    const taken = call("AND", call("IS TRUE", first), signed(second));
    return call("OR", taken, call("AND", call("NOT", first), signed(third)));
  }
  if (
    isCall(test, "=", "<>") &&
    [first, second].some((side) => side.kind === "call" && isTruth(side, scope))
  ) {
    const areAlike = wanted === (test.name === "=");
    const ways = [true, false].map((sign) =>
      call("AND", signed(first, sign), signed(second, sign === areAlike)),
    );
    return call("OR", ...ways);
  }
  const index = test.operands.findIndex((operand) => isCall(operand, "COALESCE"));
  const chosen = index < 0 ? undefined : (test.operands[index] as { operands: Expression[] }).operands[0];
  return (
    chosen &&
    call("AND", ...allPresent(chosen), signed(call(test.name, ...test.operands.with(index, chosen))))
  );
}

function plansOfTest(plans: Plan[], test: Expression, wanted: boolean, scope: Scope): Plan[] {
  const operands = test.kind === "call" ? test.operands : [test];
  const columns = operands.flatMap(
    (operand) => (operand.kind === "column" && scope.find(operand.name)) || [],
  );
  if (isCall(test, "IS NULL"))
    return columns.flatMap((column) =>
      withDemands(plans, [{ column, condition: { test: wanted ? "NULL" : "NOT NULL" } }], scope),
    );
  // A comparison with a column that is always null is never false.
  const passes = (plan: Plan): boolean =>
    isTruth(test, scope) && columns.some((column) => plan.narrowed.get(column)?.values?.nullRatio === 1);
  const others = plans.filter((plan) => !passes(plan));
  return [
    ...plans.filter(passes),
    ...alternativesOf(test, wanted, scope.find).flatMap((way) => withDemands(others, way, scope)),
  ];
}

function search(plans: Plan[], test: Expression, wanted: boolean, scope: Scope): Plan[] {
  if (plans.length === 0 || isCall(test, "NULL")) return plans;
  if (test.kind === "value") return (test.text === "true" || test.text === "1") === wanted ? plans : [];
  if (isCall(test, "NOT")) return search(plans, test.operands[0]!, !wanted, scope);
  if (isCall(test, wanted ? "AND" : "OR"))
    return test.operands.reduce((found, operand) => plansThatPass(found, operand, scope, wanted), plans);
  if (isCall(test, "AND", "OR"))
    return test.operands.flatMap((operand) => plansThatPass(plans, operand, scope, wanted));
  const simpler = rewritten(test, wanted, scope);
  return simpler ? plansThatPass(plans, simpler, scope) : plansOfTest(plans, test, wanted, scope);
}

/** The cheapest ways to extend these plans so that the test never has the unwanted result. */
export function plansThatPass(plans: Plan[], test: Expression, scope: Scope, wanted = true): Plan[] {
  return search(plans, test, wanted, scope)
    .toSorted((first, second) => first.cost - second.cost)
    .slice(0, MOST_PLANS);
}
