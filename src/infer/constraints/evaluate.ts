import type { Expression } from "../sql/expression.ts";
import { patternOf } from "./patterns.ts";

/** Stands for any value but null. */
export const PRESENT = Symbol("present");

/** `undefined` where the result cannot be told. */
export type Result = string | number | boolean | null | typeof PRESENT | undefined;
type Known = string | number | boolean;

const ORDERINGS: Record<string, (left: number, right: number) => Known> = {
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
};
const TEXT_FUNCTIONS: Record<string, (text: string) => Known> = {
  LOWER: (text) => text.toLowerCase(),
  UPPER: (text) => text.toUpperCase(),
  TRIM: (text) => text.replace(/^ +| +$/g, ""),
  LTRIM: (text) => text.replace(/^ +/, ""),
  RTRIM: (text) => text.replace(/ +$/, ""),
  LENGTH: (text) => [...text].length,
};

function numberOf(known: Known): number {
  return Number(known === "true" || known === "false" ? known === "true" : known);
}

function areEqual(left: Known, right: Known): boolean {
  return typeof left === typeof right ? left === right : numberOf(left) === numberOf(right);
}

function matches(test: Expression, text: string): boolean | undefined {
  const pattern = patternOf(test);
  try {
    return pattern && new RegExp(pattern.regex, pattern.ignoresCase ? "is" : "s").test(text);
  } catch {
    // The database's syntax is not JavaScript's.
    return undefined;
  }
}

/** Of the calls that give null if an operand is null. */
function applied(name: string, [first, ...others]: Known[]): Result {
  if (first === undefined) return undefined;
  if (name === "NOT") return !numberOf(first);
  if (name === "=" || name === "IN") return others.some((other) => areEqual(first, other));
  if (name === "<>") return !areEqual(first, others[0]!);
  if (/^::(INT|SMALLINT|SIGNED|UNSIGNED)/.test(name))
    return typeof first === "boolean" ? Number(first) : undefined;
  if (typeof first !== "string" || others.length > 0) {
    // The order of text is the collation's.
    const isOfNumbers = [first, ...others].some((each) => typeof each !== "string") || "+-".includes(name);
    return isOfNumbers && others.length === 1
      ? ORDERINGS[name]?.(numberOf(first), numberOf(others[0]!))
      : undefined;
  }
  return TEXT_FUNCTIONS[name]?.(first);
}

function isTrue(result: Result): boolean {
  return typeof result !== "symbol" && Boolean(numberOf(result ?? false));
}

/** An expression's value in a row, by SQL's logic of three values. */
export function evaluate(expression: Expression, cellOf: (name: string) => Result): Result {
  if (expression.kind === "value") return expression.text;
  if (expression.kind === "column") return cellOf(expression.name);
  const { name, operands } = expression;
  const isMatch = patternOf(expression) !== undefined;
  const results = operands.slice(0, isMatch ? 1 : undefined).map((operand) => evaluate(operand, cellOf));
  if (results.includes(undefined)) return undefined;
  const present = results.filter((result) => result !== null);
  if (name === "NULL") return null;
  if (name === "IS NULL") return present.length === 0;
  if (name === "NUM_NONNULLS") return present.length;
  if (name === "NUM_NULLS") return results.length - present.length;
  if (name === "COALESCE") return present[0] ?? null;
  if (results.includes(PRESENT)) return undefined;
  if (name === "IS TRUE") return isTrue(results[0]);
  if (name === "IF") return results[isTrue(results[0]) ? 1 : 2];
  if (name === "AND" && !present.every(isTrue)) return false;
  if (name === "OR" && present.some(isTrue)) return true;
  if (present.length < results.length) return null;
  if (name === "AND" || name === "OR") return name === "AND";
  return isMatch ? matches(expression, String(results[0])) : applied(name, results as Known[]);
}
