import fc from "fast-check";
import { expect, test } from "vitest";
import { formatLiteral, parseLiteral } from "../../src/schema/literal.ts";
import { rangeOf } from "../../src/schema/literal-primitive.ts";
import { parseType } from "../../src/schema/type-syntax.ts";

const RUNS = { seed: 1, numRuns: 300 };
const DAY_MS = 86_400_000;
const parse = (type, value) => parseLiteral(parseType(type), value);
const format = (type, literal) => formatLiteral(parseType(type), literal);

test.each([
  ["boolean", "TRUE", true, "true"],
  ["int64", "-9223372036854775808", -(2n ** 63n), "-9223372036854775808"],
  ["uint64", 2n ** 64n - 1n, 2n ** 64n - 1n, "18446744073709551615"],
  ["int32", "1.5e3", 1500n, "1500"],
  ["decimal(4,2)", -0.07, -7n, "-0.07"],
  ["decimal(4,2)", "1.500", 150n, "1.50"],
  ["decimal(38,38)", `.${"9".repeat(38)}`, 10n ** 38n - 1n, `0.${"9".repeat(38)}`],
  ["double", "-0", -0, "-0"],
  ["double", "-inf", -Infinity, "-Infinity"],
  ["float", "nan", Number.NaN, "NaN"],
  ["float", 0.1, Math.fround(0.1), "0.1"],
  ["float", "1.4e-45", 2 ** -149, "1e-45"],
  ["float", "16777217", 16777216, "16777216"],
  ["float", "16777217.00000000000000001", 16777218, "16777218"],
  ["float", "16777218.99999999999999999", 16777218, "16777218"],
  ["float16", 65519, 65504, "65504"],
  ["float16", 0.1, 0.0999755859375, "0.1"],
  ["date", "0000-02-29", -719469n, "0000-02-29"],
  ["date", "-0001-12-31", -719529n, "-0001-12-31"],
  ["date", "10000-01-01", 2932897n, "+10000-01-01"],
  ["date", 1, 1n, "1970-01-02"],
  ["time(ms)", "01:02", 3_720_000n, "01:02:00.000"],
  ["timetz(us)", "00:30:00+01:00", 84_600_000_000n, "23:30:00.000000Z"],
  ["timestamp(ns)", "2262-04-11 23:47:16.854775807", 2n ** 63n - 1n, "2262-04-11T23:47:16.854775807"],
  ["timestamp(s)", "1970-01-02", 86_400n, "1970-01-02T00:00:00"],
  ["timestamptz(ms)", "1969-12-31T18:29:59.999-0530", -1n, "1969-12-31T23:59:59.999Z"],
  ["duration(ms)", "PT-1.5S", -1500n, "PT-1.500S"],
  ["string", " null ", " null ", " null "],
  ["json", '{ "a": 1 }', '{ "a": 1 }', '{ "a": 1 }'],
  ["json", { a: [2n ** 70n] }, '{"a":[1180591620717411303424]}', '{"a":[1180591620717411303424]}'],
  ["binary", "0x00Ff", Uint8Array.of(0, 255), "00ff"],
  ["bson", "0500000000", Uint8Array.of(5, 0, 0, 0, 0), "0500000000"],
  ["uuid", "AB".repeat(16), new Uint8Array(16).fill(0xab), "abababab-abab-abab-abab-abababababab"],
  ["list<int64>", "[9007199254740993,null]", [9007199254740993n, null], "[9007199254740993,null]"],
  ["list<double>", ["NaN", -0], [Number.NaN, -0], '["NaN",-0]'],
  ["map<date,string>", { "1970-01-01": 'a"' }, [[0n, 'a"']], '[["1970-01-01","a\\""]]'],
  ["struct<a:int8,toString:string>", { a: 1 }, [1n, null], '{"a":1,"toString":null}'],
])("%s reads %o", (type, written, literal, text) => {
  expect(parse(type, written)).toEqual(literal);
  expect(format(type, literal)).toBe(text);
  expect(parse(type, text)).toEqual(literal);
});

