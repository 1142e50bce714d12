import { LakeproofError } from "../schema/error.ts";
import { orderOf } from "../schema/layout.ts";
import { parseLiteral } from "../schema/literal.ts";
import { type Decimal, parseDecimal } from "../schema/literal-number.ts";
import { type IntegralType, isIntegral, rangeOf } from "../schema/literal-primitive.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type DataType, isNested } from "../schema/types.ts";
import { ANY_OUTCOME, EQUAL, type Filter, GREATER, LESS } from "./filter.ts";

/** More than any stored integer has. */
const MOST_DIGITS = 1000;

/** `qty < 1.5` and `qty < 1e30` are exact questions about integers, which a nearby value of the type can ask. */
function againstNumber(
  type: IntegralType,
  { digits, exponent }: Decimal,
  outcomes: number,
): { outcomes: number; value: bigint } {
  const shift = exponent + (type.kind === "decimal" ? type.scale : 0);
  const power = 10n ** BigInt(Math.min(Math.abs(shift), MOST_DIGITS));
  const isWhole = shift >= 0 || digits % power === 0n;
  const floor = shift >= 0 ? digits * power : digits / power - BigInt(!isWhole && digits < 0n);
  const { min, max } = rangeOf(type);
  if (floor < min) return { outcomes: outcomes & GREATER ? ANY_OUTCOME : 0, value: min };
  if (isWhole && floor <= max) return { outcomes, value: floor };
  return {
    outcomes: (outcomes & GREATER) | (outcomes & LESS ? LESS | EQUAL : 0),
    value: floor < max ? floor : max,
  };
}

/** Compares a column with a value that is written as a spec's literals are. */
export function comparison(path: string[], type: DataType, outcomes: number, text: string): Filter {
  if (isNested(type) || orderOf(type) === undefined) {
    throw new LakeproofError(
      `${path.join(".")} is ${typeName(type)}, which cannot be compared. Use IS NULL or IS NOT NULL.`,
    );
  }
  const number = (type.kind === "int" || type.kind === "decimal") && parseDecimal(text);
  if (number && isIntegral(type)) return { kind: "compare", path, ...againstNumber(type, number, outcomes) };
  return {
    kind: "compare",
    path,
    outcomes,
    value: parseLiteral(type.kind === "json" ? { kind: "string" } : type, text),
  };
}
