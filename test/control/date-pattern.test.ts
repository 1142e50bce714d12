import fc from "fast-check";
import { expect, test } from "vitest";
import { parseByDatePattern } from "../../src/schema/date-pattern-parse.ts";
import { formatted, instant } from "./dates.ts";

test.each([
  ["yyyy-MM-dd HH:mm:ss", "2024-12-29T00:05:09.007Z", "2024-12-29 00:05:09"],
  ["EEE, d MMM yy h:m:s.S a z", "2024-12-29T00:05:09.007Z", "Sun, 29 Dec 24 12:5:9.7 AM UTC"],
  ["EEEE MMMM k K SSS Z X", "2024-09-04T12:00:00.070Z", "Wednesday September 12 0 070 +0000 Z"],
  ["YYYY ww W F u DDD", "2024-12-29T00:00:00Z", "2025 01 5 5 7 364"],
  ["yyyy年MM月 'o''clock' ''", "1969-12-31T23:59:59.999Z", "1969年12月 o'clock '"],
  ["yyyy-MM-dd D", "1582-10-14T00:00:00Z", "1582-10-04 277"],
  ["yyyy-MM-dd D", "1582-10-15T00:00:00Z", "1582-10-15 278"],
  ["yyyy-MM-dd G", "0000-12-29T00:00:00Z", "0001-12-31 BC"],
])("%s prints %s as %s", (pattern, iso, text) => {
  expect(formatted(pattern, [instant(iso)])).toEqual([text]);
});

test("nulls stay null, and years past 9999 keep their digits", () => {
  const instants = [instant("2024-01-01"), null, instant("+012345-06-07")];
  expect(formatted("yyyy/yy/MM", instants)).toEqual(["2024/24/01", null, "12345/45/06"]);
});

test("every day from 1583 to 2400, and instants up to 9999, agree with ISO 8601", () => {
  const first = instant("1583-01-01");
  const days = Array.from(
    { length: 298_800 },
    (_, day) => first + BigInt(day * 86_400_000 + (day % 86_400) * 1000),
  );
  const later = fc.sample(fc.noBias(fc.bigInt({ min: first, max: instant("9999-12-31") })), {
    seed: 1,
    numRuns: 5000,
  });
  const midnights = later.flatMap((value) => [0n, -1n].map((step) => value - (value % 86_400_000n) + step));
  const instants = [...days, ...later, ...midnights, instant("9999-12-31T23:59:59.999Z")];
  const texts = formatted("yyyy-MM-dd'T'HH:mm:ss", instants);
  const isWrong = (text, row) =>
    !new Date(Number(instants[row])).toISOString().startsWith(text) || text.length !== 19;
  expect(texts.filter(isWrong).slice(0, 3)).toEqual([]);
});

test("what is printed is parsed back", () => {
  const patterns = fc.constantFrom(
    "G yyyy-MM-dd HH:mm:ss.SSS",
    "G yyyy D h a m s S",
    "G yyyy MMM W E k m s S",
  );
  const instants = fc.noBias(fc.bigInt({ min: instant("-003000-01-01"), max: instant("+012000-01-01") }));
  const roundTrip = fc.property(patterns, instants, (pattern, value) => {
    expect(parseByDatePattern(pattern, formatted(pattern, [value])[0])).toBe(value);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 500 });
});

test.each([
  ["yyyyMMddHHmm", "202402290130", "2024-02-29T01:30Z"],
  ["M/d/yy", "1/2/49", "2049-01-02"],
  ["M/d/yy", "1/2/50", "1950-01-02"],
  ["HH:mm", "23:59", "1970-01-01T23:59Z"],
  ["d MMM yyyy HH:mm Z", "1 JANUARY 2024 00:00 +0530", "2023-12-31T18:30Z"],
  ["YYYY-ww", "2025-01", "2024-12-29"],
])("%s reads %s as %s", (pattern, text, iso) => {
  expect(parseByDatePattern(pattern, text)).toBe(instant(iso));
});

test.each([
  ["yyyy-MM-ddTHH", "2024-01-01T00", /unsupported letter "T".*single quotes/],
  ["yyyy 'at", "2024 at", /quote that is never closed/],
  ["yyyy XXXX", "2024 Z", /repeats "X" too often/],
  ["yyyy-MM-dd", "2023-02-29", /calendar has no "2023-02-29"/],
  ["yyyy-MM-dd", "1582-10-10", /calendar has no/],
  ["EEE yyyy-MM-dd", "Tue 2024-01-01", /calendar has no/],
  ["HH a", "13 AM", /clock has no/],
  ["yyyy-MM-dd", "2024-13-01", /"MM" runs from 1 to 12/],
  ["hh:mm", "23:59", /"hh" runs from 1 to 12/],
  ["yyyy-MM-dd", "2024-01-01 10:00", /" 10:00" is left over/],
  ["yyyy-MM-dd HH", "2024-01-01", /" " is missing at the end/],
  ["yyyy-MM-dd", "01/02/2024", /"-" is missing at "\/02\/2024"/],
  ["yyyy z", "2024 PST", /"UTC" or an offset/],
  ["dd/MM/yyyy", "01/02/24", /only two digits/],
  ["MM MMM", "01 Feb", /disagree/],
  ["YYYY-MM-dd", "2024-12-31", /Write "y" for the calendar year/],
])("%s refuses %s", (pattern, text, message) => {
  expect(() => parseByDatePattern(pattern, text)).toThrow(message);
});
