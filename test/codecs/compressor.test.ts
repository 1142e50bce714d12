import fc from "fast-check";
import { compressSync, uncompressSync } from "snappy";
import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { loadCompressors } from "../../src/codecs/compressor.ts";

const workspace = new Workspace();
const startStream = await loadCompressors(workspace, "snappy");

function compress(compressor, parts) {
  workspace.scratch.reset();
  workspace.output.reset();
  const spans = compressor(parts.map((part) => workspace.copyIn(part)));
  return Buffer.concat(spans.map((span) => workspace.viewOf(span)));
}

function wordsBelow(limit, count, seed) {
  const numbers = fc.sample(fc.noBias(fc.bigInt(0n, limit - 1n)), { numRuns: count, seed });
  return Buffer.from(BigUint64Array.from(numbers).buffer);
}

test.each([
  ["a sequence", Buffer.from(BigUint64Array.from({ length: 20_000 }, (_, row) => BigInt(row)).buffer)],
  ["ids", wordsBelow(10n ** 7n, 20_000, 1)],
  ["amounts", wordsBelow(10n ** 9n, 20_000, 2)],
  ["noise", wordsBelow(2n ** 64n, 20_000, 3)],
  ["text", Buffer.from("every type and value survives ".repeat(3000))],
])("Snappy's library reads %s back, and would not make it much smaller", (_, input) => {
  const block = compress(startStream(), [input]);
  expect(uncompressSync(block).equals(input)).toBe(true);
  expect(block.length).toBeLessThan(compressSync(input).length * 1.07);
});

test("Snappy's library reads any mix of repeats and noise back", () => {
  const piece = fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }), fc.nat(400));
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    const input = Buffer.concat(
      [...pieces, ...pieces].map(([bytes, count]) => Buffer.alloc(count * count, bytes)),
    );
    expect(uncompressSync(compress(startStream(), [input])).equals(input)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a method that was chosen for one block holds any later one", () => {
  const later = fc.array(
    fc.oneof(
      fc.uint8Array({ maxLength: 80 }),
      fc.constant(Buffer.alloc(70_000)),
      fc.constant(wordsBelow(2n ** 44n, 9000, 4)),
    ),
    { maxLength: 3 },
  );
  const property = fc.property(fc.constantFrom(8n, 20n, 30n, 36n, 64n), later, (bits, parts) => {
    const compressor = startStream();
    compress(compressor, [wordsBelow(2n ** bits, 1000, 5)]);
    expect(uncompressSync(compress(compressor, parts)).equals(Buffer.concat(parts))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
