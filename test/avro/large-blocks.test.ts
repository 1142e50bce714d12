import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { loadCodec } from "../../src/codecs/codec.ts";
import { openReader } from "../../src/formats/avro/reader.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { readColumns } from "../support/mutate.ts";
import { avroBytesOf, CODECS, containerOf, expectedOf, long, sized, withOptions } from "./support.ts";

const SPEC = {
  name: "large",
  numRows: 6000,
  columns: [
    { name: "noise", type: "binary", length: { min: 1000, max: 3000 }, nullRatio: 0.1 },
    { name: "list", type: "list<int64>", length: { min: 0, max: 12 } },
  ],
};
const comparable = (values) => values.map((value) => Buffer.from(value ?? "null").toString("latin1"));

test.each(CODECS)("a large block with %s is read through a window", async (compression) => {
  const bytes = await avroBytesOf(withOptions(SPEC, { compression, blockSize: 8 << 20 }));
  const [{ columns }, expected] = [await readColumns(openReader, bytes), await expectedOf(SPEC)];
  expect(comparable(columns[0])).toEqual(comparable(expected.columns[0]));
  expect(columns[1]).toEqual(expected.columns[1]);
});

test("a large Snappy block's checksum is verified before its first row", async () => {
  const bytes = await avroBytesOf(withOptions(SPEC, { compression: "snappy", blockSize: 8 << 20 }));
  bytes[4_500_000] ^= 1;
  await expect(readColumns(openReader, bytes, { rowLimit: 1 })).rejects.toThrow(/damaged/);
});

/** One compressed block, of `count` rows that are each a kilobyte of zeros. */
function zerosIn(stored: Uint8Array, count: number, codec: string): Buffer {
  const empty = containerOf({ type: "fixed", name: "zeros", size: 1024 }, [], codec);
  return Buffer.concat([empty, long(count), sized(stored), empty.subarray(-16)]);
}

test.each([
  ["deflate", "deflate"],
  ["zstd", "zstandard"],
])("a small %s block that holds much is not expanded whole", async (codec, name) => {
  const count = 120 << 10;
  const bytes = zerosIn((await loadCodec(codec)).compress(Buffer.alloc(count * 1024)), count, name);
  const workspace = new Workspace();
  const reader = await openReader(workspace, inputOfBytes("test", bytes), {});
  let rowCount = 0;
  for await (const batch of reader.read(0, reader.fields)) {
    rowCount += batch.rowCount;
    workspace.scratch.reset();
  }
  expect(rowCount).toBe(count);
  expect(workspace.bytes.length).toBeLessThan(count * 1024);
});

test("a zstd block that holds 12 GB more than its rows is refused without being decoded", async () => {
  const fullBlockOfZeros = "02001000";
  const frame = Buffer.from(`28b52ffd0058${fullBlockOfZeros.repeat(100_000)}010000`, "hex");
  await expect(readColumns(openReader, zerosIn(frame, 1, "zstandard"))).rejects.toThrow(
    /bytes that it states/,
  );
});

test("rows of any length follow each other, across small and large blocks", async () => {
  const blocks = [[1, 2], [3, 9_000_000, 4, 3_000_000, 5], [6], [5_000_000]];
  const datums = blocks.map((lengths) => lengths.map((length) => sized(Buffer.alloc(length))));
  const { columns } = await readColumns(openReader, containerOf("bytes", datums));
  expect(columns[0].map((value) => value.length)).toEqual(blocks.flat());
});

test.each([
  ["bytes to spare", [Buffer.concat([sized(Buffer.alloc(5_000_000)), long(0)])]],
  ["too few bytes", [sized(Buffer.alloc(5_000_000)), long(9)]],
])("a large block with %s is refused", async (_, datums) => {
  await expect(readColumns(openReader, containerOf("bytes", [datums]))).rejects.toThrow(/damaged/);
});