test.each([
  ["int8", 128, "from -128 to 127"],
  ["uint8", -1, "outside uint8"],
  ["int32", 1.5, "a whole number"],
  ["int32", "", "a whole number"],
  ["int32", true, "a whole number"],
  ["int64", 2 ** 60, "Pass a bigint"],
  ["int64", "1e999999999", "outside int64"],
  ["decimal(4,2)", "1.005", "at most 2 decimal places"],
  ["decimal(4,2)", "1,5", "not a value"],
  ["decimal(4,2)", 100, "from -99.99 to 99.99"],
  ["float16", 65520, "too large"],
  ["float", 1e-46, "too small"],
  ["double", "1e309", "too large"],
  ["double", "0x10", "a number"],
  ["date", "2023-02-29", "calendar has no"],
  ["date", "2023-13-01", "calendar has no"],
  ["date", "01/02/2024", '"2024-12-31"'],
  ["date", "2024-01-01T10:00:00", "not a value"],
  ["time(ms)", "24:00:00", "clock has no"],
  ["time(ms)", "00:00:00.0001", "finer than the unit ms"],
  ["timestamp(us)", "2024-01-01T00:00:00+02:00", "no time zone"],
  ["timestamp(ns)", "2262-04-12", "outside timestamp(ns)"],
  ["string", 5, "in quotes"],
  ["string", "\ud800", "surrogate"],
  ["json", "{a:1}", "valid JSON"],
  ["json", [Number.NaN], "valid JSON"],
  ["binary", "abc", "two hex digits"],
  ["fixed(2)", "00", "4 hex digits"],
  ["bson", "0600000000", "BSON document"],
  ["geometry", "00", "WKB"],
  ["uuid", "1234", "32 hex digits"],
  ["list<int8>", 1, "an array"],
  ["map<int8,int8>", { 1: 1, "1.0": 2 }, "each key once"],
  ["map<int8,int8>", '{"1":1,"1":2}', "each key once"],
  ["map<int8,int8>", [[null, 1]], "cannot be null"],
  ["struct<name:string>", { nme: "x" }, 'Did you mean "name"?'],
])("%s refuses %o", (type, written, message) => {
  expect(() => parse(type, written)).toThrow(message);
});

test("an interval keeps its three parts", () => {
  const bytes = parse("interval", "P-1M2DT0.000000003S");
  expect(Buffer.from(bytes).toString("hex")).toBe("ffffffff020000000300000000000000");
  expect(format("interval", bytes)).toBe("P-1M2DT0.000000003S");
});

test("timestamps agree with JavaScript's calendar", () => {
  const mostDays = 100_000_000;
  const instants = fc.integer({ min: -mostDays * DAY_MS, max: mostDays * DAY_MS });
  fc.assert(
    fc.property(instants, (milliseconds) => {
      expect(parse("timestamptz(ms)", new Date(milliseconds).toISOString())).toBe(BigInt(milliseconds));
    }),
    RUNS,
  );
});

test.each([
  "uint64",
  "decimal(76,20)",
  "date",
  "time(ns)",
  "timestamp(s)",
  "timestamptz(us)",
  "duration(ns)",
])("every %s survives its text", (type) => {
  fc.assert(
    fc.property(fc.bigInt(rangeOf(parseType(type))), (stored) => {
      expect(parse(type, format(type, stored))).toBe(stored);
    }),
    RUNS,
  );
});

test("every float survives its text, and text rounds as the hardware does", () => {
  const magnitudes = fc.double({ min: 2 ** -149, max: 2 ** 127, noNaN: true });
  fc.assert(
    fc.property(fc.float(), fc.double(), magnitudes, (float, double, magnitude) => {
      expect(parse("float", format("float", float))).toBe(float);
      expect(parse("double", format("double", double))).toBe(double);
      expect(parse("float", magnitude)).toBe(Math.fround(magnitude));
    }),
    RUNS,
  );
});
