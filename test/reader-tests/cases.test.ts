import { expect, test } from "vitest";
import { fillCase, planCases } from "../../src/reader-tests/cases/plan.ts";
import { builtInSubjects } from "../../src/reader-tests/cases/subjects.ts";
import { coreValues } from "../../src/reader-tests/cases/values.ts";
import { compareRows } from "../../src/reader-tests/compare.ts";
import { fileCatalogue } from "../../src/reader-tests/files/catalogue.ts";
import { parseType } from "../../src/schema/type-syntax.ts";

test("both zeros and NaN are among the floats that are tried in pairs", () => {
  expect(coreValues(parseType("double"))).toEqual([1, Number.NaN, 0, -0, -1.5, Infinity]);
});

test.for(["parquet", "orc", "avro"])(
  "a default run in %s tries each layout with every type that it suits",
  async (format) => {
    const [catalogue, subjects] = [await fileCatalogue(format), builtInSubjects(format)];
    const plan = planCases([{ catalogue, subjects }], 42n);
    const cases = Array.from({ length: plan.count }, (_, index) => plan.at(index));
    for (const { name, needs = [] } of catalogue.features) {
      const suited = subjects.filter(({ field }) => catalogue.allows([...needs, name], field));
      const tried = new Set(
        cases.filter(({ features }) => features.includes(name)).map(({ subject }) => subject),
      );
      expect(suited.length, name).toBeGreaterThan(0);
      expect(
        suited.filter((subject) => !tried.has(subject)),
        name,
      ).toEqual([]);
    }
  },
);

test.for([
  ["double", [0], "double", [-0], false],
  ["int32", [1n, 2n], "int64", [2n, 1n], true],
  ["int64", [1n, 1n, 2n], "int64", [1n, 2n, 2n], false],
  ["list<int64>", [null], "list<int64>", [[]], false],
  ["decimal(9,2)", [150n], "decimal(38,4)", [15_000n], true],
  ["timestamp(ns)", [-1n, 1999n], "timestamp(us)", [-1n, 1n], true],
  ["timestamp(ns)", [-1n, 1999n], "timestamp(us)", [0n, 1n], true],
  ["timestamp(ns)", [1999n], "timestamp(us)", [1999n], false],
])("case %#: %s is compared by what its values mean", ([ours, expected, theirs, found, isSame]) => {
  const fieldsOf = (type) => [{ name: "c", type: parseType(type), nullable: true }];
  const answer = { fields: fieldsOf(theirs), columns: [found], rowCount: found.length };
  const { missing, unexpected } = compareRows(
    fieldsOf(ours),
    expected.map((cell) => [cell]),
    answer,
  );
  expect(missing.length + unexpected.length === 0).toBe(isSame);
});

test("a list that comes back as a column of nulls has lost its values", () => {
  const [ours, theirs] = [parseType("list<int64>"), { kind: "null" }].map((type) => [
    { name: "c", type, nullable: true },
  ]);
  const answer = { fields: theirs, columns: [[null, null]], rowCount: 2 };
  expect(compareRows(ours, [[null], [[1n]]], answer)).toMatchObject({ missing: [1] });
});

test("a large dictionary of strings is filtered by a long list", async () => {
  const [catalogue, subjects] = [await fileCatalogue("parquet"), builtInSubjects("parquet")];
  const plan = planCases([{ catalogue, subjects }], 42n);
  const isWanted = (planned, index) => {
    const { field } = planned.subject;
    if (field.type.kind !== "string" || planned.features.join() !== "dictionary") return false;
    const core = coreValues(field.type);
    const { sample, queries } = fillCase(planned, { field, core, all: core }, 42n, index);
    const distinct = new Set(sample.rows.map(({ value }) => value));
    return distinct.size > 128 && queries.some(({ condition }) => condition?.values?.length > 20);
  };
  expect(Array.from({ length: plan.count }, (_, index) => plan.at(index)).some(isWanted)).toBe(true);
});
