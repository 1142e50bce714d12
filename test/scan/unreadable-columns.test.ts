import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { infer, inspect, type Spec, verify } from "../../src/index.ts";
import { query } from "../cli/query.ts";
import { test } from "../cli/sandbox.ts";
import { collect, rowsAt, writeFiles } from "./support.ts";

const RECURSIVE = join(import.meta.dirname, "samples/recursive.avro");
const SYNC = Buffer.alloc(16, 7);

function long(value: number): number[] {
  const bytes = [];
  let rest = value * 2;
  for (; rest > 127; rest >>= 7) bytes.push((rest & 127) | 128);
  return [...bytes, rest];
}

const text = (value: string) => [...long(value.length), ...Buffer.from(value)];

function avroFile(folder: string, schema: object, rows: number[][]): string {
  const header = [...Buffer.from("Obj\x01"), 2, ...text("avro.schema"), ...text(JSON.stringify(schema)), 0];
  const block = [...long(rows.length), ...long(rows.flat().length), ...rows.flat()];
  return join(
    writeFiles(folder, { "x.avro": Buffer.from([...header, ...SYNC, ...block, ...SYNC]) }),
    "x.avro",
  );
}

function record(name: string, fields: object) {
  return { type: "record", name, fields: Object.entries(fields).map(([name, type]) => ({ name, type })) };
}

test("a recursive Avro column stops only what needs it", async () => {
  expect(await rowsAt(RECURSIVE, { columns: ["label"] })).toEqual([{ label: "a" }]);
  const refusal = /Column inside: The Avro type Part is recursive/;
  await expect(rowsAt(RECURSIVE)).rejects.toThrow(refusal);
  await expect(rowsAt(RECURSIVE, { columns: ["label"], where: "inside IS NULL" })).rejects.toThrow(refusal);
  await expect(infer(RECURSIVE)).rejects.toThrow(refusal);
  const [file] = await collect(inspect(RECURSIVE));
  expect(file!.fields.map(({ type }) => type)).toEqual(["string", "unreadable"]);
  const specOf = (name: string, fixedValues: unknown[]) =>
    ({ name: "t", numRows: 1, columns: [{ name, type: "string", fixedValues }] }) as Spec;
  expect((await verify(specOf("label", ["a"]), RECURSIVE)).passed).toBe(true);
  expect((await verify(specOf("inside", [null]), RECURSIVE)).passed).toBe(false);
});

test("trees, and types that hold each other, are skipped to the right byte", async ({ sandbox }) => {
  const inner = record("B", { n: "int", a: ["null", "A"], more: { type: "array", items: "B" } });
  const wide = { type: "bytes", logicalType: "decimal", precision: 100 };
  const schema = record("A", { b: inner, wide, id: "int" });
  const b = (n: number, a: number[] | null, ...more: number[][]) => [
    ...long(n),
    ...(a ? [2, ...a] : [0]),
    ...(more.length > 0 ? [...long(more.length), ...more.flat()] : []),
    0,
  ];
  const a = (own: number[], id: number) => [...own, ...text("x"), ...long(id)];
  const deep = a(
    b(1, a(b(9, a(b(9, null), 9), b(9, null, b(9, null), b(9, a(b(9, null), 9)))), 9), b(9, null)),
    2,
  );
  const path = avroFile(sandbox.folder, schema, [deep, a(b(3, null), 4)]);
  expect(await rowsAt(path, { columns: ["b.n", "id"] })).toEqual([
    { b: { n: 1 }, id: 2 },
    { b: { n: 3 }, id: 4 },
  ]);
  await expect(rowsAt(path, { columns: ["wide"] })).rejects.toThrow(/Column wide: .* 100 digits/);
});

test("a record that never ends is refused", async ({ sandbox }) => {
  const path = avroFile(sandbox.folder, record("A", { id: "int", a: record("B", { b: "B" }) }), [[2, 2]]);
  await expect(rowsAt(path, { columns: ["id"] })).rejects.toThrow(/nests too deep/);
});

test("Parquet's columns of one name leave the others readable", async ({ sandbox }) => {
  const path = sandbox.path("x.parquet");
  await query(`COPY (SELECT 1 AS twin1, 2 AS twin2, 3 AS other) TO '${path}'`);
  writeFiles(sandbox.folder, {
    "x.parquet": Buffer.from(readFileSync(path, "latin1").replaceAll("twin2", "twin1"), "latin1"),
  });
  expect(await rowsAt(path, { columns: ["other"] })).toEqual([{ other: 3 }]);
  await expect(rowsAt(path)).rejects.toThrow(/Column twin1: .*duplicate column names/);
});

test("so do Arrow's unions, list views and runs", async () => {
  const path = join(import.meta.dirname, "samples/unreadable.arrow");
  expect(await rowsAt(path, { columns: ["id"] })).toEqual([{ id: 7n }, { id: 8n }]);
  await expect(rowsAt(path)).rejects.toThrow(/Column sparse: lakeproof cannot read a union/);
});
