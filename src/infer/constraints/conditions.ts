import { formatLiteral } from "../../schema/literal-format.ts";
import { parseFloatLiteral, parseIntegral, parseScaled, rangeOf } from "../../schema/literal-primitive.ts";
import { unlessRefused } from "../../schema/obstacles.ts";
import {
  type DataType,
  INT32,
  type IntegralType,
  isExactNumber,
  isIntegral,
  isNumber,
  isText,
} from "../../schema/types.ts";
import { defaultRange } from "../../spec/sources/range.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import type { DraftField } from "../draft.ts";
import { loadColumn } from "../sql/load-column.ts";
import { passingText, type TextTest } from "./text.ts";

export type Ordering = "<" | "<=" | ">" | ">=";

/** What one column's values must meet. Values are without their quotes. */
export type Condition =
  | { test: Ordering; value: string; isOfLength?: boolean }
  | { test: "IN" | "NOT IN"; values: string[] }
  | { test: "MULTIPLE"; value: string }
  | { test: "NULL" | "NOT NULL" | "JSON" }
  | ({ test: "TEXT" } & TextTest);

type Bound = Extract<Condition, { test: Ordering }>;
type Choice = string | number | boolean;

/** How far inside a strict bound a float's range ends, as a share of the bound. */
const FLOAT_MARGIN = 1e-6;
/** Enough to tell on which side of a stored integer a bound lies. */
const FINE_DIGITS = 20;
const TRUE_TEXT = /^(true|t|1|y|yes|on)$/i;

/** As a number, where that keeps every digit. */
function written(text: string): string | number {
  return `${Number(text)}` === text ? Number(text) : text;
}

export function writtenAs(type: IntegralType, stored: bigint): string | number {
  return written(formatLiteral(type, stored));
}

/** SQL writes a zone as `+00`, and may give a date the time of midnight. */
function storedOf(type: IntegralType, text: string): bigint {
  const plain =
    type.kind === "date"
      ? text.replace(/[ T]00:00:00$/, "")
      : text.replace(/(:\d\d[\d.]*[-+]\d\d)$/, "$1:00");
  return parseIntegral(type, plain);
}

/** The nearest stored integer that meets a bound, which may have more digits than the type or lie outside it. */
function storedWithin(type: IntegralType, { test, value }: Bound): bigint {
  const inward = test.startsWith(">") ? 1n : -1n;
  const step = test.endsWith("=") ? 0n : inward;
  const fine = isExactNumber(type)
    ? parseScaled(value, FINE_DIGITS + ("scale" in type ? type.scale : 0))
    : undefined;
  if (fine === undefined) return storedOf(type, value) + step;
  const [whole, rest] = [fine / 10n ** BigInt(FINE_DIGITS), fine % 10n ** BigInt(FINE_DIGITS)];
  if (rest === 0n) return whole + step;
  return rest * inward > 0n ? whole + inward : whole;
}

function withBound(type: DataType, keys: ColumnSpec, bound: Bound): ColumnSpec | undefined {
  const [end, inward] = bound.test.startsWith(">") ? (["min", 1] as const) : (["max", -1] as const);
  const earlier = keys[end];
  if (isIntegral(type)) {
    const stored = storedWithin(type, bound);
    const limit = earlier === undefined ? rangeOf(type)[end] : parseIntegral(type, `${earlier}`);
    return Number(stored - limit) * inward < 0 ? keys : { ...keys, [end]: writtenAs(type, stored) };
  }
  if (type.kind !== "float" || !Number.isFinite(parseFloatLiteral(type, bound.value))) return undefined;
  const number = Number(bound.value);
  // A narrow float's nearest value may lie on the wrong side of the bound.
  const isExact = bound.test.endsWith("=") && (parseFloatLiteral(type, bound.value) - number) * inward >= 0;
  const inside = number + (isExact ? 0 : inward * FLOAT_MARGIN * Math.max(Math.abs(number), 1));
  return { ...keys, [end]: Math[end === "min" ? "max" : "min"](inside, Number(earlier ?? inside)) };
}

function withLength({ length = {}, ...others }: ColumnSpec, bound: Bound): ColumnSpec | undefined {
  const ends = withBound(INT32, typeof length === "object" ? length : { min: length, max: length }, bound);
  return ends && { ...others, length: ends as ColumnSpec["length"] };
}

function choiceOf(type: DataType, text: string): Choice {
  if (type.kind === "boolean") return TRUE_TEXT.test(text);
  return isNumber(type) ? written(text) : text;
}

function compare(type: DataType, first: Choice, second: Choice): number {
  if (isNumber(type)) return Number(first) - Number(second);
  if (isIntegral(type)) return Number(storedOf(type, `${first}`) - storedOf(type, `${second}`));
  return first === second ? 0 : NaN;
}

function meets(type: DataType, choice: Choice, condition: Condition): boolean {
  const isListed = (values: string[]) =>
    values.some((text) => compare(type, choice, choiceOf(type, text)) === 0);
  switch (condition.test) {
    case "IN":
    case "NOT IN":
      return isListed(condition.values) === (condition.test === "IN");
    case "TEXT":
      return condition.accepts(`${choice}`);
    case "MULTIPLE":
      return Number(choice) % Number(condition.value) === 0;
    case "NULL":
    case "NOT NULL":
    case "JSON":
      return true;
    default: {
      const { test, value, isOfLength } = condition;
      const order = isOfLength ? [...`${choice}`].length - Number(value) : compare(type, choice, value);
      return order === 0 ? test.endsWith("=") : test.startsWith(">") ? order > 0 : order < 0;
    }
  }
}

