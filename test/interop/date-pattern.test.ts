import fc from "fast-check";
import { expect, test } from "vitest";
import { parseByDatePattern } from "../../src/schema/date-pattern-parse.ts";
import { formatted, instant } from "../control/dates.ts";
import { runJava } from "../support/java.ts";

const DAY = 86_400_000n;
const LETTERS = [..."GyYMLwWDdFEuaHkKhmsSzZX"];

async function askJava(requests) {
  const input = requests.map((request) => `${request.join("\t")}\n`).join("");
  const output = await runJava({ source: "test/interop/date-pattern.java" }, [], { input });
  return output.split("\n", requests.length).map((line) => line.split("\t"));
}

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 1, numRuns });
const between = (first, last, count) =>
  sample(fc.noBias(fc.bigInt({ min: instant(first), max: instant(last) })), count);
const everyDay = (first, count) =>
  Array.from(
    { length: count },
    (_, day) => instant(first) + BigInt(day) * DAY + ((BigInt(day) * 3_661_001n) % DAY),
  );

const MODERN = [...everyDay("1999-12-01", 2600), ...between("1950-01-08", "2049-12-20", 500)];
const FOUR_DIGITS = [...everyDay("1581-12-01", 800), ...between("0001-01-08", "9999-12-20", 1000)];
const AROUND_YEAR_1 = everyDay("-000002-12-01", 1200);
const DISTANT = [...sample(fc.noBias(fc.bigInt({ min: -(2n ** 62n), max: 2n ** 62n })), 500), 2n ** 63n - 1n];

test.each([
  ["modern dates", MODERN],
  ["the years 1 to 9999 and the calendar reform", FOUR_DIGITS],
  ["the change of era", AROUND_YEAR_1],
  ["distant years", DISTANT],
])("every letter prints %s as Java does", async (_, instants) => {
  const patterns = LETTERS.map((letter) =>
    (letter === "X" ? [1, 2, 3] : [1, 2, 3, 4, 5, 20]).map((count) => letter.repeat(count)).join("|"),
  );
  const answers = await askJava(patterns.map((pattern) => ["format", pattern, ...instants]));
  // Java ends a BC year by the weekdays of another year, so that its Y contradicts its own w in those days.
  const endsYearBeforeChrist = formatted("G MM dd", instants).map((day) => /^BC 12 (2[5-9]|3)/.test(day));
  for (const [index, pattern] of patterns.entries()) {
    const wrong = formatted(pattern, instants)
      .map((text, row) => ({ instant: instants[row], text, java: answers[index][row] }))
      .filter(({ text, java }, row) => text !== java && !(pattern[0] === "Y" && endsYearBeforeChrist[row]));
    expect.soft(wrong.slice(0, 3), pattern).toEqual([]);
  }
});

test("random patterns are printed or refused as in Java", async () => {
  const pieces = [...LETTERS, ..."''''' -:/.é年😀Tq", "yyyy", "MM", "dd", "HH", "mm", "ss", "'at'"];
  const arbitrary = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 16, size: "max" });
  const patterns = sample(arbitrary, 3000).map((chosen) => chosen.join(""));
  const instants = MODERN.slice(-5);
  const ours = patterns.map((pattern) => {
    try {
      return formatted(pattern, instants);
    } catch (error) {
      expect(error.name).toBe("LakeproofError");
      return ["refused"];
    }
  });
  expect(ours).toEqual(await askJava(patterns.map((pattern) => ["format", pattern, ...instants])));
});

test("printed dates are parsed as Java parses them", async () => {
  const modern = MODERN.filter((_, index) => index % 5 === 0);
  const cases = [
    ["yyyy-MM-dd HH:mm:ss.SSS G", [...FOUR_DIGITS, ...AROUND_YEAR_1]],
    ["y D k", FOUR_DIGITS.filter((value) => value > instant("1583-01-01"))],
    ...[
      ...[
        "yyyyMMddHHmmssSSS",
        "M/d/yy h:mm a",
        "EEE, d MMM yyyy HH:mm:ss Z",
        "EEEE MMMM d, y K:m:s.S a zzzz",
      ],
      ...["yyyy-MM-dd'T'HH:mm:ssXXX", "ddLLLyyyy z", "yyyy-MM", "yyyy", "HH:mm", "hh 'o''clock'"],
      ...["YYYY-'W'ww-u", "YYYY ww", "yyyy MM W E", "yyyy MM F E"],
    ].map((pattern) => [pattern, modern]),
  ].map(([pattern, instants]) => [pattern, formatted(pattern, instants)]);
  cases.push(
    ["yyyy-MM-dd HH:mm Z", ["2024-1-2 3:4 +0530", "2024-01-02 03:04 GMT-8:00", "924-01- 2 03:04 GMT"]],
    ["yyyy-MM-dd HH:mmXXX", ["2024-01-01 00:00-03:30"]],
    ["d MMM y X", ["1 JANUARY 49 +01", "1 sep 50 Z", "1 May 123 -11"]],
  );
  const answers = await askJava(cases.map(([pattern, texts]) => ["parse", pattern, ...texts]));
  for (const [index, [pattern, texts]] of cases.entries()) {
    const wrong = texts
      .map((text, row) => ({ text, ours: `${parseByDatePattern(pattern, text)}`, java: answers[index][row] }))
      .filter(({ ours, java }) => ours !== java);
    expect.soft(wrong.slice(0, 3), pattern).toEqual([]);
  }
});
