import { describe, expect, it } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { createWriter } from "../../src/formats/parquet/writer.ts";
import { createGenerator, shapeOf } from "../../src/generate/generator.ts";
import { type ColumnSpec, loadDataset, type Spec } from "../../src/spec/load.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { writeSpec } from "../support/parquet/written-file.ts";
import { useFolder } from "../support/test-folder.ts";

const MEGABYTE = 1 << 20;
const folder = useFolder();

/** Encodes the first chunk of a table of one column. */
async function encode(numRows: number, column: ColumnSpec, writerOptions: Spec["writerOptions"] = {}) {
  const spec = { name: "layout", numRows, columns: [{ name: "value", ...column }], writerOptions };
  const table = (await loadDataset(spec)).tables[0]!;
  const workspace = new Workspace();
  const { name, seed, writerOptions: options } = table;
  const writer = await createWriter(workspace, { ...shapeOf(table), name, seed, options });
  const [chunk] = writer.planChunks({ start: 0, count: numRows });
  const { spans, summary } = writer.encode(createGenerator(workspace, table), chunk!);
  return { spans, leaves: summary, leaf: summary[0]!, memory: workspace.bytes.length };
}

describe("pages", () => {
  const indexed = { writePageIndex: true, compression: "none" } as const;

  it("keep to pageSize where a set is written plain", async () => {
    const set = ["a".repeat(200), "b".repeat(200)];
    const { leaf } = await encode(
      2000,
      { type: "string", set },
      { ...indexed, pageSize: 2000, useDictionary: false },
    );
    expect(Math.max(...leaf.pageIndex!.byteLengths)).toBeLessThan(2100);
  });

  it("grow with a pageSize above the default", async () => {
    const options = { ...indexed, pageSize: 4 * MEGABYTE, rowGroupSize: MEGABYTE };
    const { leaf } = await encode(MEGABYTE, { type: "int64", repetition: "REQUIRED" }, options);
    expect(leaf.pageIndex!.rowCounts).toEqual([MEGABYTE / 2, MEGABYTE / 2]);
  });

  it("lie back to back when they are tiny", async () => {
    const { leaf, spans } = await encode(5000, { type: "int64" }, { pageSize: 1 });
    expect(leaf.pageCounts).toMatchObject([{ count: expect.toSatisfy((count) => count > 4000) }]);
    expect(spans.length).toBeLessThan(50);
  });
});

describe("dictionaries", () => {
  it("take little memory for the many leaves of a struct", async () => {
    const fields = Array.from({ length: 300 }, (_, index) => ({
      name: `f${index}`,
      type: "string",
      set: ["a", "b"],
    }));
    const { leaves, memory } = await encode(100, { type: "struct", fields });
    expect(leaves.every((leaf) => leaf.dictionaryLength > 0)).toBe(true);
    expect(memory).toBeLessThan(32 * MEGABYTE);
  });

  it("leave out a long entry that no row uses", async () => {
    const set = ["a", "b", "x".repeat(100_000)];
    const { leaf } = await encode(1000, { type: "string", set, weights: [1e9, 1e9, 1] });
    expect(leaf.uncompressedLength).toBeLessThan(10_000);
  });

  it.each([
    { kind: "repeated", values: Array.from({ length: 600 }, (_, index) => `${index % 2}`), isPlain: false },
    { kind: "distinct", values: Array.from({ length: 600 }, (_, index) => `${index}`), isPlain: true },
  ])("are chosen by the $kind values after pages of nulls", async ({ values, isPlain }) => {
    // The long value at the end makes batches short.
    const fixedValues = [...Array(1200).fill(null), ...values, "x".repeat(100_000)];
    const column = { name: "value", type: "string", nullRatio: 0, fixedValues };
    const { leaf } = await encode(1800, column);
    expect(leaf.pageCounts.at(-1)!.encoding === 0).toBe(isPlain);

    const { path } = await writeSpec({ name: "late", numRows: 1800, columns: [column] }, folder.path);
    const result = await (await connectToDuckDb()).runAndReadAll("SELECT value FROM read_parquet($1)", [
      path,
    ]);
    expect(result.getRows().flat()).toEqual(fixedValues.slice(0, 1800));
  });
});

describe("bounds", () => {
  it("hold for long values that differ only at their ends", async () => {
    const fixedValues = ["b", "a", "c"].map((end) => "m".repeat(5000) + end);
    const { leaf } = await encode(300, { type: "string", nullRatio: 0, fixedValues }, { pageSize: 1 });
    const { min, max, isMinExact, isMaxExact } = leaf.statistics!.bounds!;
    expect([min, max].map((bound) => Buffer.from(bound).toString())).toEqual([
      "m".repeat(64),
      `${"m".repeat(63)}n`,
    ]);
    expect([isMinExact, isMaxExact]).toEqual([false, false]);
  });

  it.each([
    [4096, true],
    [4097, false],
  ])("of fixed(%i) are written: %s", async (width, isWritten) => {
    const { leaf } = await encode(10, { type: `fixed(${width})` }, { pageSize: 1 });
    expect(leaf.statistics!.bounds?.max.length).toBe(isWritten ? width : undefined);
  });
});
