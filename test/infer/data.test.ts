import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REGISTRIES } from "../../src/commands/connectors.ts";
import { infer } from "../../src/commands/infer.ts";
import { formatOfName } from "../../src/formats/readers.ts";
import { generate, type Spec } from "../../src/index.ts";
import { makeGenerable } from "../../src/infer/nearest.ts";
import { writeSpec } from "../../src/infer/write-spec.ts";
import { withScan } from "../../src/scan/open-scan.ts";
import { leavesOf, walkFields } from "../../src/schema/traverse.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import type { Field } from "../../src/schema/types.ts";
import { isGenerated } from "../../src/spec/column-type.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { ALL_COLUMNS, HARD_NAMES, specOf } from "../contract/specs.ts";
import { SHARED, withFolder } from "../support/paths.ts";
import { randomSpec } from "../support/random-spec.ts";
import { sampledCases, sampledRuns } from "../support/sample.ts";
import { columnsOf, fieldsOfSpec, inferText, outline, outlines } from "./support.ts";

function fieldsAt(path: string): Promise<Field[]> {
  return withScan(REGISTRIES, path, { threads: 1 }, async ({ plan }) => plan.scan.fields);
}

function specOfFields(columns: Field[]): string {
  makeGenerable(columns);
  return writeSpec({ tables: [{ name: "t", columns }] }, "t");
}

async function fieldsOf(spec: Spec): Promise<Field[]> {
  return (await loadDataset(spec)).tables[0]!.columns.map(({ field }) => field);
}

test.each(["parquet", "orc", "avro", "arrow"] as const)(
  "a file of %s gives the schema that made it",
  (format) =>
    withFolder(async (output) => {
      const names = HARD_NAMES.map((name) => ({ name, type: "int32" }));
      const spec = specOf(3, [...ALL_COLUMNS, ...names, { name: "names", type: "struct", fields: names }]);
      const { files } = await generate(spec, { output, format, threads: 1 });
      expect(fieldsOfSpec((await infer(files[0]!.path)).text)).toEqual(await fieldsOf(spec));
    }),
);

test("a random schema comes back from its text", () =>
  fc.assert(
    fc.asyncProperty(randomSpec(), async (spec) => {
      expect(fieldsOfSpec(specOfFields(await fieldsOf(spec)))).toEqual(await fieldsOf(spec));
    }),
    { seed: 8, numRuns: sampledRuns(60) },
  ));

test("a folder gives its partition columns too, and none of their values", () =>
  withFolder(async (output) => {
    const columns = [
      { name: "id", type: "int32", repetition: "REQUIRED", min: 7771, max: 7779 },
      { name: "city", type: "string", set: ["Oslo", "Lima"] },
    ] as const;
    await generate({ name: "visits", numRows: 9, columns }, { output, partitionBy: ["city"], threads: 1 });
    expect((await infer(join(output, "visits"), { extremes: true })).text).toBe(`{
  "name": "visits",
  "numRows": 1000,
  "columns": [
    { "name": "id", "type": "int32", "repetition": "REQUIRED" },
    { "name": "city", "type": "string" }
  ]
}
`);
  }));

test.each([
  ["rows.csv", "id;day;note\r\n1;2024-02-29;CREATE TABLE t (a int)\r\n"],
  ["rows.json", '{"id":1,"day":"2024-02-29","note":"x"}\n'],
])("%s gives the types that its values have", async (name, content) => {
  expect(columnsOf(await inferText(content, { extremes: true }, name))).toEqual({
    id: { type: "int64" },
    day: { type: "date" },
    note: { type: "string" },
  });
});

test.each([
  ["null", "string"],
  ["duration(ms)", "int64"],
  ["interval", "string"],
  ["fixed(100000000)", "binary"],
  ["timestamptz(s)", "timestamptz(ms)"],
  ["list<time(s)>", "list<time(ms)>"],
  ["decimal(76,40)", "decimal(38,38)"],
  ["map<null,struct<>>", "map<string!,json>"],
])("%s becomes %s, with a comment", (type, nearest) => {
  const text = specOfFields([{ name: "a", type: parseType(type), nullable: true }]);
  expect(fieldsOfSpec(text).map(outline)).toEqual([nearest]);
  expect(text).toMatch(/\/\/ .*In place of/);
});

test("lists in lists stay small at any depth", () => {
  const type = parseType(`${"list<".repeat(40)}string${">".repeat(40)}`);
  const expected = outline({ name: "a", type, nullable: true });
  expect(fieldsOfSpec(specOfFields([{ name: "a", type, nullable: true }])).map(outline)).toEqual([expected]);
});

test("a source past the limits of a spec is an error", () => {
  const type = parseType(`struct<${[..."abcde"].map((name) => `${name}:fixed(16000000)`)}>`);
  expect(() => specOfFields([{ name: "huge", type, nullable: true }])).toThrow(/No spec .* column huge/);
});

/** The corpus files that are refused, without their extensions, and why. */
const REFUSALS = {
  "orc/TestVectorOrcFile.testLzo": "compressed with LZO",
  "avro/alltypes_plain.bzip2": 'compressed with "bzip2"',
  "avro/alltypes_plain.xz": 'compressed with "xz"',
  "arrow/generated_duplicate_fieldnames": "duplicate column names",
  "arrow/generated_list_view": "cannot read a list view",
  "arrow/generated_run_end_encoded": "cannot read a run-end encoded array",
  "arrow/generated_union": "cannot read a union",
};

function corpusFiles(): string[] {
  return ["parquet", "orc", "avro", "arrow"].flatMap((format) =>
    readdirSync(join(SHARED!, "corpus", format), { recursive: true, encoding: "utf8" })
      .filter((name) => formatOfName(name) === format || /\.(stream|arrow_file)$/.test(name))
      .map((name) => join(format, name)),
  );
}

function needsNoChange(column: Field): boolean {
  const isOdd = ({ name, type }: Field) =>
    name === "" ||
    (type.kind === "struct" && type.fields.length === 0) ||
    (type.kind === "map" && type.key.nullable);
  return (
    leavesOf([column]).every(({ type }) => isGenerated(type)) &&
    ![...walkFields([column])].some(({ field }) => isOdd(field))
  );
}

describe.skipIf(!SHARED)("a corpus file gives a spec that generates its schema", () => {
  test.for(SHARED ? sampledCases(corpusFiles()) : ["corpus"])("%s", async (name) => {
    const source = join(SHARED!, "corpus", name);
    const refusal = REFUSALS[name.replace(/\.\w+$/, "")];
    if (refusal) return expect(infer(source)).rejects.toThrow(refusal);
    const original = await fieldsAt(source);
    if (original.length === 0) return expect(infer(source)).rejects.toThrow("has no columns");
    await withFolder(async (output) => {
      const spec = join(output, "spec.json");
      writeFileSync(spec, (await infer(source)).text);
      const { files } = await generate(spec, { output, rowCount: 20, threads: 1 });
      const again = await fieldsAt(files[0]!.path);
      const isKept = (_: Field, index: number) => needsNoChange(original[index]!);
      expect(again).toHaveLength(original.length);
      expect(outlines(again.filter(isKept))).toEqual(outlines(original.filter(isKept)));
    });
  });
});
