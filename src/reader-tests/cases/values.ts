import { isDeepStrictEqual } from "node:util";
import { widthOf } from "../../schema/layout.ts";
import { parseLiteral } from "../../schema/literal.ts";
import { parseIntegral, rangeOf } from "../../schema/literal-primitive.ts";
import { childrenOf } from "../../schema/traverse.ts";
import {
  type DataType,
  type Field,
  type IntegralType,
  isIntegral,
  isNested,
  type Literal,
  type NestedType,
  type PrimitiveType,
  TICKS_PER_SECOND,
} from "../../schema/types.ts";
import { type Cases, floatCases, integralCases } from "../../spec/edges/numbers.ts";
import { binaryCases, bsonCases, geometryCases, jsonCases, textCases } from "../../spec/edges/texts.ts";
import { distinctLiterals } from "../../spec/values/listed.ts";
import type { Random } from "./random.ts";

/** Writers cut the bounds in their statistics at 64 bytes or fewer. */
const PAST_CUT = 70;

function coreIntegers(type: IntegralType): bigint[] {
  const { min, max } = rangeOf(type);
  if (type.kind === "date")
    return ["2024-02-29", "1970-01-01", "1969-12-31", "1582-10-04", "9999-12-31"].map((day) =>
      parseIntegral(type, day),
    );
  if (type.kind === "timestamp") {
    const second = TICKS_PER_SECOND[type.unit];
    const at = (text: string) => parseIntegral(type, text);
    const fraction = (second * 123_456_789n) / 10n ** 9n;
    const ordinary = at("2024-02-29T12:34:56");
    return [ordinary, 0n, -1n, at("1969-12-31T23:30"), ordinary + fraction, at("1900-01-01") + fraction];
  }
  if (type.kind === "time") return [parseIntegral(type, "12:34:56"), 0n, 1n, max];
  return [1n, 0n, min < 0n ? -1n : max / 2n + 1n, max > 128n ? 128n : 5n, min, max];
}

function coreLeaves(type: PrimitiveType): Literal[] {
  if (isIntegral(type)) return coreIntegers(type);
  const bytes = (length: number, first: number, rest = first) =>
    Uint8Array.from({ length }, (_, index) => (index === 0 ? first : rest));
  switch (type.kind) {
    case "null":
      return [null];
    case "boolean":
      return [true, false];
    case "float":
      return [1, Number.NaN, 0, -0, -1.5, Infinity];
    case "string":
    case "enum":
      return [
        "a",
        "",
        "\u00E9\u20ACx",
        "\uFFFF",
        "\u{1F600}\u{1F600}\u{1F600}",
        `${"z".repeat(PAST_CUT)}\u20AC`,
      ];
    case "binary":
      return [
        bytes(1, 0x61),
        bytes(0, 0),
        bytes(3, 0),
        bytes(3, 0x7f),
        bytes(1, 0x80),
        bytes(PAST_CUT, 0xff),
      ];
    case "fixed":
    case "uuid": {
      const width = widthOf(type)!;
      return [
        bytes(width, 0x61),
        bytes(width, 0),
        bytes(width, 0x7f, 0xff),
        bytes(width, 0x80, 0),
        bytes(width, 0xff),
      ];
    }
    case "variant":
      return ["1", '"a"', '{"a":[1,null],"b":{}}', "[]", "true"].map((text) => parseLiteral(type, text));
    default:
      return Object.values(edgeCasesOf(type)).flat().slice(0, 4);
  }
}

function edgeCasesOf(type: PrimitiveType): Cases {
  if (isIntegral(type)) return integralCases(type, {});
  switch (type.kind) {
    case "float": {
      // Few readers promise to keep the payload of a NaN.
      const { negativeNan, nanPayload, ...numbers } = floatCases(type.bits, {});
      return numbers;
    }
    case "string":
      return textCases({ max: 1000 });
    case "binary":
      return binaryCases({});
    case "json":
      return { plain: ['{"a":1}'], ...jsonCases() };
    case "bson":
      return bsonCases();
    case "geometry":
    case "geography":
      return { antimeridian: geometryCases().antimeridian! };
    default:
      return {};
  }
}

