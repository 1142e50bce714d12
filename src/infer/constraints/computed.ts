import { unlessRefused } from "../../schema/obstacles.ts";
import { isExactNumber } from "../../schema/types.ts";
import { boundsOf } from "../../spec/facts.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { DRAFT_ROWS, type DraftField } from "../draft.ts";
import { guessNumber } from "../lifelike/names.ts";
import { chained, type Expression, isCall, namesIn } from "../sql/expression.ts";
import { loadColumns } from "../sql/load-column.ts";
import type { FindColumn } from "./comparisons.ts";
import { type Condition, narrowed, writtenAs } from "./conditions.ts";

// Generated columns, and checks such as `total = price * quantity`.

/** The largest values that inputs are given, in turn, until the result fits. */
const INPUT_LIMITS = [10_000, 1000, 100, 10, 1];

/** `divides` says whether the database drops the remainder when it divides integers, as a formula does. */
function formulaOf(expression: Expression, find: FindColumn, divides: boolean): string | undefined {
  if (expression.kind === "value")
    return /^-?\d+(\.\d+)?$/.test(expression.text) ? expression.text : undefined;
  if (expression.kind === "column") return `{${find(expression.name)!.name}}`;
  if (!isCall(expression, "+", "-", "*", "%", "/")) return undefined;
  const areIntegers = namesIn(expression).every((name) => find(name)!.type.kind === "int");
  if (expression.name === "/" && !(divides && areIntegers)) return undefined;
  const sides = expression.operands.map((operand) => {
    const text = formulaOf(operand, find, divides);
    return text && operand.kind === "call" ? `(${text})` : text;
  });
  return sides.includes(undefined) ? undefined : sides.join(` ${expression.name} `);
}

function templateOf(expression: Expression, find: FindColumn): string | undefined {
  const parts = chained(expression, "||").map((part) => {
    if (part.kind === "value") return part.text.replace(/[{}]/g, "$&$&");
    const input = part.kind === "column" ? find(part.name)! : undefined;
    return input && ["string", "enum", "int"].includes(input.type.kind) ? `{${input.name}}` : undefined;
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

/** The range that a name such as `qty` suggests, where the limit and the column's own keys leave room for it. */
function guessedBounds({ name, type, values = {} }: DraftField, limit: number): Condition[] | undefined {
  const { min, max } = guessNumber(name);
  const isOpen = values.max === undefined && !values.set && Number(values.min ?? 0) < max;
  if (!isExactNumber(type) || !isOpen || min < 0 || max > limit) return undefined;
  return [
    { test: ">=", value: `${min}` },
    { test: "<=", value: `${max}` },
  ];
}

/** An input with values of its own, up to the limit where it has a range or a length. */
function limited(input: DraftField, limit: number, isRequired: boolean): DraftField {
  const { type, values = {} } = input;
  const isFree = !(values.references || values.sequence || values.unique || values.offset || values.formula);
  const bounds: Condition[] = isExactNumber(type)
    ? [
        { test: ">=", value: "0" },
        { test: "<=", value: `${limit}` },
      ]
    : [{ test: "<=", value: `${limit}`, isOfLength: true }];
  const result = (isFree && narrowed(input, guessedBounds(input, limit) ?? bounds)) || input;
  return isRequired && input.nullable ? { ...result, values: { ...result.values, nullRatio: 0 } } : result;
}

/** A foreign key is tried as the range that it mostly has. */
function standingAlone(column: DraftField): DraftField {
  const { references, numberWithin } = column.values ?? {};
  if (!references && !numberWithin) return column;
  return {
    ...column,
    nullable: false,
    values: isExactNumber(column.type) ? { min: 1, max: DRAFT_ROWS } : undefined,
  };
}

/** Whether the values that the column gets stay within what its own keys allowed. */
function fits(stated: DraftField, table: DraftField[], index: number): boolean {
  const { type, values = {} } = stated;
  const loaded = unlessRefused(
    () => loadColumns(table.map(standingAlone))[index],
    () => undefined,
  );
  if (!loaded) return false;
  if (loaded.values.kind === "template") {
    const mostOf = (keys?: ColumnSpec) => (typeof keys?.length === "object" ? keys.length.max : keys?.length);
    const lengths = loaded.values.parts.map((part) =>
      typeof part === "string"
        ? part.length
        : Number(mostOf(table.find(({ name }) => name === part.field.name)!.values) ?? 50),
    );
    return lengths.reduce((sum, length) => sum + length) <= Number(mostOf(values) ?? Infinity);
  }
  if (!isExactNumber(type)) return false;
  const { min, max } = boundsOf(loaded.values, BigInt(DRAFT_ROWS));
  return (
    Number(writtenAs(type, min)) >= Number(values.min ?? -Infinity) &&
    Number(writtenAs(type, max)) <= Number(values.max ?? Infinity)
  );
}

/** Makes a column from others, whose ranges are narrowed to fit. Gives whether a spec can state that. */
export function compute(
  table: DraftField[],
  column: DraftField,
  expression: Expression,
  find: FindColumn,
  divides: boolean,
): boolean {
  const inputs = namesIn(expression).map(find);
  const { min: _min, max: _max, length: _length, nullRatio, ...others } = column.values ?? {};
  const hasOtherKeys = Object.values(others).some((key) => key !== undefined);
  if (hasOtherKeys || inputs.includes(undefined) || inputs.includes(column)) return false;
  const formula = isExactNumber(column.type) ? formulaOf(expression, find, divides) : undefined;
  const template = column.type.kind === "string" ? templateOf(expression, find) : undefined;
  if (!formula && !template) return false;
  for (const limit of template ? [50, ...INPUT_LIMITS.slice(-2)] : INPUT_LIMITS) {
    const tried = table.map((each) => {
      if (each === column) return { ...each, values: { formula, template } };
      return inputs.includes(each) ? limited(each, limit, !column.nullable || nullRatio === 0) : each;
    });
    if (!fits(column, tried, table.indexOf(column))) continue;
    for (const [index, each] of table.entries()) each.values = tried[index]!.values;
    for (const input of inputs) input!.isConstrained = true;
    return true;
  }
  return false;
}
