import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import avsc from "avsc";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { openReader } from "../../../src/formats/avro/reader.ts";
import { shapeOf } from "../../../src/generate/generator.ts";
import { generate, infer } from "../../../src/index.ts";
import type { Field, Literal } from "../../../src/schema/types.ts";
import type { Spec } from "../../../src/spec/load.ts";
import { avroBytesOf, CODECS, EVERY_TYPE, expectedOf, withOptions } from "../../avro/support.ts";
import { type Exact, expectSameColumns } from "../../support/exact-values.ts";
import { expectedColumns } from "../../support/expected-rows.ts";
import { runJava } from "../../support/java.ts";
import { bytesOfTable, layoutCasesOf, pairsOf, tableInLayouts } from "../../support/layouts.ts";
import { readColumns } from "../../support/mutate.ts";
import { SHARED } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";
import { randomSpec } from "../../support/random-spec.ts";
import { useFolder } from "../../support/test-folder.ts";
import { JAVA_AVRO } from "./java-avro.ts";

const PYTHON = "test/interop/avro/read_avro.py";
const READERS = [
  // fastavro takes a header's values for text, and this file has bytes there.
  { name: "fastavro", read: (paths: string[]) => runPython(PYTHON, paths), cannotRead: "syncInMeta.avro" },
  { name: "Java's Avro", read: (paths: string[]) => runJava(JAVA_AVRO, paths) },
];

const folder = useFolder();

async function write(spec: Spec, name: string): Promise<string> {
  const path = join(folder.path, `${name}.avro`);
  writeFileSync(path, await avroBytesOf(spec));
  return path;
}

function expectRows(rows: Exact[][], { fields, columns }: { fields: Field[]; columns: Literal[][] }): void {
  const actual = fields.map((_, column) => rows.map((row) => row[column]!));
  expectSameColumns(fields, actual, columns);
}

test.each(READERS)("$name reads every type, every codec and random tables", async ({ read }) => {
  const specs = [
    ...CODECS.map((compression) => withOptions(EVERY_TYPE, { compression })),
    { ...EVERY_TYPE, name: "int", numRows: 0 },
    // Blocks of this size take the shortcut for bytes that do not compress.
    {
      name: "noise",
      numRows: 30_000,
      columns: [{ name: "id", type: "uuid", repetition: "REQUIRED" }],
    } as Spec,
    ...fc.sample(randomSpec(), { seed: 11, numRuns: 40 }),
  ];
  const paths: string[] = [];
  for (const [index, spec] of specs.entries()) paths.push(await write(spec, `${index}`));
  const files = JSON.parse(await read(paths));
  for (const [index, spec] of specs.entries()) expectRows(files[index], await expectedOf(spec));
});

test.each(READERS)("$name reads every layout, alone and in pairs", async ({ read }) => {
  const cases = await layoutCasesOf("avro");
  const tables = await Promise.all(
    [...cases, ...pairsOf(cases)].map(({ layouts }) => tableInLayouts("avro", layouts)),
  );
  const paths = tables.map((_, index) => join(folder.path, `layout-${index}.avro`));
  for (const [index, table] of tables.entries())
    writeFileSync(paths[index]!, await bytesOfTable("avro", table));
  const files = JSON.parse(await read(paths));
  for (const [index, table] of tables.entries())
    expectRows(files[index], { fields: shapeOf(table).fields, columns: expectedColumns(table) });
});

