import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { generate, infer } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";
import { columnsOf, fieldsOfSpec, inferText, outline, SAMPLES } from "./support.ts";

const specOf = (schema: unknown, name = "schema.json") => inferText(JSON.stringify(schema), {}, name);
const typesOf = async (schema: unknown) => fieldsOfSpec(await specOf(schema)).map(outline);
const record = (name: string, fields: object) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});

describe("an Avro schema", () => {
  test("may have comments, and the extension of data", async () => {
    const text =
      '// A lamp\n{"type": "record", "name": "L", "fields": [\n/* old */ {"name": "id", "type": "long", "doc": "//"}]}';
    expect(Object.keys(columnsOf(await inferText(text, {}, "lamp.avro")))).toEqual(["id"]);
  });

  test.each([
    [{ next: ["null", "A"] }, "struct<next:struct<next:string>>"],
    [{ all: { type: "array", items: "A" } }, "list<struct<all:list<struct<all:list<string>!>!>!>!>!"],
    [{ b: ["null", record("B", { a: "A" })] }, "struct<a:struct<b:struct<a:struct<b:string>!>>!>"],
  ])("that is recursive ends in a null or an empty list: %j", async (fields, expected) => {
    expect(await typesOf(record("A", fields))).toEqual([expected]);
  });

  test("is cut sooner where it would have too many fields", async () => {
    const fields = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`f${index}`, ["null", "A"]]));
    expect((await typesOf(record("A", fields)))[0]).toMatch(/^struct<f0:string,/);
  });

  test("without an end is refused", () =>
    expect(specOf(record("A", { a: "A" }))).rejects.toThrow(/no value of it can end/));

  test("keeps the meaning of Connect's and Debezium's names", async () => {
    const named = (type: string, name: string, parameters = undefined) => ({
      type,
      "connect.name": name,
      "connect.parameters": parameters,
    });
    const decimal = {
      ...record("D", { scale: "int", value: "bytes" }),
      "connect.name": "io.debezium.data.VariableScaleDecimal",
    };
    const text = await specOf(
      record("Value", {
        day: named("int", "io.debezium.time.Date"),
        at: ["null", named("long", "io.debezium.time.MicroTimestamp")],
        price: named("bytes", "org.apache.kafka.connect.data.Decimal", {
          scale: "2",
          "connect.decimal.precision": "9",
        }),
        size: named("string", "io.debezium.data.Enum", { allowed: "S,M\\,L" }),
        small: { type: "int", "connect.type": "int16" },
        any: decimal,
      }),
    );
    expect(fieldsOfSpec(text).map(outline).slice(0, 5)).toEqual([
      "date!",
      "timestamp(us)",
      "decimal(9,2)!",
      "string!",
      "int16!",
    ]);
    expect(columnsOf(text).size.set).toEqual(["S", "M,L"]);
    expect(columnsOf(text).any.fields[0]).toMatchObject({ min: 0, max: 9 });
  });
});

test("Spark's schema gives its types", async () => {
  const field = (name: string, type: unknown, metadata = {}) => ({
    metadata,
    name,
    nullable: name !== "id",
    type,
  });
  const fields = [
    field("id", "long"),
    field("amount", "decimal(12,2)"),
    field("at", "timestamp"),
    field("code", "string", { __CHAR_VARCHAR_TYPE_STRING: "char(3)" }),
    field("tags", { type: "array", elementType: "timestamp_ntz", containsNull: false }),
    field("extra", {
      type: "map",
      keyType: "byte",
      valueType: { type: "udt", sqlType: "float" },
      valueContainsNull: true,
    }),
  ];
  const text = await specOf({ fields, type: "struct" });
  expect(fieldsOfSpec(text).map(outline).join(" ")).toBe(
    "int64! decimal(12,2) timestamptz(us) string list<timestamp(us)!> map<int8!,float>",
  );
  expect(columnsOf(text).code.length).toBe(3);
});

test("Iceberg's schema gives its types, without its defaults", async () => {
  const fields = [
    { id: 7, name: "id", required: true, type: "uuid" },
    { id: 8, name: "note", required: false, type: "string", "initial-default": "secret" },
    {
      id: 9,
      name: "at",
      required: false,
      type: { type: "list", "element-id": 3, element: "timestamp", "element-required": true },
    },
  ];
  const text = await specOf({ type: "struct", "schema-id": 0, fields });
  expect(fieldsOfSpec(text).map(outline)).toEqual(["uuid!", "string", "list<timestamp(us)!>"]);
  expect(text).not.toContain("secret");
});

