import fc from "fast-check";
import { compressFrameSync } from "lz4-napi";
import { compressSync, uncompressSync } from "snappy";
import { describe, expect, test } from "vitest";
import { LakeproofError } from "../../src/base/error.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { type CodecName, loadCodec } from "../../src/codecs/codec.ts";
import { loadDecompressor } from "../../src/codecs/decompressor.ts";

const outsideCodec = (name) => (name === "snappy" ? { compress: compressSync } : loadCodec(name));

const CODECS: CodecName[] = ["snappy", "gzip", "deflate", "zstd", "brotli", "lz4-block", "lz4-frame"];
const workspace = new Workspace();

async function decompressorOf(name: CodecName) {
  const decompressor = await loadDecompressor(workspace, name);
  return (bytes: Uint8Array, limit: number) =>
    workspace.scratch.scoped(() =>
      Buffer.from(
        workspace.copyOut(decompressor.decompress(workspace.copyIn(bytes), limit, workspace.scratch)),
      ),
    );
}

/** Stretches that repeat at every short distance. */
const repetitive = fc
  .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 400 }), fc.nat(20), fc.nat(9000)))
  .map((parts) =>
    Buffer.concat(
      parts.flatMap(([bytes, period, length]) => [
        bytes,
        Buffer.alloc(length, bytes.subarray(0, period + 1)),
      ]),
    ),
  );

describe.each(CODECS)("%s", (name) => {
  test("gives back what the library compressed", async () => {
    const [{ compress }, decompress] = [await outsideCodec(name), await decompressorOf(name)];
    const holds = (bytes: Buffer, spare: number) =>
      decompress(compress(bytes), bytes.length + spare).equals(bytes);
    fc.assert(fc.property(repetitive, fc.constantFrom(0, 1 << 20), holds), { seed: 1 });
  });

  test("refuses more than the limit, and a cut", async () => {
    const [{ compress }, decompress] = [await outsideCodec(name), await decompressorOf(name)];
    const block = compress(Buffer.alloc(1_000_000, "lakeproof"));
    for (const limit of [-1, 0, 1000, 999_999])
      expect(() => decompress(block, limit)).toThrow(LakeproofError);
    expect(() => decompress(block.subarray(0, -3), 1_000_000)).toThrow(LakeproofError);
  });

  test("survives damage to any byte", async () => {
    const [{ compress }, decompress] = [await outsideCodec(name), await decompressorOf(name)];
    const original = Buffer.from(Array.from({ length: 300 }, (_, index) => index ** 2 % 50).join());
    const block = compress(original);
    for (const position of block.keys()) {
      const damaged = Uint8Array.from(block).fill(0xff, position, position + 2);
      try {
        decompress(damaged, original.length);
      } catch (error) {
        expect(error).toBeInstanceOf(LakeproofError);
        expect((error as Error).cause).not.toBeInstanceOf(WebAssembly.RuntimeError);
      }
    }
  });
});

describe("a Snappy block of many short elements", () => {
  const words = fc.sample(fc.string({ minLength: 1, maxLength: 20 }), { seed: 1, numRuns: 60 });
  const textOf = (seed, numRuns) =>
    Buffer.from(fc.sample(fc.constantFrom(...words), { seed, numRuns }).join(" "));

  test.each([500, 3000, 20_000])("gives back %i words", async (count) => {
    const [decompress, text] = [await decompressorOf("snappy"), textOf(count, count)];
    expect(decompress(compressSync(text), text.length).equals(text)).toBe(true);
  });

  test("is read or refused after damage, as the library does", async () => {
    const [decompress, text] = [await decompressorOf("snappy"), textOf(1, 1200)];
    const block = compressSync(text);
    const outcomeOf = (read) => {
      try {
        return read().toString("latin1");
      } catch (error) {
        expect((error as Error).cause).not.toBeInstanceOf(WebAssembly.RuntimeError);
        return "refused";
      }
    };
    for (let position = 3; position < 1500; position++) {
      const damaged = Buffer.from(block).fill([0, 0xff, 2][position % 3], position, position + 1);
      expect(outcomeOf(() => decompress(damaged, text.length))).toBe(
        outcomeOf(() => uncompressSync(damaged)),
      );
    }
  });
});

test.each<CodecName>(["zstd", "gzip", "lz4-frame"])("%s frames may lie back to back", async (name) => {
  const [{ compress }, decompress] = [await outsideCodec(name), await decompressorOf(name)];
  const frames = Buffer.concat([compress(Buffer.from("lake")), compress(Buffer.from("proof"))]);
  expect(decompress(frames, 9).toString()).toBe("lakeproof");
});

test.each(["contentChecksum", "blockChecksums"])("the %s of an LZ4 frame is verified", async (option) => {
  const decompress = await decompressorOf("lz4-frame");
  const compress = (bytes) => compressFrameSync(bytes, { [option]: true });
  const holds = (bytes: Buffer) => decompress(compress(bytes), bytes.length).equals(bytes);
  for (let length = 0; length < 40; length++) expect(holds(Buffer.alloc(length, "lakeproof"))).toBe(true);
  fc.assert(fc.property(repetitive, holds), { seed: 1, numRuns: 20 });
  const frame = compress("lakeproof");
  frame[frame.indexOf("proof")] = 0;
  expect(() => decompress(frame, 9)).toThrow(LakeproofError);
});

describe("a zstd frame of many blocks that states no size", () => {
  /** Repeats the one compressed block that the library makes of `length` equal bytes. */
  async function frameOf(length: number, blockCount: number) {
    const frame = Buffer.from((await loadCodec("zstd")).compress(Buffer.alloc(length, 7)));
    const inner = Buffer.from(frame.subarray(6));
    inner[0]! &= ~1;
    return Buffer.concat([frame.subarray(0, 6), ...Array(blockCount - 1).fill(inner), frame.subarray(6)]);
  }

  test.each([200_000, 300_000])("is read under a limit of %i", async (limit) => {
    const decompress = await decompressorOf("zstd");
    expect(decompress(await frameOf(1000, 200), limit).equals(Buffer.alloc(200_000, 7))).toBe(true);
  });

  test("is refused at once if it holds far more than the limit", async () => {
    const decompress = await decompressorOf("zstd");
    const frame = Buffer.from(`28b52ffd0058${"02001000".repeat(100_000)}010000`, "hex");
    const before = workspace.bytes.length;
    expect(() => decompress(frame, 1_000_000)).toThrow(/more than the 1000000 bytes/);
    expect(workspace.bytes.length - before).toBeLessThan(1 << 26);
  });
});
