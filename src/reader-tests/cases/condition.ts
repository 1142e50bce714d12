import { quoteName, quoteValue } from "../../base/quote.ts";
import { formatLiteral } from "../../schema/literal-format.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { type Field, isExactNumber, type Literal } from "../../schema/types.ts";

// The oracle for filters. It shares nothing with src/filter, which is one of the readers under test.

export const COMPARISONS = ["=", "!=", "<", "<=", ">", ">="] as const;
type Comparison = (typeof COMPARISONS)[number];

export interface Test {
  op: Comparison | "in" | "starts with" | "is null" | "is not null";
  /** Places among the row's columns, and then among the fields of structs. */
  path: number[];
  values: Literal[];
}

export type Condition = Test | { op: "and" | "or" | "not"; operands: Condition[] };

export const VALUE_COLUMN = 0;
export const ID_COLUMN = 1;

const HOLDS: Record<Comparison, (order: number) => boolean> = {
  "=": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** Text and bytes compare as unsigned bytes. NaN equals itself and exceeds all else, and -0 equals 0. */
export function compareLiterals(first: Literal, second: Literal): number {
  if (typeof first === "string" || first instanceof Uint8Array)
    return Buffer.compare(Buffer.from(first as string), Buffer.from(second as string));
  if (Number.isNaN(first) || Number.isNaN(second))
    return Number(Number.isNaN(first)) - Number(Number.isNaN(second));
  return Number(first! > second!) - Number(first! < second!);
}

export function testsOf(condition: Condition): Test[] {
  return "operands" in condition ? condition.operands.flatMap(testsOf) : [condition];
}

export function mapTests(condition: Condition, change: (test: Test) => Test): Condition {
  if (!("operands" in condition)) return change(condition);
  return { ...condition, operands: condition.operands.map((operand) => mapTests(operand, change)) };
}

export function cellAt(row: Literal, path: number[]): Literal {
  return path.reduce((value, place) => (value as Literal[] | null)?.[place] ?? null, row);
}

/** The fields along a path. */
export function fieldsAt(fields: Field[], [place, ...rest]: number[]): Field[] {
  const field = fields[place!]!;
  return rest.length === 0 ? [field] : [field, ...fieldsAt(childrenOf(field.type), rest)];
}

export function hasPath(fields: Field[], [place, ...rest]: number[]): boolean {
  const field = fields[place!];
  return field !== undefined && (rest.length === 0 || hasPath(childrenOf(field.type), rest));
}

/** SQL's logic, in which `undefined` is unknown. */
export function evaluate(condition: Condition, row: Literal[]): boolean | undefined {
  if ("operands" in condition) {
    const outcomes = condition.operands.map((operand) => evaluate(operand, row));
    const decisive = condition.op === "or";
    if (condition.op !== "not" && outcomes.includes(decisive)) return decisive;
    if (outcomes.includes(undefined)) return undefined;
    return condition.op === "not" ? !outcomes[0] : !decisive;
  }
  const { op, path, values } = condition;
  const cell = cellAt(row, path);
  if (op === "is null" || op === "is not null") return (cell === null) === (op === "is null");
  if (cell === null) return undefined;
  if (op === "starts with") return (cell as string).startsWith(values[0] as string);
  return values.some((value) => HOLDS[op === "in" ? "=" : op](compareLiterals(cell, value)));
}

/** Whether engines disagree on this row by design: on comparing null, on NaN, or on the sign of zero. */
export function isDisputed(condition: Condition, row: Literal[]): boolean {
  return testsOf(condition).some(({ path, values }) => {
    const cell = cellAt(row, path);
    const isOpen = (value: Literal) =>
      cell === null || Number.isNaN(cell) || Number.isNaN(value) || (cell === 0 && value === 0);
    return values.some(isOpen);
  });
}

function nameText({ name }: Field): string {
  return /^(?!not$)[a-z_][a-z\d_]*$/.test(name) ? name : quoteName(name);
}

/** As `--where` writes it, which only lacks `STARTS WITH`. */
export function whereOf(condition: Condition, fields: Field[]): string {
  const op = condition.op.toUpperCase();
  if ("operands" in condition) {
    const operands = condition.operands.map((operand) => `(${whereOf(operand, fields)})`);
    return op === "NOT" ? `NOT ${operands[0]}` : operands.join(` ${op} `);
  }
  const path = fieldsAt(fields, condition.path);
  const { type } = path.at(-1)!;
  const isBare = isExactNumber(type) || type.kind === "float" || type.kind === "boolean";
  const values = condition.values
    .map((value) => formatLiteral(type, value))
    .map((text) => (isBare ? text : quoteValue(text)))
    .join(", ");
  return `${path.map(nameText).join(".")} ${op} ${op === "IN" ? `(${values})` : values}`.trimEnd();
}