describe("a JSON Schema", () => {
  const object = (properties: object, rest = {}) => ({ type: "object", properties, ...rest });

  test("takes the rows that are made from it, by another's validator", async () => {
    const path = join(SAMPLES, "part.json");
    const validator = z.fromJSONSchema(JSON.parse(readFileSync(path, "utf8")));
    await withFolder(async (folder) => {
      const [spec, output] = [join(folder, "spec.json"), join(folder, "rows")];
      writeFileSync(spec, (await infer(path)).text);
      await generate(spec, { output, format: "jsonl", threads: 1 });
      const lines = readFileSync(join(output, "part.jsonl"), "utf8").trim().split("\n");
      expect(lines).toHaveLength(1000);
      for (const line of lines) validator.parse(JSON.parse(line));
    });
  });

  test("may describe an array of rows, with draft 4's bounds", async () => {
    const schema = {
      type: "array",
      items: object({ n: { type: "integer", minimum: 0, exclusiveMinimum: true } }),
    };
    expect(columnsOf(await specOf(schema)).n.min).toBe(1);
  });

  test.each([
    [object({ a: { $ref: "#/$defs/gone" } }), /names #\/\$defs\/gone/],
    [object({ a: { $ref: "#/$defs/b" } }, { $defs: { b: { $ref: "#/$defs/b" } } }), /back to itself/],
    [object({ a: { type: "text" } }), /a: "text" is not a type/],
    [{ type: "string" }, /no object with "properties"/],
  ])("that is unsound is refused: %j", (schema, message) =>
    expect(specOf(schema, "a.schema.json")).rejects.toThrow(message),
  );

  test("is not seen in rows that look like one", async () => {
    const row = JSON.stringify(object({ a: 1 }));
    expect(Object.keys(columnsOf(await inferText(`${row}\n${row}\n`, {}, "rows.json")))).toEqual([
      "type",
      "properties",
    ]);
  });
});

describe("a dbt file", () => {
  test("lists the tests that are not followed", async () => {
    const { notes } = await infer(join(SAMPLES, "models.yml"));
    expect(notes).toContain("lamps: Its values may fail is_even on watts.");
  });

  test.each([undefined, "sqlserver", "duckdb"])(
    "guesses missing types from names, in %s",
    async (dialect) => {
      const names = ["id", "orderedAt", "ship_date", "is_test", "unit_price", "format", "valid"];
      const text = `models: [{ name: a, columns: [${names.map((name) => `{ name: ${name} }`)}] }]`;
      expect(fieldsOfSpec(await inferText(text, { dialect }, "a.yml")).map(outline)).toEqual([
        "int64",
        "timestamp(us)",
        "date",
        "boolean",
        "decimal(18,2)",
        "string",
        "string",
      ]);
    },
  );

  test.each([
    ["models:\n  - name: a\n   columns: [", /a.yml:\d+:\d+: This is not YAML/],
    [
      "models:\n  - name: a\n    columns:\n      - { name: b, data_type: strng }",
      /a.yml:4:31: column b: "strng" is not a type/,
    ],
    ["name: project", /No model, seed, snapshot or source/],
  ])("names its fault: %j", (text, message) => expect(inferText(text, {}, "a.yml")).rejects.toThrow(message));
});

describe("a dbt project", () => {
  const sourceOf = (name: string, columns: string) =>
    `sources:\r\n  - name: ${name}\r\n    tables:\r\n      - name: ${name}\r\n        columns: [${columns}]`;
  const FILES = {
    "dbt_project.yml": 'name: shop\nmodel-paths: ["transform"]',
    "transform/crm/_sources.yml": sourceOf("users", "{ name: id, tests: [unique, not_null] }"),
    "transform/shop/_sources.yaml": sourceOf(
      "orders",
      `{ name: buyer, tests: [{ relationships: { to: "source('users', 'users')", field: id } }] }`,
    ),
    "transform/_models.yml": "models: [{ name: stg_orders, columns: [{ name: id }] }]",
    "transform/empty.yml": "",
    "dbt_packages/other/models/sources.yml": sourceOf("other", "{ name: id }"),
  };
  const inferProject = (files: object, place = "") =>
    withFolder((folder) => {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
      }
      return infer(join(folder, place), { comments: false });
    });

  test.each(["", "dbt_project.yml"])("at %j gives the sources of all its files", async (place) => {
    expect(JSON.parse((await inferProject(FILES, place)).text).tables).toMatchObject([
      { name: "users", columns: [{ name: "id", type: "int64" }] },
      { name: "orders", columns: [{ name: "buyer", type: "int64", references: "users.id" }] },
    ]);
  });

  test.each([
    [{ ...FILES, "transform/z.yml": sourceOf("z", "{ name: b, data_type: strng }") }, /z.yml:5:41: column b/],
    [{ ...FILES, "transform/m.yml": "a: 1\nb: [" }, /m.yml:\d:\d+: This is not YAML/],
    [{ "dbt_project.yml": "name: shop" }, /No source of this dbt project lists its columns/],
  ])("names the file at fault: %#", (files, message) => expect(inferProject(files)).rejects.toThrow(message));
});
