import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRange } from "../../src/storage/input-file.ts";
import { RemoteInput } from "../../src/storage/remote-input.ts";

const MEGABYTE = 1 << 20;
const CONTENT = Buffer.alloc(24 * MEGABYTE, randomBytes(100_003));

function open(size = CONTENT.length) {
  const requests: number[] = [];
  async function fetchRange(offset: number, target: Uint8Array): Promise<void> {
    expect(offset + target.length).toBeLessThanOrEqual(size);
    requests.push(target.length);
    CONTENT.copy(target, 0, offset);
  }
  return { input: new RemoteInput("file", size, fetchRange, new AbortController()), requests };
}

async function expectRead(input: RemoteInput, offset: number, length: number): Promise<void> {
  const bytes = await readRange(input, offset, length);
  expect(bytes.equals(CONTENT.subarray(offset, offset + length))).toBe(true);
}

test("gives the right bytes whatever was announced", () => {
  const range = fc.record({ offset: fc.nat(15 * MEGABYTE), byteLength: fc.nat(9 * MEGABYTE) });
  const ranges = fc.array(range, { maxLength: 5 });
  const property = fc.asyncProperty(ranges, ranges, async (announced, others) => {
    const { input } = open();
    input.expect(announced);
    await Promise.all(
      [...announced, ...others].map(({ offset, byteLength }) => expectRead(input, offset, byteLength)),
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 20 });
});

test("fetches a small file once", async () => {
  const { input, requests } = open(500_000);
  input.fetchEnds();
  for (const offset of [499_990, 0, 300_000]) await expectRead(input, offset, 10);
  expect(requests).toEqual([500_000]);
});

test("joins the announced columns that are read side by side, and skips the others", async () => {
  const { input, requests } = open();
  const offsets = Array.from(
    { length: 100 },
    (_, column) => (column < 50 ? 0 : 10 * MEGABYTE) + column * 100_000,
  );
  input.expect(offsets.map((offset) => ({ offset, byteLength: 100_000 })));
  for (const page of [0, 50_000])
    for (const offset of offsets) await expectRead(input, offset + page, 50_000);
  expect(requests).toEqual([4_100_000, 900_000, 4_100_000, 900_000]);
});

test("fetches ever more for a reader that goes from front to back", async () => {
  const { input, requests } = open();
  for (let offset = 0; offset < CONTENT.length; offset += 1 << 16) await expectRead(input, offset, 1 << 16);
  expect(requests.length).toBeLessThan(10);
  expect(requests.reduce((sum, length) => sum + length)).toBe(CONTENT.length);
});