/** What the column's own keys say, which a choice must meet as well. */
function conditionsOfKeys({ min, max, length, set }: ColumnSpec): Condition[] {
  const lengths = typeof length === "object" ? length : { max: length };
  const bounds = [
    [">=", min],
    ["<=", max],
    [">=", lengths.min, true],
    ["<=", lengths.max, true],
  ] as const;
  return [
    ...bounds.flatMap(([test, end, isOfLength]) =>
      end === undefined ? [] : { test, value: `${end}`, isOfLength },
    ),
    ...(set ? [{ test: "IN" as const, values: set.map(String) }] : []),
  ];
}

function chosenValues({ type, values = {} }: DraftField, conditions: Condition[]): ColumnSpec | undefined {
  const listed = conditions.find((condition) => condition.test === "IN") as { values: string[] } | undefined;
  const texts = listed?.values ?? values.set?.map(String) ?? (type.kind === "boolean" && ["true", "false"]);
  if (!texts) return undefined;
  const all = [...conditionsOfKeys(values), ...conditions];
  const choices = [...new Set(texts)].map((text) => choiceOf(type, text));
  return { set: choices.filter((choice) => all.every((condition) => meets(type, choice, condition))) };
}

/** Moves the nearer end past a value: the lower one, unless the range ends below 0. */
function without(type: DataType, keys: ColumnSpec, value: string): ColumnSpec | undefined {
  if (!isIntegral(type) && type.kind !== "float") return undefined;
  if (/^(nan|[-+]?infinity)$/i.test(value)) return keys;
  const isInside = conditionsOfKeys(keys).every((condition) => meets(type, value, condition));
  if (!isInside) return keys;
  const isLast = keys.max === undefined ? false : compare(type, value, keys.max as Choice) === 0;
  return withBound(type, keys, { test: isLast ? "<" : ">", value });
}

/** A bound beyond the default period would leave no range. */
function withOtherEnd(type: DataType, keys: ColumnSpec): ColumnSpec {
  if (
    (type.kind !== "date" && type.kind !== "timestamp") ||
    (keys.min === undefined) === (keys.max === undefined)
  )
    return keys;
  const { min, max } = defaultRange(type);
  const end = parseIntegral(type, `${keys.min ?? keys.max}`);
  if (keys.min === undefined) return end > min ? keys : { ...keys, min: writtenAs(type, end - (max - min)) };
  return end < max ? keys : { ...keys, max: writtenAs(type, end + (max - min)) };
}

function rangeValues({ type, values = {} }: DraftField, conditions: Condition[]): ColumnSpec | undefined {
  const tests: TextTest[] = [];
  const excluded: string[] = [];
  let keys: ColumnSpec | undefined = values;
  for (const condition of conditions) {
    if (!keys) return undefined;
    if (condition.test === "TEXT") tests.push(condition);
    else if (condition.test === "NOT IN") excluded.push(...condition.values);
    else if (condition.test === "MULTIPLE")
      keys = keys.multipleOf ? undefined : { ...keys, multipleOf: written(condition.value) };
    else if ("value" in condition)
      keys = condition.isOfLength ? withLength(keys, condition) : withBound(type, keys, condition);
  }
  // A random UUID or document is never the one that is ruled out.
  if (!["uuid", "json"].includes(type.kind))
    for (const value of excluded) keys &&= without(type, keys, value);
  if (tests.length === 0) return keys && withOtherEnd(type, keys);
  return keys && !keys.pattern && !keys.ip && type.kind === "string" ? passingText(keys, tests) : undefined;
}

function withPresence(column: DraftField, conditions: Condition[]): DraftField | undefined {
  const has = (test: string): boolean => conditions.some((condition) => condition.test === test);
  if (has("NULL") && (has("NOT NULL") || !column.nullable)) return undefined;
  if (!column.nullable || !(has("NULL") || has("NOT NULL"))) return column;
  return { ...column, values: { ...column.values, nullRatio: Number(has("NULL")) } };
}

function narrow(stated: DraftField, conditions: Condition[]): DraftField | undefined {
  const ofValues = conditions.filter(({ test }) => !["NULL", "NOT NULL", "JSON"].includes(test));
  if (conditions.some(({ test }) => test === "JSON") && stated.type.kind !== "json") {
    const isFree = isText(stated.type) && !stated.values && ofValues.length === 0;
    return isFree ? withPresence({ ...stated, type: { kind: "json" } }, conditions) : undefined;
  }
  if (ofValues.length === 0) return withPresence(stated, conditions);
  const values = chosenValues(stated, ofValues) ?? rangeValues(stated, ofValues);
  if (!values) return undefined;
  loadColumn({ type: stated.type, values });
  return withPresence({ ...stated, values }, conditions);
}

/** The column under these conditions, if a spec can state that. */
export function narrowed(column: DraftField, conditions: Condition[]): DraftField | undefined {
  return unlessRefused(
    () => narrow(column, conditions),
    () => undefined,
  );
}
