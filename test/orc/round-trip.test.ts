import { describe, expect, it } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { openReader } from "../../src/formats/orc/reader.ts";
import { isNested } from "../../src/schema/types.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { exactOf, expectSameColumns } from "../support/exact-values.ts";
import { readColumns } from "../support/mutate.ts";
import { CASES } from "./cases.ts";
import { field, fileOfColumns, type OrcFile } from "./files.ts";
import { compareValues, slotsOf, sortedValues } from "./stored-values.ts";

async function expectReadsBack({ bytes, fields, columns }: OrcFile): Promise<void> {
  const read = await readColumns(openReader, bytes);
  expect(read.fields).toEqual(fields);
  expectSameColumns(
    fields,
    read.columns.map((values) => values.map(exactOf)),
    columns,
  );
}

async function expectSoundStatistics({ bytes, fields, columns }: OrcFile): Promise<void> {
  const { splits } = await openReader(new Workspace(), inputOfBytes("test", bytes), {});
  let start = 0;
  for (const { rowCount, statistics } of splits) {
    const stored = fields.flatMap((each, index) =>
      slotsOf(each, columns[index]!.slice(start, start + rowCount!)),
    );
    for (const { type, path, slots } of stored.filter((column) => !isNested(column.type))) {
      const { min, max, nullCount } = statistics!(path)!;
      const valueCount = slots.filter((slot) => slot !== null).length;
      if (path.length === 1 || nullCount !== undefined)
        expect(nullCount, `${path}`).toBe(rowCount! - valueCount);
      if (type.kind === "int" || type.kind === "timestamp") expect(min === undefined).toBe(valueCount === 0);
      if (min === undefined) continue;
      const sorted = sortedValues(slots);
      expect(compareValues(min, sorted[0]!), `least of ${path}`).toBeLessThanOrEqual(0);
      expect(compareValues(max!, sorted.at(-1)!), `greatest of ${path}`).toBeGreaterThanOrEqual(0);
    }
    start += rowCount!;
  }
}

describe("an ORC file gives back its types, ids, values and bounds", () => {
  it.each(CASES)("$name", async ({ write }) => {
    const file = await write();
    await expectReadsBack(file);
    await expectSoundStatistics(file);
  });

  it("with the types that only other formats bring", async () => {
    const fields = [
      field("nothing", { kind: "null" }),
      field("interval", { kind: "interval" }),
      field("duration", { kind: "duration", unit: "ms" }),
      field("seconds", { kind: "timestamp", unit: "s", utc: true }),
      field("nanoseconds", "timestamp(ns)"),
      field("milliseconds", "timestamp(ms)"),
      field("empty", { kind: "struct", fields: [] }),
    ];
    const ends = [-(2n ** 63n), 2n ** 63n - 1n];
    const seconds = [-1n, 2n ** 53n];
    const columns = [[null, null], [new Uint8Array(16).fill(7), null], ends, seconds, ends, ends, [[], null]];
    await expectReadsBack(await fileOfColumns(fields, columns));
  });
});
