import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { literalsOf } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { createGenerator } from "../../src/generate/generator.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { exactOf } from "../support/exact-values.ts";
import { expectedColumns } from "../support/expected-rows.ts";
import { PRIMITIVE_TYPES } from "../support/hard-values.ts";

const COLUMNS = [
  ...PRIMITIVE_TYPES.map((type) => ({ name: type, type })),
  { name: "small range", type: "int64", min: -5, max: 5 },
  { name: "middle range", type: "int32", min: 0, max: 99_999_999 },
  { name: "narrow decimal", type: "decimal(38,0)", min: "-1000000", max: "1000000" },
  { name: "letters", type: "string", chars: "abc" },
  { name: "symbols", type: "string", chars: "aé€😀", length: { min: 0, max: 70 } },
  { name: "set", type: "string", set: ["a", "b", "c"] },
  { name: "weighted", type: "int32", set: [1, 2, 3], weights: [1, 2, 7] },
  { name: "cycle", type: "int32", fixedValues: [7, 8, 9] },
  { name: "sequence", type: "int64", sequence: { start: 5, step: -3 } },
  { name: "wide sequence", type: "decimal(38,0)", sequence: { start: "-5", step: "100000000000000000000" } },
  { name: "lists", type: "list<list<string>>" },
  { name: "full lists", type: "list<list<boolean>>", length: 3, nullRatio: 0 },
  { name: "maps", type: "map<string,struct<a:int8,b:map<int32,uuid>>>" },
];

async function tableOf(columns, overrides = {}) {
  const spec = { name: "t", numRows: 200, defaultNullRatio: 0.2, columns };
  return (await loadDataset(spec, overrides)).tables[0];
}

async function valuesOf(columns, overrides = {}) {
  const values = expectedColumns(await tableOf(columns, overrides));
  return Object.fromEntries(columns.map(({ name }, index) => [name, values[index].map(exactOf)]));
}

describe("a cell depends on its seed, column and row alone", () => {
  test("not on the row count", async () => {
    const many = await valuesOf(COLUMNS, { rowCount: 1000 });
    for (const [name, few] of Object.entries(await valuesOf(COLUMNS, { rowCount: 37 }))) {
      expect(few, name).toEqual(many[name].slice(0, 37));
    }
  });

  test("not on the other columns or their order", async () => {
    const moved = [{ name: "added", type: "list<int32>" }, ...COLUMNS.toReversed()];
    expect(await valuesOf(moved)).toMatchObject(await valuesOf(COLUMNS));
  });

  test("not on the other fields of its struct", async () => {
    const one = await valuesOf([{ name: "s", type: "struct<b:string>" }]);
    const two = await valuesOf([{ name: "s", type: "struct<a:int32,b:string>" }]);
    expect(two.s.map((struct) => struct && [struct[1]])).toEqual(one.s);
  });

  test.each([0, 2 ** 32 - 100, 2 ** 45 + 1])("not on how rows from %d on are asked for", async (startRow) => {
    const table = await tableOf(COLUMNS, { startRow });
    const whole = expectedColumns(table);
    const workspace = new Workspace();
    const generator = createGenerator(workspace, table);
    const rows = fc.array(fc.nat(199), { maxLength: 70 });
    const property = fc.property(fc.nat(130), fc.nat(70), rows, (start, count, picked) => {
      for (const [column, { field }] of table.columns.entries()) {
        workspace.scratch.reset();
        const range = generator.read(column, startRow + start, count);
        expect(literalsOf(workspace, field.type, range)).toEqual(whole[column].slice(start, start + count));
        const numbers = workspace.copyIn(BigUint64Array.from(picked, (row) => BigInt(startRow + row)));
        const listed = generator.readAt(column, numbers.address, picked.length);
        expect(literalsOf(workspace, field.type, listed)).toEqual(picked.map((row) => whole[column][row]));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5 });
  });

  test.each([
    ["2^32 rows later", { startRow: 2 ** 32 }],
    ["2^33 rows later", { startRow: 2 ** 33 }],
    ["under the next seed", { seed: 43n }],
  ])("and differs %s", async (_, overrides) => {
    const first = await valuesOf(COLUMNS);
    for (const [name, later] of Object.entries(await valuesOf(COLUMNS, overrides))) {
      expect(later, name).not.toEqual(first[name]);
    }
  });
});

// A seed's values are a promise to users. A change here breaks it, and needs an entry in the changelog.
test("seeded values keep their digests", async () => {
  const [early, late] = [await valuesOf(COLUMNS), await valuesOf(COLUMNS, { startRow: 2 ** 40, seed: -7n })];
  const digests = COLUMNS.map(({ name }) => {
    const digest = createHash("sha256").update(JSON.stringify([early[name], late[name]]));
    return `${name}: ${digest.digest("hex").slice(0, 16)}\n`;
  });
  await expect(digests.join("")).toMatchFileSnapshot("digests.txt");
});
