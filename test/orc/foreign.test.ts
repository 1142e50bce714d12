import { describe, expect, it } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { TYPE_KINDS, type TypeKind } from "../../src/formats/orc/enums.ts";
import {
  type ColumnStatistics,
  FOOTER,
  METADATA,
  POSTSCRIPT,
  STRIPE_FOOTER,
  STRIPE_STATISTICS,
  type TypeMessage,
} from "../../src/formats/orc/messages.ts";
import { openReader } from "../../src/formats/orc/reader.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { fuzzReader, readColumns } from "../support/mutate.ts";

interface Parts {
  type?: TypeMessage;
  /** Hex, by the stream's kind. */
  streams?: Record<number, string>;
  isV2?: boolean;
  statistics?: ColumnStatistics;
  writerVersion?: number;
  writerTimezone?: string;
  footer?: Parameters<typeof FOOTER.encode>[0];
}

/** A file of one column at its root, with what lakeproof's own writer never makes. */
function handMade(kind: TypeKind, numberOfRows: number, parts: Parts): Buffer {
  const { type, streams = {}, isV2 = true, statistics = {}, writerVersion = 9, writerTimezone } = parts;
  const data = Object.values(streams).map((hex) => Buffer.from(hex, "hex"));
  const stripeFooter = STRIPE_FOOTER.encode({
    streams: Object.keys(streams).map((code, index) => ({ kind: Number(code), length: data[index]!.length })),
    columns: [{ kind: isV2 ? 2 : 0 }],
    writerTimezone,
  });
  const columns = [{ numberOfValues: numberOfRows, ...statistics }];
  const metadata = METADATA.encode({ stripes: [STRIPE_STATISTICS.encode({ columns })] });
  const footer = FOOTER.encode({
    stripes: [
      { offset: 3, dataLength: Buffer.concat(data).length, footerLength: stripeFooter.length, numberOfRows },
    ],
    types: [{ kind: TYPE_KINDS.indexOf(kind), ...type }],
    statistics: columns,
    ...parts.footer,
  });
  const lengths = { footerLength: footer.length, metadataLength: metadata.length };
  const postscript = POSTSCRIPT.encode({ ...lengths, version: [0, 12], writerVersion, magic: "ORC" });
  const tail = [metadata, footer, postscript, Uint8Array.of(postscript.length)];
  return Buffer.concat([Buffer.from("ORC"), ...data, stripeFooter, ...tail]);
}

async function valuesOf(...parameters: Parameters<typeof handMade>) {
  return (await readColumns(openReader, handMade(...parameters))).columns[0];
}

async function statisticsOf(kind: TypeKind, parts: Parts) {
  const { splits } = await openReader(new Workspace(), inputOfBytes("test", handMade(kind, 3, parts)), {});
  return splits[0]!.statistics!(["value"]);
}

/** A base of -1000 and 8 bits a value, with 0x123 above the bits of the third. */
const PATCHED_RUN = "8e032b2183e801020304848c";

it("reads the bigint in which Spark stores a timestamp without a zone", async () => {
  const type = { attributes: [{ key: "spark.sql.catalyst.type", value: "timestamp_ntz" }] };
  const file = handMade("bigint", 4, { type, streams: { 1: PATCHED_RUN } });
  const { fields } = await openReader(new Workspace(), inputOfBytes("test", file), {});
  expect(fields[0]!.type).toEqual({ kind: "timestamp", unit: "us", utc: false });
  expect((await readColumns(openReader, file)).columns[0]![0]).toBe(-999n);
});

describe("runs that only other writers make", () => {
  it("patched base", async () => {
    expect(await valuesOf("bigint", 4, { streams: { 1: PATCHED_RUN } })).toEqual([
      -999n,
      -998n,
      0x12303n - 1000n,
      -996n,
    ]);
  });

  it("version 1, a run and then literals", async () => {
    expect(await valuesOf("int", 5, { isV2: false, streams: { 1: "00ff14fe03d804" } })).toEqual([
      10n,
      9n,
      8n,
      -2n,
      300n,
    ]);
  });

  it.each([true, false])("survive damage, with version 2 being %s", async (isV2) => {
    const streams = { 1: isV2 ? PATCHED_RUN.repeat(20) : "00ff14fe03d804".repeat(16) };
    expect(
      (await fuzzReader(openReader, handMade("int", 80, { isV2, streams }), { runs: 150 })).refusals,
    ).toBeGreaterThan(20);
  });
});