/** A plain value first, then empty ones, ones with nulls inside, and longer ones. */
function nestedValues(type: NestedType, valuesOf: (type: DataType) => Literal[]): Literal[] {
  const children = childrenOf(type);
  const inner = children.map((field) => valuesOf(field.type));
  const members = (index: number) => inner.map((values) => values[index % values.length]!);
  const nulled = (index: number) =>
    members(index).map((value, at) => (children[at]!.nullable ? null : value));
  const all = Array.from({ length: Math.max(...inner.map(({ length }) => length)) }, (_, at) => members(at));
  if (type.kind === "struct") return [all[0]!, nulled(0), ...all.slice(1)];
  const entries = type.kind === "map" ? all.slice(0, inner[0]!.length) : all;
  const lists = [[all[0]!], [], [nulled(0)], entries, [nulled(0), ...entries.slice(1, 3)], entries.slice(-2)];
  return type.kind === "map" ? lists : lists.map((list) => list.map(([element]) => element!));
}

/** Engines differ on whether these two are the same key. */
function isSoundKey(value: Literal): boolean {
  return !Number.isNaN(value) && !Object.is(value, -0);
}

function valuesBy(leaves: (type: PrimitiveType) => Literal[], type: DataType): Literal[] {
  // Unlike a map's keys, 0 and -0 are two values here.
  if (!isNested(type))
    return leaves(type).filter(
      (value, at, all) => all.findIndex((each) => isDeepStrictEqual(each, value)) === at,
    );
  const keyType = type.kind === "map" ? type.key.type : undefined;
  const inner = (child: DataType) =>
    valuesBy(leaves, child).filter((value) => child !== keyType || isSoundKey(value));
  return nestedValues(type, inner);
}

/** The few values that are tried in all pairs. The first is the plainest. Only the type `null` has null among them. */
export function coreValues(type: DataType): Literal[] {
  return valuesBy(coreLeaves, type).slice(0, 6);
}

/** Further values at which readers tend to break. */
export function edgeValues(type: DataType): Literal[] {
  return valuesBy((leaf) => [...coreLeaves(leaf), ...Object.values(edgeCasesOf(leaf)).flat()], type);
}

/** A value that no reader should mind. Integers have about `bits` bits, so that packed widths vary. */
export function randomValue(random: Random, type: DataType, bits: number): Literal {
  const inner = (field: Field) =>
    field.nullable && random.oneIn(6) ? null : randomValue(random, field.type, bits);
  const entries = <Entry>(make: () => Entry) => Array.from({ length: random.below(5) }, make);
  if (isIntegral(type)) {
    const { min, max } = rangeOf(type);
    if (type.kind === "date") return random.bits(Math.min(bits, 15));
    if (type.kind === "timestamp") return random.bits(bits) % (TICKS_PER_SECOND[type.unit] << 31n);
    const size = random.bits(bits) % (max + 1n);
    return min < 0n && random.oneIn(3) ? -size : size;
  }
  switch (type.kind) {
    case "list":
      return entries(() => inner(type.element));
    case "map":
      return distinctLiterals(entries(() => inner(type.key))).map((key) => [key, inner(type.value)]);
    case "struct":
      return type.fields.map(inner);
    case "float":
      // Every width of float holds these.
      return (random.below(2 ** Math.min(bits, 11)) - 100) / 4;
    case "string":
      return `${random.pick(["", "key-", "key-\u00E9-"])}${random.bits(bits).toString(36)}`;
    case "binary":
    case "fixed":
    case "uuid":
      return Uint8Array.from(random.bytes(widthOf(type) ?? random.below(Math.ceil(bits / 4) + 1)));
    default:
      return random.pick(coreLeaves(type));
  }
}
