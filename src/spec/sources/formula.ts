import { badSpec } from "../../base/error.ts";
import { formatLiteral } from "../../schema/literal-format.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, type IntegralType, isExactNumber } from "../../schema/types.ts";
import type { Bounds, Column } from "../dataset.ts";
import { boundsOf } from "../facts.ts";
import { filledText } from "../key-kinds.ts";
import type { Operator, Term } from "../values/derived.ts";
import { spanning } from "../values/kind.ts";
import { readInput } from "./derived.ts";
import type { SourceDefinition } from "./source.ts";

const FORMULA_KEYS = {
  formula: filledText('Arithmetic on other columns, such as "{quantity} * {price} - 0.5".'),
};
const TOKEN = /\{[^{}]+\}|\d+(?:\.\d+)?|\w+|\S/g;
const MOST_TOKENS = 200;
/** The loosest first. */
const PRECEDENCE = [
  ["+", "-"],
  ["*", "/", "%"],
];
const INT64_LIMIT = 2n ** 63n;

/** A term, whose stored integers stay within the bounds and have `scale` digits after the point. */
interface Operand extends Bounds<bigint> {
  term: Term;
  scale: number;
}

function scaleOf(type: DataType): number {
  return type.kind === "decimal" ? type.scale : 0;
}

function checked(operand: Operand): Operand {
  if (operand.min > -INT64_LIMIT && operand.max < INT64_LIMIT) return operand;
  throw badSpec('A step of the formula could pass 64 bits. Narrow its columns with "min" and "max".');
}

function constant(value: bigint, scale = 0): Operand {
  return checked({ term: value, min: value, max: value, scale });
}

function boundsOfResult(operator: Operator, left: Operand, right: Operand): Bounds<bigint> {
  const atCorners = (apply: (first: bigint, second: bigint) => bigint) =>
    spanning([left.min, left.max].flatMap((first) => [apply(first, right.min), apply(first, right.max)]));
  if (operator === "+") return atCorners((first, second) => first + second);
  if (operator === "-") return atCorners((first, second) => first - second);
  if (operator === "*") return atCorners((first, second) => first * second);
  if (operator === "round")
    return atCorners((first, second) => (first + (first < 0n ? -second : second) / 2n) / second);
  if (right.min <= 0n && right.max >= 0n) throw badSpec('The divisor could be 0. Give it a "min" above 0.');
  if (operator === "/") return atCorners((first, second) => first / second);
  const most = (right.min > 0n ? right.max : -right.min) - 1n;
  return { min: left.min < 0n ? -most : 0n, max: left.max > 0n ? most : 0n };
}

function applied(operator: Operator, left: Operand, right: Operand, scale: number): Operand {
  const term = { operator, left: left.term, right: right.term };
  return checked({ term, scale, ...boundsOfResult(operator, left, right) });
}

function rescaled(operand: Operand, scale: number): Operand {
  if (scale === operand.scale) return operand;
  const factor = constant(10n ** BigInt(Math.abs(scale - operand.scale)));
  return applied(scale > operand.scale ? "*" : "round", operand, factor, scale);
}

function combined(operator: Operator, left: Operand, right: Operand): Operand {
  if (operator === "*") return applied(operator, left, right, left.scale + right.scale);
  const scale = Math.max(left.scale, right.scale);
  if (operator === "/" && scale > 0)
    throw badSpec('"/" divides whole numbers only. For a decimal, multiply by a fraction such as 0.25.');
  return applied(operator, rescaled(left, scale), rescaled(right, scale), scale);
}

function parseFormula(tokens: string[], operandNamed: (name: string) => Operand): Operand {
  const rest = [...tokens];
  function unexpected(token: string | undefined, wanted: string): Error {
    return badSpec(
      `The formula ${token === undefined ? "ends" : `has "${token}"`} where ${wanted} is needed.`,
    );
  }
  function readOperand(): Operand {
    const token = rest.shift();
    if (token === "-") return combined("-", constant(0n), readOperand());
    if (token === "(") return readUpTo(")");
    if (token && /^\{.+\}$/s.test(token)) return operandNamed(token.slice(1, -1));
    if (!token || !/^\d+(\.\d+)?$/.test(token)) throw unexpected(token, "a number or a {column} in braces");
    return constant(BigInt(token.replace(".", "")), token.split(".")[1]?.length);
  }
  function readLevel(level: number): Operand {
    if (level === PRECEDENCE.length) return readOperand();
    let result = readLevel(level + 1);
    while (PRECEDENCE[level]!.includes(rest[0]!))
      result = combined(rest.shift() as Operator, result, readLevel(level + 1));
    return result;
  }
  function readUpTo(closer?: string): Operand {
    const result = readLevel(0);
    const token = rest.shift();
    if (token !== closer) throw unexpected(token, `one of + - * / %${closer ? ' or ")"' : ""}`);
    return result;
  }
  return readUpTo();
}

export const formula: SourceDefinition<typeof FORMULA_KEYS> = {
  keys: FORMULA_KEYS,
  askedBy: "formula",
  suits: isExactNumber,
  followsPosition: true,
  isDerived: true,
  read(keys, context) {
    const type = context.field.type as IntegralType;
    const place = context.place.at("formula");
    const tokens: string[] = keys.formula!.match(TOKEN) ?? [];
    if (tokens.length > MOST_TOKENS)
      return place.report(`The formula has over ${MOST_TOKENS} parts. Split it.`);
    const names = [...new Set(tokens.filter((token) => /^\{.+\}$/s.test(token)))].map((each) =>
      each.slice(1, -1),
    );
    const found = names.map((name) => readInput(name, place, context));
    if (found.includes(undefined)) return undefined;
    const inputs = found as Column[];

    function operandNamed(name: string): Operand {
      const input = names.indexOf(name);
      const { field, values } = inputs[input]!;
      if (!isExactNumber(field.type))
        throw badSpec(`"${name}" is ${typeName(field.type)}. A formula takes integers and decimals.`);
      return checked({
        term: { input },
        scale: scaleOf(field.type),
        ...boundsOf(values, context.positionCount),
      });
    }

    const result = place.attempt(() => rescaled(parseFormula(tokens, operandNamed), scaleOf(type)));
    if (!result) return undefined;
    const { term, min, max } = result;
    const range = rangeOf(type);
    if (min >= range.min && max <= range.max) return { kind: "formula", term, inputs, min, max };
    return place.report(
      `The result could pass ${formatLiteral(type, max > range.max ? range.max : range.min)}, the end of ${typeName(type)}. Narrow its columns with "min" and "max", or use a wider type.`,
    );
  },
};
