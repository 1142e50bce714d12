import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canCombine, type Layout } from "../../src/formats/layout.ts";
import type { Table } from "../../src/spec/dataset.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { bytesOfTable, LAYOUT_COLUMNS, layoutCasesOf, pairsOf, tableInLayouts } from "../support/layouts.ts";
import { sampledCases, sampledRuns } from "../support/sample.ts";
import { generatedColumns, open, write } from "./support.ts";

for (const format of ["parquet", "orc", "avro"] as const) {
  const cases = await layoutCasesOf(format);

  async function expectReadBack(table: Table): Promise<Buffer> {
    const bytes = await bytesOfTable(format, table);
    const { reader, expectRows } = await open(format, { ...inputOfBytes("layout", bytes), bytes }, table);
    await expectRows(reader.fields, generatedColumns(format, table));
    return bytes;
  }

  async function bytesIn(layouts: Layout[], table: Table): Promise<Buffer> {
    const columns = LAYOUT_COLUMNS.filter(({ name }) =>
      table.columns.some(({ field }) => field.name === name),
    );
    const keepsAll = { name: "default", about: "" };
    return bytesOfTable(format, await tableInLayouts(format, [keepsAll, ...layouts], { columns }));
  }

  describe(`the layouts of ${format}`, () => {
    test("have names of their own, and name only each other", () => {
      const names = cases.map(({ name }) => name);
      expect(new Set(names).size).toBe(names.length);
      const named = cases.flatMap(({ layouts }) => layouts.flatMap((each) => [each.needs, each.excludes]));
      expect(names).toEqual(expect.arrayContaining(named.flatMap((list) => list ?? [])));
      expect(cases.filter(({ layouts }) => !canCombine(layouts))).toEqual([]);
    });

    test.each(cases)("$name changes the bytes and keeps the rows", async ({ layouts }) => {
      const table = await tableInLayouts(format, layouts);
      const bytes = await expectReadBack(table);
      expect(bytes.equals(await bytesIn(layouts.slice(1), table))).toBe(false);
    });

    test("are options of a spec", async () => {
      const columns = LAYOUT_COLUMNS.filter(({ name }) => /^(boolean|few|rising|solid|lookup)$/.test(name!));
      for (const { name, layouts } of sampledCases(cases.filter((each) => !each.layouts[0]!.columns))) {
        const table = await tableInLayouts(format, [{ name: "default", about: "" }, ...layouts], { columns });
        const options = Object.assign({}, ...layouts.map((layout) => layout.options));
        const { bytes } = await write(format, {
          name: table.name,
          numRows: table.rowCount,
          columns: columns.filter((column) => table.columns.some(({ field }) => field.name === column.name)),
          writerOptions: format === "parquet" ? options : { [format]: options },
        });
        expect(bytes.equals(await bytesOfTable(format, table)), name).toBe(true);
      }
    });

    test("keep the rows in pairs", async () => {
      const pairs = fc.constantFrom(...pairsOf(cases));
      await fc.assert(
        fc.asyncProperty(pairs, fc.constantFrom(0, 1, 13), async ({ layouts }, numRows) => {
          await expectReadBack(await tableInLayouts(format, layouts, { numRows }));
        }),
        { seed: 1, numRuns: sampledRuns(50), endOnFailure: true },
      );
    });
  });
}