describe("decimals with a scale for each value", () => {
  // 5, -120 and 7, at scales of 0, 3 and -1.
  const streams = { 1: "0aef010e", 5: "fd000601" };

  it.each([9, 30])("come to the column's scale at a precision of %d", async (precision) => {
    const values = await valuesOf("decimal", 3, { isV2: false, streams, type: { precision, scale: 2 } });
    expect(values).toEqual([500n, -12n, 7000n]);
  });

  it.each([
    { precision: 9, scale: 1 },
    { precision: 3, scale: 2 },
  ])("are never cut to %o", async (type) => {
    await expect(valuesOf("decimal", 3, { isV2: false, streams, type })).rejects.toThrow(
      "does not fit its type",
    );
  });
});

describe("timestamps", () => {
  // 2015-01-01 plus 200 days, with 1 nanosecond.
  const summer = { isV2: false, streams: { 1: "ff80b0bd10", 5: "ff08" } };
  const nanos = (text: string) => [BigInt(Date.parse(text)) * 1_000_000n + 1n];

  it.each([
    [undefined, "2015-07-20T00:00Z"],
    ["GMT+05:30", "2015-07-20T00:00Z"],
    ["Europe/Berlin", "2015-07-20T01:00Z"],
    ["Australia/Sydney", "2015-07-19T23:00Z"],
  ])("from the zone %s show the writer's clock", async (writerTimezone, expected) => {
    expect(await valuesOf("timestamp", 1, { ...summer, writerTimezone })).toEqual(nanos(expected));
    expect(await valuesOf("timestamp_instant", 1, { ...summer, writerTimezone })).toEqual(
      nanos("2015-07-20T00:00Z"),
    );
  });

  it("from an unknown zone are refused", async () => {
    await expect(valuesOf("timestamp", 1, { ...summer, writerTimezone: "Mars/Olympus" })).rejects.toThrow(
      "Mars/Olympus",
    );
  });

  it("are not rounded where far years leave only microseconds", async () => {
    const statistics = { timestamps: { minimumUtc: 0n, maximumUtc: 253_402_300_799_000n } };
    await expect(valuesOf("timestamp", 1, { ...summer, statistics })).rejects.toThrow(
      "does not fit timestamp(us)",
    );
  });
});

describe("statistics are left out", () => {
  it("from the first writer", async () => {
    const statistics = { integers: { minimum: 1n, maximum: 2n } };
    expect(await statisticsOf("int", { statistics })).toEqual({ min: 1n, max: 2n, nullCount: 0 });
    expect(await statisticsOf("int", { statistics, writerVersion: 0 })).toBeUndefined();
  });

  it("for floats that may include NaN", async () => {
    const withSum = (sum?: number) =>
      statisticsOf("double", { statistics: { doubles: { minimum: 0, maximum: 3, sum } } });
    expect(await withSum(6)).toEqual({ min: -0, max: 3, nullCount: 0, nanCount: 0 });
    expect(await withSum(Number.NaN)).toEqual({ nullCount: 0 });
    expect(await withSum()).toEqual({ nullCount: 0 });
  });

  it("for narrow decimals from Java's ORC 1.5.0 to 1.5.5", async () => {
    const parts = {
      type: { precision: 9, scale: 2 },
      statistics: { decimals: { minimum: "-1.5", maximum: "2" } },
    };
    expect(await statisticsOf("decimal", { ...parts, writerVersion: 6 })).toEqual({ nullCount: 0 });
    const fromCpp = await statisticsOf("decimal", { ...parts, writerVersion: 6, footer: { writer: 1 } });
    expect(fromCpp).toMatchObject({ min: -150n, max: 200n });
  });

  it("for timestamps in the writer's zone, and for Julian days", async () => {
    const timestamps = { minimum: 1n, maximum: 2n };
    expect(await statisticsOf("timestamp", { statistics: { timestamps } })).toEqual({ nullCount: 0 });
    const dates = { minimum: -200_000n, maximum: 0n };
    expect(await statisticsOf("date", { statistics: { dates } })).toEqual({ nullCount: 0 });
  });
});

it("widens other writers' bounds on local times by a day", async () => {
  const statistics = { timestamps: { minimumUtc: 86_400_000n, maximumUtc: 86_400_001n } };
  const bounds = { min: 0n, max: 172_800_001_999_999n };
  expect(await statisticsOf("timestamp", { statistics })).toMatchObject(bounds);
});

it("refuses encrypted columns, whose masks would pass for values", async () => {
  const footer = { encryption: { variants: [new Uint8Array(2)] } };
  await expect(valuesOf("int", 0, { footer })).rejects.toThrow("encrypted columns");
});

it("refuses to round a float that is marked as a float16", async () => {
  const type = { attributes: [{ key: "lakeproof.type", value: "float16" }] };
  const read = (hex: string) => valuesOf("float", 1, { type, streams: { 1: hex }, isV2: false });
  expect(await read("0000c03f")).toEqual([1.5]);
  await expect(read("cdcccc3d")).rejects.toThrow("float16");
});
