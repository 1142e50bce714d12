import type { Bounds } from "../dataset.ts";
import { type Cases, keepValues, mapCases } from "./numbers.ts";

/** The table of cases holds only the unit of this one. */
export const MEGABYTE = { unit: "0123456789abcdef", repeats: 2 ** 16 };
const EMOJI = "\u{1F600}";
/** Writers cut the bounds in their statistics at these lengths. */
const CUTS = [16, 64];

function stringCases(): Cases<string> {
  // The highest ASCII letter, so that these tend to be the greatest values, whose bound is rounded up.
  const start = (length: number): string => "z".repeat(length);
  const atCuts = (character: string): string[] => CUTS.map((cut) => `${start(cut - 1)}${character}end`);
  return {
    empty: [""],
    spaces: [" ", "  padded  "],
    nullWords: ["null", "NaN", "\\N"],
    nul: ["in\0side", "last\0"],
    length511: ["x".repeat(511)],
    length512: ["x".repeat(512)],
    length513: ["x".repeat(513)],
    multiByteAtCut: atCuts("\u20AC"),
    lastBeforeSurrogates: atCuts("\uD7FF"),
    lastCodePoint: atCuts("\u{10FFFF}"),
    utf16Order: ["\uFFFF", EMOJI],
    accents: ["caf\u00E9", "cafe\u0301"],
    quotes: ["\"a\", 'b'", "\\"],
    lineBreaks: ["a\rb", "a\nb", "a\r\nb"],
    byteOrderMark: ["\uFEFFmarked"],
    megabyte: [MEGABYTE.unit],
  };
}

function fits(length: number, { min = 0, max = Infinity }: Partial<Bounds>): boolean {
  return length >= min && length <= max;
}

function ofHex(cases: Cases<string>): Cases<Uint8Array> {
  return mapCases(cases, (values) => values.map((hex) => Uint8Array.from(Buffer.from(hex, "hex"))));
}

export function textCases(length: Partial<Bounds>, chars?: string): Cases {
  const alphabet = new Set(chars);
  const isAllowed = (text: string): boolean => {
    const characters = [...text];
    const count = characters.length * (text === MEGABYTE.unit ? MEGABYTE.repeats : 1);
    return fits(count, length) && (chars === undefined || characters.every((each) => alphabet.has(each)));
  };
  return keepValues(stringCases(), isAllowed);
}

export function binaryCases(length: Partial<Bounds>): Cases {
  const { min = 0, max = Infinity } = length;
  const width = Math.min(Math.max(min, CUTS[1]! + 1), max);
  const padded = (hex: string, padding: string): string => hex.padEnd(width * 2, padding);
  const cases = ofHex({
    empty: [""],
    allZeros: [padded("00", "0")],
    allOnes: ["ff", padded("ff", "f")],
    signBit: [padded("7f", "f"), padded("80", "0")],
    notUtf8: [padded("c328", "0"), padded("eda080", "0")],
  });
  return keepValues(cases, (value) => fits(value.length, length));
}

export function uuidCases(): Cases {
  return ofHex({
    allZeros: ["00".repeat(16)],
    allOnes: ["ff".repeat(16)],
    signBit: ["7fffffffffff4fffbfffffffffffffff", "80000000000040008000000000000000"],
  });
}

export function jsonCases(): Cases {
  return {
    jsonNull: ["null"],
    empty: ["{}", "[]", '""'],
    hugeInteger: ['{"id":9007199254740993}', '{"id":123456789012345678901234567890}'],
    repeatedKeys: ['{"a":1,"a":2}'],
  };
}

/** `{}`, `{a: null}`, `{a: 2^53 + 1}` and `{a: true, a: false}`. */
export function bsonCases(): Cases {
  return ofHex({
    empty: ["0500000000"],
    jsonNull: ["080000000a610000"],
    hugeInteger: ["10000000126100010000000000200000"],
    repeatedKeys: ["0d000000086100010861000000"],
  });
}

/** Little-endian WKB: a header in hex, then coordinates. */
function shape(header: string, coordinates: number[]): string {
  return header + Buffer.from(Float64Array.from(coordinates).buffer).toString("hex");
}

export function geometryCases(): Cases {
  const point = "0101000000";
  const lineOfTwo = "010200000002000000";
  const quietNan = "000000000000f87f";
  return ofHex({
    empty: ["010700000000000000", point + quietNan + quietNan],
    antimeridian: [shape(point, [180, 0]), shape(point, [-180, 0]), shape(lineOfTwo, [179, 0, -179, 0])],
  });
}
