import fc from "fast-check";
import { expect, test } from "vitest";
import { nearestFloat } from "../../src/schema/literal-number.ts";
import { fieldsOf, read } from "./support.ts";

async function parse(type: string, texts: string[]) {
  return (await read("csv", `x\n${texts.join("\n")}\n`, { fields: fieldsOf({ x: type }) })).columns[0]!;
}

function sample<T>(arbitrary: fc.Arbitrary<T>, numRuns = 20_000): T[] {
  return fc.sample(fc.noBias(arbitrary), { seed: 3, numRuns });
}

function numberTexts(leastExponent: number, mostExponent: number): string[] {
  const digits = fc.stringMatching(/^-?[1-9]\.\d{1,21}$/, { size: "medium" });
  const exponent = fc.integer({ min: leastExponent, max: mostExponent });
  return sample(fc.tuple(digits, exponent), 10_000).map((parts) => parts.join("e"));
}

test("doubles are rounded as the language rounds them", async () => {
  const doubles = sample(fc.double({ noNaN: true, noDefaultInfinity: true }));
  const ties = sample(fc.bigInt(2n ** 53n, 2n ** 56n), 2000).map(String);
  const hard = [
    "2.2250738585072011e-308",
    "1e23",
    "8.41e21",
    "0.000001",
    "-0.0",
    "1.7976931348623158e308",
    ".5",
    "+1.",
  ];
  const texts = [...doubles.map(String), ...numberTexts(-323, 307), ...ties, ...hard];
  expect(await parse("double", texts)).toEqual(texts.map(Number));
});

test.each([
  ["float", 32, -44, 37],
  ["float16", 16, -7, 3],
] as const)("a %s is rounded once, not by way of a double", async (type, bits, least, most) => {
  const texts = [...numberTexts(least, most), "1.00000005960464478", "1.00048828125000001", "2049", "2051"];
  expect(await parse(type, texts)).toEqual(texts.map((text) => nearestFloat(bits, text)));
});

test("short numbers, among nulls and longer ones, are those of the language", async () => {
  const wholes = sample(fc.stringMatching(/^(-?[1-9]\d{0,16}|0|-?00?[1-9])$/), 3000);
  const pointed = sample(fc.stringMatching(/^-?(0|[1-9]\d{0,13})\.\d{1,4}$/), 3000);
  const texts = [...wholes, ...pointed].flatMap((text, index) => (index % 50 === 0 ? [text, ""] : text));
  const unlessNull = (convert) => (text) => (text === "" ? null : convert(text));
  const scaled = (text) => {
    const [whole, fraction = ""] = text.split(".");
    return BigInt(whole + fraction.padEnd(4, "0"));
  };
  const narrow = texts.filter((text) => Math.abs(Number(text)) < 1e13);
  expect(await parse("int64", wholes)).toEqual(wholes.map(BigInt));
  expect(await parse("double", texts)).toEqual(texts.map(unlessNull(Number)));
  expect(await parse("decimal(18,4)", narrow)).toEqual(narrow.map(unlessNull(scaled)));
});

test("dates and timestamps agree with the language's", async () => {
  const dates = sample(
    fc.date({ min: new Date("0000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true }),
  );
  const texts = dates.map((date) => date.toISOString());
  expect(await parse("timestamptz(ms)", texts)).toEqual(dates.map((date) => BigInt(date.getTime())));
  const days = dates.map((date) => BigInt(Math.floor(date.getTime() / 86_400_000)));
  expect(
    await parse(
      "date",
      texts.map((text) => text.slice(0, 10)),
    ),
  ).toEqual(days);
});

test.each([
  [
    "int64",
    ["-9223372036854775808", "007", "+5", " 6 ", "7.0", "1E3"],
    [-(2n ** 63n), 7n, 5n, 6n, 7n, 1000n],
  ],
  ["uint64", ["18446744073709551615", "10000000000000000000"], [2n ** 64n - 1n, 10n ** 19n]],
  ["decimal(5,2)", ["1", "-1.5", "2.500", "1e2", ".5"], [100n, -150n, 250n, 10_000n, 50n]],
  ["decimal(76,1)", [`-${"9".repeat(75)}.9`, "0.0"], [1n - 10n ** 76n, 0n]],
  ["boolean", ["TRUE", "False", "1", "0", "t", "f"], [true, false, true, false, true, false]],
  ["timestamptz(s)", ["1970-01-01 02:00:00+02", "1969-12-31T18:30:00-0530", "1970-01-01"], [0n, 0n, 0n]],
  ["timestamptz(s)", ["1970-01-01 00:19:32+00:19:32", "1969-12-31 23:15:30-00:44:30"], [0n, 0n]],
  ["timestamp(ns)", ["1677-09-21T00:12:43.145224192", "1970-01-01T00:00:00.5"], [-(2n ** 63n), 500_000_000n]],
  ["date", ["2000-02-29", "-0001-12-31", "10000-01-01"], [11_016n, -719_529n, 2_932_897n]],
  ["duration(ms)", ["PT-1.500S"], [-1500n]],
  ["binary", ["\\x00Ff", "0x", '""'], [Uint8Array.of(0, 255), Uint8Array.of(), Uint8Array.of()]],
])("a stated %s takes other programs' forms", async (type, texts, values) => {
  expect(await parse(type, texts)).toEqual(values);
});

test.each([
  ["int8", "128"],
  ["uint32", "-1"],
  ["int64", "9223372036854775808"],
  ["uint64", "18446744073709551616"],
  ["int32", "1.5"],
  ["int32", "-"],
  ["decimal(5,2)", "1000"],
  ["decimal(5,2)", "0.001"],
  ["decimal(20,2)", "1000000000000000000"],
  ["float", "1e39"],
  ["double", "1e"],
  ["boolean", "yes"],
  ["date", "1900-02-29"],
  ["date", "2024-04-31"],
  ["date", "01/02/2024"],
  ["time(ms)", "24:00:00"],
  ["timestamp(ms)", "2024-01-01T00:00:00.0001"],
  ["timestamp(us)", "2024-01-01T00:00:00+01:00"],
  ["timestamp(ns)", "2263-01-01T00:00:00"],
  ["uuid", "123e4567-e89b-12d3-a456-42661417400g"],
  ["fixed(2)", "00"],
  ["binary", "abc"],
])("%s refuses %s", (type, text) => expect(parse(type, ["", text])).rejects.toThrow(/^Line 3: Column x: /));

test("quotes, backslashes and brackets in nested strings end no value, wherever they lie", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\\\"[]{}x'), maxLength: 70 });
  const lists = fc.sample(fc.array(fc.array(text, { maxLength: 4 })), { seed: 1, numRuns: 2000 });
  const lines = lists.map((list, index) => JSON.stringify({ list, index })).join("\n");
  const fields = fieldsOf({ list: "list<list<string>>", index: "int32" });
  const { columns } = await read("jsonl", lines, { fields });
  expect(columns).toEqual([lists, [...lists.keys()].map(BigInt)]);
});
