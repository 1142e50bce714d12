import { describe, expect, it } from "vitest";
import { literalsOf } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { openReader } from "../../src/formats/orc/reader.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { fuzzReader, readColumns } from "../support/mutate.ts";
import { EVERY_COLUMN } from "./cases.ts";
import { field, fileOfColumns, fileOfSpec } from "./files.ts";

async function openCounting(bytes: Uint8Array) {
  const file = inputOfBytes("test", bytes);
  const counts = { bytes: 0 };
  const readInto: typeof file.readInto = (offset, target) => {
    counts.bytes += target().length;
    return file.readInto(offset, target);
  };
  const workspace = new Workspace();
  const reader = await openReader(workspace, { ...file, readInto }, {});
  counts.bytes = 0;
  return { workspace, reader, counts };
}

describe("the ORC reader", () => {
  it("reads only the streams of the projection, at any depth", async () => {
    const columns = [
      { name: "before", type: "int64" },
      { name: "items", type: "list<struct<noise:uuid,flag:boolean>>" },
      { name: "after", type: "string" },
    ];
    const file = await fileOfSpec({ name: "case", numRows: 2000, columns });
    const { workspace, reader, counts } = await openCounting(file.bytes);
    const type = parseType("list<struct<flag:boolean>>");
    const values = [];
    for await (const batch of reader.read(0, [field("items", type)])) {
      values.push(...literalsOf(workspace, type, batch.columns[0]!));
    }
    const lists = file.columns[1] as (unknown[] | null)[][];
    expect(values).toEqual(lists.map((list) => list?.map((item) => item?.slice(1) ?? null) ?? null));
    const { parts } = await reader.details();
    const skipped = parts[0]!
      .columns!.filter(({ path }) => path.at(-1) !== "flag")
      .map((each) => each.byteLength!);
    expect(counts.bytes).toBeLessThan(Math.min(...skipped));
  });

  it("counts rows without reading a stripe", async () => {
    const { bytes } = await fileOfColumns([field("a", "int32")], [Array(20_000).fill(1n)]);
    const { reader, counts } = await openCounting(bytes);
    let rowCount = 0;
    for await (const batch of reader.read(0, [])) rowCount += batch.rowCount;
    expect([rowCount, counts.bytes]).toEqual([20_000, 0]);
  });

  it.each(["none", "lz4"] as const)("reads a large stripe in pieces, with %s", async (compression) => {
    const length = { min: 0, max: 3000 };
    const spec = {
      name: "case",
      numRows: 30_000,
      writerOptions: { orc: { compression, stripeSize: 30_000 } },
      defaultNullRatio: 0,
      columns: [
        { name: "text", type: "string", chars: "ab", length: { min: 0, max: 500 } },
        { name: "noise", type: "binary", length },
        { name: "more", type: "binary", length },
      ],
    };
    const { bytes, fields, columns } = await fileOfSpec(spec);
    const { workspace, reader } = await openCounting(bytes);
    let start = 0;
    for await (const batch of reader.read(0, fields)) {
      for (const [index, { type }] of fields.entries()) {
        const joined = (values: unknown[]) =>
          Buffer.concat(values.map((value) => Buffer.from(value as string)));
        const expected = joined(columns[index]!.slice(start, start + batch.rowCount));
        expect(joined(literalsOf(workspace, type, batch.columns[index]!)).equals(expected)).toBe(true);
      }
      start += batch.rowCount;
      workspace.scratch.reset();
    }
    expect([reader.splits.length, start]).toEqual([1, spec.numRows]);
    expect(workspace.bytes.length).toBeLessThan(bytes.length * 0.75);
  });

  it("says what is wrong with a file that is not whole ORC", async () => {
    const { bytes } = await fileOfColumns([field("a", "int32")], [[1n, 2n]]);
    await expect(readColumns(openReader, new Uint8Array(0))).rejects.toThrow("not an ORC file");
    await expect(readColumns(openReader, Buffer.from("a,b\n1,2\n"))).rejects.toThrow("not an ORC file");
    await expect(readColumns(openReader, bytes.subarray(0, 3))).rejects.toThrow("cut short");
    await expect(readColumns(openReader, bytes.subarray(0, -9))).rejects.toThrow("cut short");
  });

  it.each(["none", "snappy", "zlib"])("survives damage to a file with %s", async (compression) => {
    const writerOptions = { orc: { compression, rowIndexStride: 0 } };
    const columns = EVERY_COLUMN.filter((_, index) => index % 3 === 0 || index >= EVERY_COLUMN.length - 4);
    const { bytes } = await fileOfSpec({ name: "case", numRows: 30, columns, writerOptions });
    expect((await fuzzReader(openReader, bytes, { runs: 150 })).refusals).toBeGreaterThan(20);
  });
});
