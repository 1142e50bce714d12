import { parseType } from "../../schema/type-syntax.ts";
import { isNumber, type TimeUnit } from "../../schema/types.ts";
import type { DraftField } from "../draft.ts";
import { DIALECT_TITLES, type Dialect } from "./dialects.ts";
import type { SqlType } from "./script.ts";
import type { TypeName } from "./type-names.ts";

export type Leaf = Pick<DraftField, "type" | "values" | "notes" | "unfollowed">;

/** Columns declared as long as the database allows would make rows of megabytes. */
export const MOST_LENGTH = 1000;
const FLOAT_SIGNIFICAND_BITS = 24;
/** The decimal digits that a float holds for certain. */
const FLOAT_DIGITS = { 16: 3, 32: 6, 64: 15 };
const UNIT_DIGITS: [TimeUnit, number][] = [
  ["ms", 3],
  ["us", 6],
  ["ns", 9],
];
const FAMILY = /^(?<family>[A-Z]+)(?:\((?<defaults>.*)\))?$/;
/** The families whose default sizes differ most among dialects. */
const DIALECT_FAMILY = /^(FLOAT|DECIMAL|TIME)/;

function decimalOf([precision, scale = 0]: number[]): Leaf {
  if (precision !== undefined) return { type: { kind: "decimal", precision, scale } };
  return { type: parseType("decimal(38,9)"), notes: ["It takes any digits there, so these are assumed."] };
}

function lengthOf(kind: "string" | "binary", isExact: boolean, size: number | undefined): Leaf {
  const type = parseType(kind);
  if (size === undefined || size === Infinity) return { type };
  if (size <= MOST_LENGTH) return { type, values: { length: isExact ? size : { max: size } } };
  return {
    type,
    values: { length: { max: MOST_LENGTH } },
    notes: [`It holds up to ${size} ${kind === "string" ? "characters" : "bytes"}.`],
  };
}

function clockOf(kind: string, digits: number): Leaf {
  const [unit, unitDigits] = UNIT_DIGITS.find(([, most]) => digits <= most) ?? UNIT_DIGITS.at(-1)!;
  const type = parseType(`${kind}(${unit})`);
  if (digits >= unitDigits) return { type };
  return { type, values: { multipleOf: digits === 0 ? "1s" : `${10 ** (unitDigits - digits)}${unit}` } };
}

function familyOf(family: string, stated: number[], defaults: number[]): Leaf {
  const sizes = stated.length > 0 ? stated : defaults;
  const [size] = sizes;
  switch (family) {
    case "FLOAT":
      // Two sizes are MySQL's decimal digits, not bits.
      return { type: parseType(sizes.length > 1 || size! <= FLOAT_SIGNIFICAND_BITS ? "float" : "double") };
    case "DECIMAL":
      return decimalOf(sizes);
    case "SCALED":
      return decimalOf([...defaults, ...stated]);
    case "VARCHAR":
    case "CHAR":
      return lengthOf("string", family === "CHAR", size);
    case "VARBINARY":
      return lengthOf("binary", false, size);
    case "BINARY":
      return { type: { kind: "fixed", length: size! } };
    case "BITS":
      if (size === 1) return { type: parseType("boolean") };
      return { type: parseType("uint64"), values: { max: `${2n ** BigInt(Math.min(size!, 64)) - 1n}` } };
    case "VECTOR": {
      const element = { name: "element", type: parseType("float"), nullable: false };
      return { type: { kind: "list", element }, values: size === undefined ? undefined : { length: size } };
    }
    default:
      return clockOf(family, size!);
  }
}

/** MySQL's FLOAT(M,D) and DOUBLE(M,D) refuse values of more digits. */
function withDigits(leaf: Leaf, [digits, decimals]: number[]): Leaf {
  if (leaf.type.kind !== "float" || decimals === undefined) return leaf;
  const most = FLOAT_DIGITS[leaf.type.bits];
  const max = Math.max(10 ** Math.min(digits! - decimals, most) - 1, 0.9);
  return { ...leaf, values: { min: -max, max, decimals: Math.min(decimals, most) } };
}

function withoutSign(leaf: Leaf): Leaf {
  const { type, values } = leaf;
  if (!isNumber(type)) return leaf;
  if (type.kind !== "int") return { ...leaf, values: { ...values, min: 0 } };
  const { min, max } = values ?? {};
  const range = typeof min === "number" && min < 0 ? { max: Number(max) - min } : values;
  return { ...leaf, type: { ...type, signed: false }, values: range };
}

export function leafOf({ meaning, values, isStandIn }: TypeName, type: SqlType, dialect: Dialect): Leaf {
  const { family, defaults } = FAMILY.exec(meaning)?.groups ?? {};
  const title = type.name.toUpperCase();
  const leaf: Leaf = family
    ? familyOf(family, type.sizes, defaults?.split(",").map(Number) ?? [])
    : { type: parseType(meaning) };
  if (values) leaf.values = { ...leaf.values, ...values };
  if (isStandIn && !(family === "DECIMAL" && type.sizes.length > 0)) {
    leaf.unfollowed = [`In place of ${title}, which no spec generates.`];
  } else if (type.sizes.length === 0 && DIALECT_FAMILY.test(meaning)) {
    leaf.notes = [`${title} as in ${DIALECT_TITLES[dialect]}.`, ...(leaf.notes ?? [])];
  }
  const sized = withDigits(leaf, type.sizes);
  // SQLite takes the word, but its integers are always signed.
  return type.isUnsigned && dialect !== "sqlite" ? withoutSign(sized) : sized;
}
