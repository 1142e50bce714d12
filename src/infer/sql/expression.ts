/** An expression of a constraint or a generated column. Operators are calls too, named as SQL writes them. */
export type Expression =
  | { kind: "column"; name: string }
  /** Without its quotes. `true` and `false` are in small letters. */
  | { kind: "value"; text: string }
  | { kind: "call"; name: string; operands: Expression[] };

export type Call = Extract<Expression, { kind: "call" }>;

/** Stands for syntax that was not understood. */
export const UNKNOWN = call("?");

export function call(name: string, ...operands: Expression[]): Call {
  return { kind: "call", name, operands };
}

export function value(text: string): Expression {
  return { kind: "value", text };
}

export function named(name: string): Expression {
  return { kind: "column", name };
}

export function isCall<Name extends string>(
  expression: Expression | undefined,
  ...names: Name[]
): expression is Call & { name: Name } {
  return expression?.kind === "call" && names.includes(expression.name as Name);
}

/** Every part, the whole first. */
export function partsOf(expression: Expression): Expression[] {
  return expression.kind === "call" ? [expression, ...expression.operands.flatMap(partsOf)] : [expression];
}

export function namesIn(expression: Expression): string[] {
  return partsOf(expression).flatMap((part) => (part.kind === "column" ? [part.name] : []));
}

export function renamed(expression: Expression, rename: (name: string) => string): Expression {
  if (expression.kind === "column") return named(rename(expression.name));
  if (expression.kind === "value") return expression;
  return { ...expression, operands: expression.operands.map((operand) => renamed(operand, rename)) };
}

/** The operands of a chain of one operator, however it is bracketed. */
export function chained(expression: Expression, operator: string): Expression[] {
  if (!isCall(expression, operator)) return [expression];
  return expression.operands.flatMap((operand) => chained(operand, operator));
}

export function isSame(first: Expression, second: Expression): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}
