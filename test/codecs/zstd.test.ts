import { Decoder, Encoder } from "@toondepauw/node-zstd";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LakeproofError } from "../../src/base/error.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { loadDecompressor } from "../../src/codecs/decompressor.ts";
import { decompressedParts } from "../../src/formats/compressed-parts.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";

const workspace = new Workspace();
const { decompress } = await loadDecompressor(workspace, "zstd");
const library = new Decoder();

const decoded = (frame, limit = 1 << 24) =>
  workspace.scratch.scoped(() =>
    Buffer.from(workspace.copyOut(decompress(workspace.copyIn(frame), limit, workspace.scratch))),
  );

async function streamed(frame) {
  const parts = [];
  const stored = { file: inputOfBytes("test", frame), offset: 0, byteLength: frame.length };
  for await (const part of decompressedParts(workspace, stored, "zstd", 0)) parts.push(part);
  return Buffer.concat(parts);
}

let state = 1;
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}
const bytesOf = (length, byteAt) => Buffer.alloc(length).map((_, index) => byteAt(index));
const WORDS = fc.sample(fc.string({ minLength: 1, maxLength: 40 }), { seed: 1, numRuns: 900 });
const NOISE = bytesOf(140_000, () => below(256));

/** Between them, they lead the compressor to each kind of block, literals, table and length. */
const SHAPES = {
  words: (length) =>
    Buffer.from(Array.from({ length: length >> 2 }, () => WORDS[below(below(900))]).join(" ")).subarray(
      0,
      length,
    ),
  "small integers": (length) => bytesOf(length, (index) => (index % 8 < 2 ? below(200) : 0)),
  "few symbols": (length) => bytesOf(length, () => below(below(9))),
  "many symbols": (length) => bytesOf(length, () => below(below(257))),
  "one literal between matches": (length) => {
    const known = NOISE.subarray(0, 999);
    const pieces = Array.from({ length: length >> 4 }, () => [
      known.subarray(below(970)).subarray(0, 20),
      Buffer.of(7),
    ]);
    return Buffer.concat([known, ...pieces.flat()]).subarray(0, length);
  },
  "shortest matches": (length) => bytesOf(length, (index) => (index % 4 === 0 ? below(256) : index % 4)),
  "long literals and matches": (length) =>
    Buffer.concat(
      Array.from({ length: 60 }, () => NOISE.subarray(below(9000)).subarray(0, 2 ** below(18) + below(99))),
    ).subarray(0, length),
  "one byte": (length) => Buffer.alloc(length, 9),
};

test.each(Object.keys(SHAPES))("%s come back from every level of the library", async (shape) => {
  for (const length of [0, 1, 30, 200, 1100, 20_000, 300_000]) {
    const content = SHAPES[shape](length);
    for (const level of [-5, 1, 3, 9, 16]) {
      const frame = new Encoder(level).encodeSync(content);
      expect(decoded(frame, content.length).equals(content), `${length} bytes at ${level}`).toBe(true);
      expect((await streamed(frame)).equals(content), `${length} bytes at ${level}`).toBe(true);
    }
  }
});

test.each(Object.keys(SHAPES))("damaged %s are refused, or read as the library reads them", (shape) => {
  const frame = new Encoder(9).encodeSync(SHAPES[shape](2500));
  for (let round = 0; round < 700; round++) {
    const damaged = Buffer.from(frame);
    damaged[4 + below(below(frame.length - 3))] ^= 1 << below(8);
    let content: Buffer;
    try {
      content = decoded(damaged);
    } catch (error) {
      expect(error).toBeInstanceOf(LakeproofError);
      expect(error.cause).toBeUndefined();
      continue;
    }
    // The library does not take a window of over 128 MB, even where the content is short.
    if (damaged[5] === frame[5]) expect(content.equals(library.decodeSync(damaged))).toBe(true);
  }
});

test.each([
  ["no literals and no sequences", "28b52ffd2000 150000 00 00", ""],
  ["a count of no sequences in two bytes", "28b52ffd2002 2d0000 106f6b 8000", "ok"],
  ["literals of one byte", "28b52ffd2003 1d0000 1978 00", "xxx"],
  ["a size in eight bytes", "28b52ffde00200000000000000 110000 6f6b", "ok"],
  ["a dictionary id of 0", "28b52ffd210002 110000 6f6b", "ok"],
  ["skippable frames around it", "5a2a4d1802000000ffff 28b52ffd2002 110000 6f6b 502a4d1800000000", "ok"],
])("a frame may have %s", async (_, hex, text) => {
  const frame = Buffer.from(hex.replaceAll(" ", ""), "hex");
  expect([`${decoded(frame)}`, `${await streamed(frame)}`]).toEqual([text, text]);
});

test.each([
  ["another size than it states", "28b52ffd2003 110000 6f6b", /damaged/],
  ["a reserved kind of block", "28b52ffd2002 170000 6f6b", /damaged/],
  ["tables to repeat and none before", "28b52ffd2005 350000 106f6b 01fc01", /damaged/],
  ["a match before its start", "28b52ffd2005 4d0000 106f6b 0154 020500 20", /damaged/],
  ["a dictionary", "28b52ffd210702 110000 6f6b", /needs a dictionary/],
])("a frame with %s is refused", async (_, hex, message) => {
  const frame = Buffer.from(hex.replaceAll(" ", ""), "hex");
  expect(() => decoded(frame)).toThrow(message);
  await expect(streamed(frame)).rejects.toThrow(message);
});

test("streams that take turns keep their own tables and history", async () => {
  const contents = [SHAPES.words(1_500_000), SHAPES["small integers"](1_500_000)];
  const found = await Promise.all(contents.map((content) => streamed(new Encoder(1).encodeSync(content))));
  expect(found.map((content, index) => content.equals(contents[index]))).toEqual([true, true]);
});
