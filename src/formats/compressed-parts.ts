import { Readable } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflateRaw } from "node:zlib";
import { badInput, type LakeproofError } from "../base/error.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { CodecName } from "../codecs/codec.ts";
import { loadDecompressor } from "../codecs/decompressor.ts";
import type { FrameDecoder } from "../codecs/frames.ts";
import { decodeLz4Frame } from "../codecs/lz4-frame.ts";
import { SlidingRoom } from "../codecs/sliding-room.ts";
import { decodeZstdFrame } from "../codecs/zstd-frame.ts";
import type { FileRange } from "../storage/input-file.ts";
import { type InputFile, readRange } from "../storage/input-file.ts";
import { damaged } from "./damaged.ts";
import { type ByteSource, InputWindow, sourceOfFile } from "./input-window.ts";
import { loadRange } from "./load-ranges.ts";

// Decompression bit by bit, for data that is too large to be held whole.

export type StreamCodec = Exclude<CodecName, "lz4-block">;

export interface StoredBytes extends FileRange {
  file: InputFile;
}

export type Parts = AsyncGenerator<Uint8Array, void>;

const PART_BYTES = 1 << 18;
/** How far back the matches of nearly all Snappy reach. */
const HISTORY_BYTES = 1 << 16;
/** Room for the longest element that such a compressor of Snappy makes. */
const SNAPPY_MARGIN = 1 << 17;
const FRAMED = {
  zstd: { name: "zstd", decodeFrame: decodeZstdFrame },
  "lz4-frame": { name: "LZ4", decodeFrame: decodeLz4Frame },
};
const ZLIB_STREAMS = { gzip: createGunzip, deflate: createInflateRaw, brotli: createBrotliDecompress };

function damagedData(codec: string, cause?: unknown): LakeproofError {
  const message = `The ${codec} data is cut short or damaged. Copy or write the file again.`;
  return badInput(message, { cause });
}

function sourceOf({ file, offset, byteLength }: StoredBytes): ByteSource {
  return sourceOfFile(file, offset, offset + byteLength);
}

export async function* storedParts({ file, offset, byteLength }: StoredBytes, partBytes = PART_BYTES): Parts {
  for (let done = 0; done < byteLength; done += partBytes) {
    yield await readRange(file, offset + done, Math.min(partBytes, byteLength - done));
  }
}

/** Node stops in silence at a zero after a gzip member. So do gzip and Java, but Python reads on. */
async function checkPadding({ file, offset, byteLength }: StoredBytes, used: number): Promise<void> {
  for await (const part of storedParts({ file, offset: offset + used, byteLength: byteLength - used })) {
    if (part.every((byte) => byte === 0)) continue;
    throw damaged(`its gzip data ends at byte ${offset + used}, and more follows after a padding of zeros`);
  }
}

async function* zlibParts(stored: StoredBytes, codec: keyof typeof ZLIB_STREAMS): Parts {
  const input = Readable.from(storedParts(stored), { objectMode: false });
  const output = ZLIB_STREAMS[codec]({ chunkSize: PART_BYTES });
  input.on("error", (error) => output.destroy(error));
  try {
    yield* input.pipe(output);
  } catch (error) {
    throw error === input.errored ? error : damagedData(codec, error);
  } finally {
    input.destroy();
  }
  if (codec === "gzip") await checkPadding(stored, output.bytesWritten);
}

/** Copies out what was written at `start`, and moves its end to where the next part's history lies. */
function takePart(workspace: Workspace, start: number, length: number): Uint8Array {
  const part = workspace.copyOut({ address: start, length });
  workspace.bytes.copyWithin(start - HISTORY_BYTES, start + length - HISTORY_BYTES, start + length);
  return part;
}

async function* frameParts(workspace: Workspace, stored: StoredBytes, codec: keyof typeof FRAMED): Parts {
  const { name, decodeFrame } = FRAMED[codec];
  const window = new InputWindow(workspace, sourceOf(stored));
  const room = new SlidingRoom(workspace);
  let frame: ReturnType<FrameDecoder> | undefined;
  try {
    do {
      frame = decodeFrame(workspace, room);
      let step = frame.next();
      while (!step.done) {
        const needed = step.value;
        if (window.length < needed) await window.extendTo(needed + PART_BYTES);
        if (window.length < needed) throw damagedData(name);
        step = frame.next(window.address);
        window.skip(needed);
        const part = room.take();
        if (part.length > 0) yield part;
      }
      if (!step.value) throw damagedData(name);
      await window.extendTo(1);
    } while (window.length > 0);
  } finally {
    frame?.return(false);
    room.close();
    await window.close();
  }
}

/** Snappy allows matches at any distance and literals of any length. A block that has them is decoded whole. */
async function* snappyParts(workspace: Workspace, stored: StoredBytes, limit: number): Parts {
  const window = new InputWindow(workspace, sourceOf(stored));
  const arena = workspace.createArena();
  try {
    const consumed = arena.allocate(4);
    const start = arena.allocate(HISTORY_BYTES + PART_BYTES + SNAPPY_MARGIN) + HISTORY_BYTES;
    await window.extendTo(PART_BYTES + SNAPPY_MARGIN);
    const stated = workspace.kernels.statedSnappyLength(window.address, window.length);
    if (stated < 0) throw damagedData("snappy");
    window.skip(window.bytes.findIndex((byte) => byte < 0x80) + 1);
    let done = 0;
    while (window.length > 0) {
      const input = [window.address, window.length, window.isLast ? 0 : SNAPPY_MARGIN] as const;
      const output = [start, PART_BYTES, SNAPPY_MARGIN, Math.min(done, HISTORY_BYTES)] as const;
      const length = workspace.kernels.decompressSnappyPart(...input, ...output, consumed);
      if (length < 0 || done + length > stated) break;
      window.skip(workspace.uint32At(consumed, 0));
      done += length;
      yield takePart(workspace, start, length);
      if (window.length < PART_BYTES) await window.extendTo(PART_BYTES + SNAPPY_MARGIN);
    }
    if (window.length === 0 && done === stated) return;
    const block = await loadRange(workspace, arena, stored.file, stored.offset, stored.byteLength);
    const { address, length } = (await loadDecompressor(workspace, "snappy")).decompress(block, limit, arena);
    for (; done < length; done += PART_BYTES) {
      yield workspace.copyOut({ address: address + done, length: Math.min(PART_BYTES, length - done) });
    }
  } finally {
    arena.reset();
    await window.close();
  }
}

/** The content in parts, which are the caller's to keep. `limit` is the most that may be held at once. */
export function decompressedParts(
  workspace: Workspace,
  stored: StoredBytes,
  codec: StreamCodec | "none",
  limit: number,
): Parts {
  if (codec === "none") return storedParts(stored);
  if (codec === "snappy") return snappyParts(workspace, stored, limit);
  return codec === "zstd" || codec === "lz4-frame"
    ? frameParts(workspace, stored, codec)
    : zlibParts(stored, codec);
}

export function sourceOfParts(parts: Parts): ByteSource {
  let part: Uint8Array = new Uint8Array(0);
  return {
    async read(most, target) {
      while (part.length === 0) {
        const next = await parts.next();
        if (next.done) return 0;
        part = next.value;
      }
      const length = Math.min(most, part.length);
      target(length).set(part.subarray(0, length));
      part = part.subarray(length);
      return length;
    },
    close: () => parts.return(),
  };
}
