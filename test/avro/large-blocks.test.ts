import { expect, test } from "vitest";
import { openReader } from "../../src/formats/avro/reader.ts";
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
