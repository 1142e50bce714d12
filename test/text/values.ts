import fc from "fast-check";
import { roundToHalf } from "./expected.ts";

const UNITS = ["s", "ms", "us", "ns"];
const decimal = (precision, scale) => ({ kind: "decimal", precision, scale });

export const PRIMITIVE_TYPES = [
  ...["null", "boolean", "string", "enum", "json", "binary", "bson", "geometry", "geography"].map((kind) => ({
    kind,
  })),
  ...["uuid", "date", "interval"].map((kind) => ({ kind })),
  { kind: "fixed", length: 5 },
  ...[8, 16, 32, 64].flatMap((bits) => [true, false].map((signed) => ({ kind: "int", bits, signed }))),
  ...[16, 32, 64].map((bits) => ({ kind: "float", bits })),
  ...[1, 9, 10, 18, 19, 27, 38, 39, 76].flatMap((digits) => [decimal(digits, 0), decimal(digits, digits)]),
  ...[decimal(18, 2), decimal(29, 10), decimal(76, 38), decimal(5, -3), decimal(5, 30)],
  ...UNITS.flatMap((unit) => [
    { kind: "time", unit, utc: unit === "ms" },
    { kind: "timestamp", unit, utc: false },
    { kind: "timestamp", unit, utc: true },
    { kind: "duration", unit },
  ]),
];

export const AWKWARD_STRINGS = [
  ...["", " ", " a ", "null", "NULL", "NaN", "\\N", "a\0b", "a\0", "\u007f", "#a", "\ufeffa", "e\u0301é"],
  ...[
    '"',
    '""',
    'a"b',
    ",",
    "a,b",
    "\r",
    "\n",
    "a\r\nb",
    "\t",
    "\\",
    "\ud7ff\u{10ffff}",
    "\uffff😀",
    "\u2028",
  ],
  ...[15, 16, 31, 63, 64, 511, 513].flatMap((length) =>
    ["é", '"', ""].map((last) => "x".repeat(length) + last),
  ),
];

/** Integers of every length, with the ends of the range and the neighbours of powers of ten. */
function integers(min, max) {
  const nearPower = fc
    .tuple(fc.nat(String(max).length), fc.bigInt(-1n, 1n), fc.constantFrom(1n, -1n))
    .map(([exponent, step, sign]) => sign * (10n ** BigInt(exponent) + step));
  const anyLength = fc.tuple(fc.bigInt(min, max), fc.bigInt(0n, 64n)).map(([value, shift]) => value >> shift);
  return fc
    .oneof(fc.constantFrom(min, max, 0n), nearPower, anyLength, fc.bigInt(min, max))
    .filter((value) => value >= min && value <= max);
}

const signed = (bits) => integers(-(2n ** BigInt(bits - 1)), 2n ** BigInt(bits - 1) - 1n);
const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength });
const SPECIAL_FLOATS = fc.constantFrom(0, -0, NaN, Infinity, -Infinity, 1, 0.5, 1024);

function floats(bits) {
  if (bits === 16) return fc.double({ min: 1e-8, max: 65_504, noNaN: true }).map(roundToHalf);
  const everyday = fc.tuple(fc.integer(), fc.nat(12)).map(([digits, scale]) => digits / 10 ** scale);
  return bits === 32 ? fc.oneof(fc.float(), everyday.map(Math.fround)) : fc.oneof(fc.double(), everyday);
}

function presentValues(type) {
  switch (type.kind) {
    case "null":
      return fc.constant(null);
    case "boolean":
      return fc.boolean();
    case "int":
      return type.signed ? signed(type.bits) : integers(0n, 2n ** BigInt(type.bits) - 1n);
    case "float":
      return fc.oneof({ arbitrary: floats(type.bits), weight: 5 }, SPECIAL_FLOATS);
    case "decimal":
      return integers(1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n);
    case "date":
      return signed(32);
    case "time":
    case "timestamp":
    case "duration":
      return signed(64);
    case "string":
    case "enum":
    case "json":
      return fc.oneof(fc.constantFrom(...AWKWARD_STRINGS), fc.string(), fc.string({ unit: "binary" }));
    case "uuid":
    case "interval":
      return bytes(16, 16);
    case "fixed":
      return bytes(type.length, type.length);
    case "list":
      return fc.array(valuesOf(type.element), { maxLength: 4 });
    case "map":
      return fc.uniqueArray(fc.tuple(valuesOf(type.key), valuesOf(type.value)), {
        maxLength: 3,
        selector: ([key]) => String(key),
      });
    case "struct":
      return fc.tuple(...type.fields.map(valuesOf));
    default:
      return bytes(0, 40);
  }
}

/** Literals for a field. */
export function valuesOf({ type, nullable }) {
  return nullable ? fc.option(presentValues(type)) : presentValues(type);
}

export const NESTED_TYPES = [
  "list<int32>",
  "list<list<string>>",
  "list<struct<a:double,b:list<binary>>>",
  "struct<a:int64,b:struct<c:string,d:timestamptz(us)>>",
  "map<string,list<decimal(38,10)>>",
  "map<double,boolean>",
  "map<date,json>",
  "map<struct<x:int8,y:string>,uuid>",
];
