import { describe, expect, it } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { canHold } from "../../src/formats/orc/limits.ts";
import { openReader } from "../../src/formats/orc/reader.ts";
import { createWriter } from "../../src/formats/orc/writer.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { CASES, EVERY_COLUMN } from "./cases.ts";
import { field, fileOfColumns, fileOfSpec } from "./files.ts";

async function encodingsOf(bytes: Uint8Array): Promise<string[]> {
  const { parts } = await (await openReader(new Workspace(), inputOfBytes("test", bytes), {})).details();
  return parts.flatMap(({ columns }) => columns!.flatMap(({ encodings }) => encodings!));
}

async function plannedCounts(typical: number, count: number, orc = {}): Promise<number[]> {
  const shape = { fields: [field("a", "string")], sizes: [{ typical, largest: typical }] };
  const writer = await createWriter(new Workspace(), { ...shape, name: "test", seed: 1n, options: { orc } });
  return [...writer.planChunks({ start: 0, count })].map((chunk) => chunk.count);
}

describe("the ORC writer", () => {
  it.each(["none", "snappy"])("lets no stale memory into a file with %s", async (compression) => {
    const writerOptions = { orc: { compression, rowIndexStride: 101 } };
    const spec = { name: "case", numRows: 1234, columns: EVERY_COLUMN, writerOptions };
    const used = new Workspace();
    for (const arena of [used.scratch, used.output, used.constants, used.createArena()])
      used.filled(4e6, 0xa7, arena);
    for (const arena of [used.scratch, used.output, used.constants]) arena.reset();
    expect((await fileOfSpec(spec, used)).bytes.equals((await fileOfSpec(spec)).bytes)).toBe(true);
  });

  it("keeps a dictionary only for the leaves that stay repetitive", async () => {
    const { bytes } = await CASES.find(({ name }) => name === "a dictionary that fills up")!.write();
    expect(await encodingsOf(bytes)).toEqual(["DIRECT_V2", "DICTIONARY_V2"]);
  });

  it("uses no dictionary when told not to", async () => {
    const { bytes } = await fileOfColumns([field("a", "string")], [Array(100).fill("a")], {
      useDictionary: false,
    });
    expect(await encodingsOf(bytes)).toEqual(["DIRECT_V2"]);
  });

  it("cuts stripes by bytes, at whole row groups", async () => {
    expect(await plannedCounts(400, 100_000)).toEqual([40_000, 40_000, 20_000]);
    expect(await plannedCounts(2 ** 23, 3)).toEqual([2, 1]);
    expect(await plannedCounts(400, 100_000, { stripeSize: 70_001 })).toEqual([70_001, 29_999]);
  });

  it("refuses options that cannot take effect", async () => {
    await expect(plannedCounts(100, 1e8, { stripeSize: 2 ** 26 })).rejects.toThrow(
      /"stripeSize", which counts rows/,
    );
    await expect(plannedCounts(1, 1, { compression: "none", compressionBlockSize: 9 })).rejects.toThrow(
      /no effect/,
    );
  });

  it("refuses decimals that ORC lacks", async () => {
    const wide = field("a", {
      kind: "list",
      element: field("element", { kind: "decimal", precision: 39, scale: 0 }),
    });
    await expect(fileOfColumns([wide], [[null]])).rejects.toThrow(
      "ORC cannot hold column a.element, a decimal(39,0)",
    );
  });
});

describe("timestamps that ORC cannot hold", () => {
  it.each([
    ["ns", -999_000_001n, true],
    ["ns", -999_000_000n, false],
    ["ns", -1n, false],
    ["us", -999_001n, true],
    ["us", -999_000n, false],
    ["ms", -1000n, true],
    ["ms", -999n, false],
    ["ms", 0n, true],
    ["s", -1n, true],
    ["s", 2n ** 62n, false],
    ["s", -(2n ** 63n), false],
  ] as const)("%s, %s ticks: held is %s", async (unit, ticks, isHeld) => {
    const type = { kind: "timestamp", unit, utc: false } as const;
    expect(canHold(type, ticks)).toBe(isHeld);
    const writing = fileOfColumns([field("at", type)], [[5n, null, ticks]]);
    if (isHeld) await expect(writing).resolves.toBeDefined();
    else await expect(writing).rejects.toThrow(/ORC cannot hold .* in column at/);
  });

  it("are named by their value", async () => {
    const writing = fileOfColumns([field("at", "timestamp(ms)")], [[-500n]]);
    await expect(writing).rejects.toThrow("1969-12-31T23:59:59.5");
  });

  it("are found at any depth", () => {
    const type = parseType("map<string,list<struct<a:int32,b:timestamp(ms)>>>");
    expect(canHold(type, [["k", [[-1n, 1n], null]]])).toBe(true);
    expect(canHold(type, [["k", [[1n, -1n]]]])).toBe(false);
  });
});
