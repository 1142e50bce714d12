import { readFileSync } from "node:fs";
import { join } from "node:path";
import avsc from "avsc";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { generate, infer, verify } from "../../src/index.ts";
import { useFolder } from "../support/test-folder.ts";

const PARCEL = join(import.meta.dirname, "parcel.avsc");
const folder = useFolder();

/** avsc's own long refuses what a double cannot hold. */
const long = avsc.types.LongType.__with({
  fromBuffer: (bytes) => bytes.readBigInt64LE(),
  toBuffer: () => Buffer.alloc(8),
  fromJSON: BigInt,
  toJSON: String,
  isValid: (value) => typeof value === "bigint",
  compare: () => 0,
});
const parseHook = (schema) =>
  avsc.Type.forSchema(schema, {
    wrapUnions: true,
    typeHook: (each) => ((each.type ?? each) === "long" ? long : undefined),
  });

async function decoded(path: string) {
  const rows = [];
  for await (const row of avsc.createFileDecoder(path, { parseHook })) rows.push(row);
  return rows;
}

test.each([{}, { edges: true }])(
  "avsc finds the very schema, and every branch, under %o",
  async (options) => {
    const spec = parse((await infer(PARCEL)).text);
    const { files } = await generate(spec, {
      output: folder.path,
      format: "avro",
      compression: "none",
      ...options,
    });
    const header = avsc.extractFileHeader(files[0].path);
    expect(header.meta["avro.schema"]).toEqual(JSON.parse(readFileSync(PARCEL, "utf8")));
    const rows = await decoded(files[0].path);
    expect(rows).toHaveLength(1000);
    const branches = new Set(rows.map(({ mark }) => mark && Object.keys(mark)[0]));
    expect(branches).toEqual(new Set([null, "int", "string", "org.example.State", "array"]));
    expect(new Set(rows.map(({ state }) => state))).toEqual(new Set(["SENT", "LOST", "FOUND"]));
  },
);

test("verify takes such a file, with its empty records and recursive types", async () => {
  const spec = parse((await infer(PARCEL)).text);
  const { files } = await generate(spec, { output: folder.path, format: "avro" });
  const check = async (seed) => (await verify(spec, files[0].path, { seed })).passed;
  expect([await check(42), await check(43)]).toEqual([true, false]);
});

test.each([
  ["next", ["null", "Node"], { type: "string", nullRatio: 1 }, (node) => ({ ...node, nullRatio: 0 })],
  [
    "children",
    { type: "array", items: "Node" },
    { type: "list<string>", repetition: "REQUIRED", length: 0 },
    (node) => ({
      type: "list",
      repetition: "REQUIRED",
      length: 1,
      element: { ...node, repetition: "REQUIRED" },
    }),
  ],
])("verify finds a value of %s beyond the depth of the spec", async (name, type, end, around) => {
  const schema = JSON.stringify({ type: "record", name: "Node", fields: [{ name, type }] });
  const deeper = (column) => around({ type: "struct", fields: [{ name, ...column }] });
  const specOf = (column) => ({
    name,
    numRows: 9,
    columns: [{ name, ...column }],
    writerOptions: { avro: { schema } },
  });
  const { files } = await generate(specOf(deeper(deeper(end))), { output: folder.path, format: "avro" });
  const check = async (column) => (await verify(specOf(column), files[0].path)).passed;
  expect([await check(deeper(deeper(end))), await check(deeper(end)), await check(end)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("a spec from a data file holds no default or doc text of its schema", async () => {
  const field = { name: "a", type: "string", default: "secret", doc: "secret" };
  const schema = JSON.stringify({ type: "record", name: "R", doc: "secret", fields: [field] });
  const columns = [{ name: "a", type: "string", repetition: "REQUIRED", set: ["secret"] }];
  const spec = { name: "t", columns, writerOptions: { avro: { schema } } };
  const { files } = await generate(spec, { output: folder.path, format: "avro" });
  expect(avsc.extractFileHeader(files[0].path).meta["avro.schema"].fields).toEqual([field]);
  expect(JSON.stringify(await infer(files[0].path))).not.toContain("secret");
});

const REQUIRED = { repetition: "REQUIRED" };
const BRANCHES = [
  { name: "int", type: "int32" },
  { name: "string", type: "string" },
];

test.each([
  ["int", { type: "int32" }, "must be REQUIRED"],
  ["int", { type: "int64", ...REQUIRED }, "it is int64, where that has int32"],
  ["int", { name: "b", type: "int32", ...REQUIRED }, "no such field"],
  [
    { type: "long", logicalType: "timestamp-millis" },
    { type: "timestamptz(us)", ...REQUIRED },
    "timestamptz(ms)",
  ],
  [
    { type: "enum", name: "E", symbols: ["A"] },
    { type: "enum", set: ["A", "B"], ...REQUIRED },
    "none of its symbols",
  ],
  [
    ["int", "string"],
    { type: "struct", fields: BRANCHES, ...REQUIRED },
    "no branch of the union, or several",
  ],
  ["null", { type: "string" }, "unless it is always null"],
])("%j refuses %j", async (type, column, message) => {
  const schema = JSON.stringify({ type: "record", name: "R", fields: [{ name: "a", type }] });
  const spec = { name: "t", columns: [{ name: "a", ...column }], writerOptions: { avro: { schema } } };
  await expect(generate(spec, { output: folder.path, format: "avro" })).rejects.toThrow(message);
});
