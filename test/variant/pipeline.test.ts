import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convert, type FormatName, generate } from "../../src/index.ts";
import { SCALAR_KINDS } from "../../src/spec/values/variants.ts";
import { scanExactRows } from "../support/iceberg/scan.ts";
import { damageIn, ID, lossesIn, SHUFFLED, specOf, usePipeline, verified } from "../verify/support.ts";
import { describeVariant, EVENT_FIELDS, variantColumns } from "./support.ts";

const { generated, piped, newFolder } = usePipeline();
const INSIDE = { name: "inside", type: "struct<list:list<variant>,map:map<string,variant>>" };
const SPEC = { ...specOf([...variantColumns(), INSIDE], 100), edges: { ratio: 0.5 } };

test.each(["parquet", "avro", "iceberg", "orc", "arrow", "csv", "jsonl"] as FormatName[])(
  "variants pass in %s, and those of another seed fail",
  async (format) => {
    const output = await generated(SPEC, { format });
    const report = await verified(SPEC, output, { strictSchema: !["csv", "jsonl"].includes(format) });
    expect([damageIn(report), report.problems]).toEqual([{}, []]);
    const small = specOf([ID, { name: "v", type: "variant" }], 20);
    expect((await verified({ ...small, seed: 1 }, await generated(small, { format }))).passed).toBe(false);
  },
);

test("a seed keeps its values, which have every kind", async () => {
  const rows = await scanExactRows(await generated({ ...specOf(variantColumns(), 400), edges: true }));
  const plain = JSON.stringify(rows.map((row) => describeVariant(row[1]!)));
  for (const kind of SCALAR_KINDS) expect(plain).toContain(`"${kind}`);
  expect(createHash("sha256").update(JSON.stringify(rows)).digest("hex").slice(0, 16)).toMatchInlineSnapshot(
    `"0efe6064254f5dfc"`,
  );
});

test("shredding and convert change no value or type", async () => {
  const plain = { ...SPEC, columns: SPEC.columns!.map(({ shred, ...column }) => column) };
  const copy = join(newFolder(), "copy.avro");
  await convert(await generated(SPEC), copy, { threads: 1 });
  expect(await scanExactRows(copy)).toEqual(await scanExactRows(await generated(plain)));
});

test("DuckDB reads plain and shredded variants, and its own encoding of them passes", async () => {
  // DuckDB cannot write this kind back.
  const spec = specOf(variantColumns({ withoutKinds: ["timestamptz(ns)"] }), 120);
  const path = await piped(spec, `FROM t ${SHUFFLED}`);
  // DuckDB takes a variant's null for SQL's.
  expect(lossesIn(await verified(spec, path), "plain")).toEqual(["sentinel-to-null:null"]);
  const accept = Object.fromEntries(
    ["plain", "whole", "part", "text"].map((name) => [name, ["sentinel-to-null:null"]]),
  );
  expect(damageIn(await verified(spec, path, { accept }))).toEqual({});
});

const EVENTS = specOf(
  [ID, { name: "v", type: "variant", fields: EVENT_FIELDS.slice(1, 3), irregular: 0, nullRatio: 0 }],
  50,
);

test.each([
  ["{price: v.price::DECIMAL(9,2)::DOUBLE, 'at': v.at::TIMESTAMPTZ}::VARIANT", ["variant-double"]],
  ["{price: v.price::VARCHAR, 'at': v.at::TIMESTAMPTZ}::VARIANT", ["variant-text"]],
  ["{price: v.price::DECIMAL(9,2), 'at': v.at::VARCHAR}::VARIANT", ["variant-text"]],
  ["{price: v.price::DECIMAL(9,2)::DOUBLE + 1, 'at': v.at::TIMESTAMPTZ}::VARIANT", []],
])("%s is the loss %j", async (expression, losses) => {
  const path = await piped(EVENTS, `SELECT id, ${expression} AS v FROM t`);
  const report = await verified(EVENTS, path);
  expect([report.passed, lossesIn(report, "v")]).toEqual([false, losses]);
  const accepted = await verified(EVENTS, path, {
    accept: { v: losses.length > 0 ? losses : ["variant-double"] },
  });
  expect(accepted.passed).toBe(losses.length > 0);
});

test("a trip through JSON is named", async () => {
  const spec = specOf([ID, { name: "v", type: "variant" }], 100);
  const copy = join(newFolder(), "copy.parquet");
  const schema = join(newFolder(), "schema.json");
  const fields = [
    { id: 1, name: "id", type: "long", required: true },
    { id: 2, name: "v", type: "variant", required: false },
  ];
  writeFileSync(schema, JSON.stringify({ type: "struct", fields }));
  await convert(await generated(spec, { format: "csv" }), copy, { schema, threads: 1 });
  // Rows that were generated as CSV never had the types.
  expect((await verified(spec, copy, { format: "csv" })).passed).toBe(true);
  const report = await verified(spec, copy);
  expect(lossesIn(report, "v").sort()).toEqual(["variant-decimal", "variant-text"]);
  expect(report.columns[1]!.examples[0]).toMatchObject({
    found: expect.stringContaining("(string) at $.größe.note"),
  });
});

test.each([
  [{ type: "int32", shred: true }, "only to a variant"],
  [{ type: "variant", shred: true }, 'needs "fields"'],
  [{ type: "variant", shred: "uint8" }, "cannot hold uint8"],
  [{ type: "variant", irregular: 0.5 }, 'needs "fields"'],
  [{ type: "variant", fields: [{ name: "a", type: "timestamp(ms)" }] }, "cannot hold timestamp(ms)"],
  [{ type: "variant", fields: [{ name: "a", type: "int8", edges: true }] }, "inside a variant"],
])("%j is refused", async (column, message) => {
  await expect(generate(specOf([{ name: "v", ...column }]), { output: newFolder() })).rejects.toThrow(
    message,
  );
});

test("Iceberg needs version 3, and a variant names no partition", async () => {
  await expect(
    generated({ ...EVENTS, iceberg: { formatVersion: 2 } }, { format: "iceberg" }),
  ).rejects.toThrow("version 3");
  for (const format of ["parquet", "iceberg"] as const)
    await expect(generated(EVENTS, { format, partitionBy: ["v"] })).rejects.toThrow("variant");
});
