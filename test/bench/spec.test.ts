import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withInput } from "../../src/bench/input.ts";
import { benchSpec, generate } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";
import { READ_TESTS, runOnce, SALES, TYPED } from "./support.ts";

vi.mock("../../src/bench/input.ts", { spy: true });

const QUICK = { runs: 1, parallel: 1 };
const FORMATS = Object.keys(READ_TESTS);

test("measures each format, sweeps, and leaves nothing behind", () =>
  withFolder(async (output) => {
    const steps = [];
    const formats = ["parquet:none", "Parquet:ZSTD", "orc", "csv:gzip"];
    const onProgress = (progress) => steps.push(progress);
    const result = await benchSpec(SALES, {
      runs: 1,
      parallel: 3,
      formats,
      output,
      engine: "duckdb",
      onProgress,
    });
    expect(readdirSync(output)).toEqual([]);
    expect(steps.at(-1)).toMatchObject({ stepsDone: steps.length - 1, stepCount: steps.length });
    expect(result).toMatchObject({ table: "sales", rows: 3000, columns: 10, filterColumn: "bucket" });
    expect(result.formats.map(({ name, readings }) => [name, readings.length])).toEqual([
      ["parquet:none", 2],
      ["parquet:zstd", 2],
      ["orc", 1],
      ["csv:gzip", 2],
    ]);
    expect(result.notes).toEqual([expect.stringContaining("built-in readers only for")]);
    for (const { projection, selectivity, parallelism } of result.formats.flatMap(
      ({ readings }) => readings,
    )) {
      expect(projection.map(({ columns }) => columns)).toEqual([1, 5, 10]);
      expect(selectivity.map(({ rows }) => rows)).toEqual([30, 300, 1500, 3000]);
      expect(parallelism.map(({ parallel }) => parallel)).toEqual([1, 2, 3]);
    }
    const written = await generate(SALES, { output, files: 3, compression: "zstd" });
    expect(result.formats[1].bytes).toBe(written.byteLength);
    expect(result.checksum).toBe((await runOnce(join(output, "sales"), { test: "parquetread" })).checksum);
  }));

test("variants are measured in every format, and held against those that keep their types", async () => {
  const spec = { name: "t", numRows: 200, columns: [{ name: "v", type: "variant" }] };
  const { formats, notes } = await benchSpec(spec, {
    ...QUICK,
    formats: ["parquet", "avro", "orc", "jsonl"],
  });
  const [parquet, avro, orc] = formats.map(({ readings }) => readings[0].scan.checksum);
  expect([avro === parquet, orc === parquet]).toEqual([true, false]);
  expect(notes.filter((note) => note.includes("not their checksums"))).toHaveLength(2);
});

test("the formats agree on nested types and edge values", async () => {
  const columns = [...TYPED.columns, { name: "at", type: "timestamp(ns)" }, { name: "text", type: "string" }];
  const result = await benchSpec({ ...TYPED, columns }, { ...QUICK, formats: FORMATS, edges: true });
  expect(new Set(result.formats.map(({ readings }) => readings[0].scan.checksum))).toEqual(
    new Set([result.checksum]),
  );
  expect(result.filterColumn).toBe("ratio");
});

test("a table that nothing can filter gets the other tests", async () => {
  const result = await benchSpec({ ...TYPED, columns: [TYPED.columns[0]] }, { ...QUICK, formats: ["avro"] });
  expect(result).toMatchObject({ filterColumn: null, notes: [expect.stringContaining("selectivity")] });
});

test("fails if one value differs between formats, and cleans up", () =>
  withFolder(async (output) => {
    const original = await vi.importActual("../../src/bench/input.ts");
    onTestFinished(() => void vi.mocked(withInput).mockRestore());
    // The change comes before the files are listed, since a later one is refused as such.
    vi.mocked(withInput).mockImplementation((registries, folder, format, ...rest) => {
      const file = join(folder, "part-00000.jsonl");
      if (format === "jsonl") writeFileSync(file, readFileSync(file, "utf8").replace('"id":7,', '"id":8,'));
      return original.withInput(registries, folder, format, ...rest);
    });
    const options = { ...QUICK, formats: ["orc", "jsonl"], output };
    await expect(benchSpec(SALES, options)).rejects.toThrow(/checksums differ.*orc gives.*but jsonl gives/);
    expect(readdirSync(output)).toEqual([]);
  }));

test.each(["writing", "rows with"])("cleans up when it is stopped at %s", (stage) =>
  withFolder(async (output) => {
    const controller = new AbortController();
    const onProgress = ({ step }) => step.includes(stage) && controller.abort(new Error("Enough."));
    await expect(
      benchSpec(SALES, { ...QUICK, output, onProgress, signal: controller.signal }),
    ).rejects.toThrow("Enough.");
    expect(readdirSync(output)).toEqual([]);
  }),
);

test("a report replaces an earlier report, and another file only when told to", () =>
  withFolder(async (folder) => {
    const report = join(folder, "index.html");
    const options = { ...QUICK, formats: ["arrow"], report };
    writeFileSync(report, "<p>Mine</p>");
    await expect(benchSpec(SALES, options)).rejects.toThrow("is in the way");
    expect(readFileSync(report, "utf8")).toBe("<p>Mine</p>");
    await benchSpec(SALES, { ...options, overwrite: true });
    await benchSpec(TYPED, options);
    expect(readFileSync(report, "utf8")).toContain("File formats for typed");
    expect(readdirSync(folder)).toEqual(["index.html"]);
  }));

test.each([
  [{ formats: ["parqet"] }, /"parqet".*parquet/],
  [{ formats: ["orc:brotli"] }, /orc has no codec "brotli"/],
  [{ rowCount: 0 }, /no rows to measure/],
  [{ runs: 0 }, /`runs` must be/],
  [{ table: "other" }, /`table`/],
  [{ report: "reports/" }, /a file's name/],
  [{ overwrite: true }, /`overwrite` is for the report/],
])("refuses %j", (options, message) => expect(benchSpec(SALES, options)).rejects.toThrow(message));

test("notes what DuckDB cannot parse, without a path", async () => {
  const columns = [{ name: "last", type: "timestamp(ns)", fixedValues: ["2262-04-11T23:47:16.854775807"] }];
  const options = { ...QUICK, formats: ["jsonl"], engine: "duckdb" };
  const { notes, formats } = await benchSpec({ numRows: 3, columns }, options);
  expect(notes).toEqual([
    expect.stringMatching(/^DuckDB cannot read these jsonl files.* "part-00000.jsonl"/),
  ]);
  expect(formats[0].readings).toHaveLength(1);
});