test("fastavro gives logical types their meaning", async () => {
  const values = {
    "decimal(9,2)": ["-1.50", "-1.50"],
    uint64: ["18446744073709551615", "18446744073709551615"],
    date: ["1969-12-31", "1969-12-31"],
    "time(ms)": ["01:02:03.004", "01:02:03.004000"],
    "time(us)": ["01:02:03.000004", "01:02:03.000004"],
    "timestamp(us)": ["2024-02-29T01:02:03.000004", "2024-02-29 01:02:03.000004"],
    "timestamptz(ms)": ["2024-02-29T01:02:03.004Z", "2024-02-29 01:02:03.004000+00:00"],
  };
  const columns = Object.entries(values).map(([type, [value]]) => ({
    name: type,
    type,
    set: [value],
    nullRatio: 0,
  }));
  const path = await write({ name: "logical", numRows: 1, columns }, "logical");
  const [row] = JSON.parse(await runPython(PYTHON, ["--python-values", path]));
  expect(Object.values(row)).toEqual(Object.values(values).map(([, shown]) => shown));
});

test("avsc accepts the schema, with Iceberg's ids and names, and reads the rows", async () => {
  const columns = [
    { name: "order id", type: "int32", repetition: "REQUIRED" as const, sequence: { start: -1 } },
    { name: "tags", type: "map<string,list<string>>", set: [{ a: ["x", "é"] }], nullRatio: 0 },
  ];
  const path = await write(
    withOptions({ name: "orders", numRows: 2, columns }, { compression: "deflate" }),
    "avsc",
  );
  const tags = { a: ["x", "é"] };
  expect(await avsc.createFileDecoder(path).toArray()).toEqual([
    { order_x20id: -1, tags },
    { order_x20id: 0, tags },
  ]);
  const schemaOf = (file: string) => (avsc.extractFileHeader(file) as unknown as Header).meta["avro.schema"];
  type Header = { meta: Record<string, avsc.Schema> };
  const list = { type: "array", items: ["null", "string"], "element-id": 5 };
  const map = { type: "map", values: ["null", list], "key-id": 3, "value-id": 4 };
  expect(schemaOf(path)).toEqual({
    type: "record",
    name: "orders",
    fields: [
      { name: "order_x20id", type: "int", "field-id": 1, "iceberg-field-name": "order id" },
      { name: "tags", type: ["null", map], default: null, "field-id": 2 },
    ],
  });
  expect(avsc.Type.forSchema(schemaOf(await write(EVERY_TYPE, "all"))!).name).toBe("every_x20type");
});

describe.skipIf(!SHARED)("the corpus", () => {
  const corpus = join(SHARED ?? "", "corpus/avro");
  const names = SHARED ? readdirSync(corpus).filter((name) => name.endsWith(".avro")) : [];
  const refusedCodecOf = (name: string) => /\.(bzip2|xz)\./.exec(name)?.[1];
  const readOurs = (name: string) => readColumns(openReader, readFileSync(join(corpus, name)));

  test.each(READERS)("gives what $name reads", async ({ read, cannotRead }) => {
    const readable = names.filter((name) => !refusedCodecOf(name) && name !== cannotRead);
    const files = JSON.parse(await read(readable.map((name) => join(corpus, name))));
    for (const [index, name] of readable.entries()) expectRows(files[index], await readOurs(name));
  });

  test.each(names.filter(refusedCodecOf))("%s is refused by its codec", (name) =>
    expect(readOurs(name)).rejects.toThrow(`"${refusedCodecOf(name)}"`),
  );
});

test("fastavro reads, with the original schema, the values that were made from it", async () => {
  const schema = "test/avro/parcel.avsc";
  const spec = parse((await infer(schema)).text);
  const { files } = await generate(spec, { output: folder.path, format: "avro", compression: "deflate" });
  const { rows, ...checks } = JSON.parse(
    await runPython("test/interop/avro/read_own_schema.py", [schema, files[0].path]),
  );
  expect(checks).toEqual({ isSameSchema: true, areValid: true });
  const lines = (await generate(spec, { output: folder.path, format: "jsonl" })).files[0].path;
  const made = readFileSync(lines, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const shared = ({ to, state, states, ref, fee, tax }) => [to, state, states, ref, Number(fee), Number(tax)];
  expect(rows.map(shared)).toEqual(made.map(shared));
});
