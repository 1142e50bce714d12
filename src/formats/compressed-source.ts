import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import type { Workspace } from "../batch/workspace.ts";
import { decodeLz4Frame, LZ4_HISTORY_BYTES, LZ4_MOST_BLOCK_BYTES } from "../codecs/lz4-frame.ts";
import { smallFrameLength } from "../codecs/zstd-frames.ts";
import { LakeproofError } from "../schema/error.ts";
import { type InputFile, readRange } from "../storage/input-file.ts";
import { type ByteSource, InputWindow, sourceOfFile } from "./input-window.ts";
import type { FileRange } from "./load-ranges.ts";

export type TextCodec = "gzip" | "zstd";
export type FrameCodec = "lz4-frame" | "zstd";

const READ_BYTES = 1 << 20;
const SMALL_FRAME_BYTES = 16 << 20;
const SMALL_FRAME_STORED_BYTES = 4 << 20;

const SIGNATURES: [TextCodec, RegExp][] = [
  ["gzip", /^1f8b/],
  // A frame, or one to skip.
  ["zstd", /^(28b52ffd|5.2a4d18)/],
];

/** By the file's first bytes, with which no text starts. */
export async function textCodecOf(file: InputFile): Promise<TextCodec | undefined> {
  const start = (await readRange(file, 0, Math.min(4, file.size))).toString("hex");
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

function damaged(codec: string, cause?: unknown): LakeproofError {
  const message = `The ${codec} data is cut short or damaged. Copy or write the file again.`;
  return new LakeproofError(message, { cause });
}

async function* storedParts(file: InputFile): AsyncGenerator<Buffer> {
  for (let offset = 0; offset < file.size; offset += READ_BYTES) {
    yield await readRange(file, offset, Math.min(READ_BYTES, file.size - offset));
  }
}

async function* gzipParts(file: InputFile): AsyncGenerator<Buffer> {
  const stored = Readable.from(storedParts(file), { objectMode: false });
  const gunzip = createGunzip({ chunkSize: READ_BYTES / 4 });
  stored.on("error", (error) => gunzip.destroy(error));
  try {
    yield* stored.pipe(gunzip);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? damaged("gzip", error) : error;
  } finally {
    stored.destroy();
  }
}

async function* streamedZstdParts(source: ByteSource): AsyncGenerator<Buffer> {
  const { decodeZstdStream } = await import("../codecs/zstd-stream.ts");
  yield* decodeZstdStream(source.read);
}

/** The native decoder is twice as fast as the streaming one, but takes whole frames. It goes as far as they are small. */
async function* zstdParts(file: InputFile): AsyncGenerator<Buffer> {
  const { Decoder } = await import("@toondepauw/node-zstd");
  const decoder = new Decoder();
  const decode = (frame: Buffer): Buffer => {
    try {
      return decoder.decodeSync(frame);
    } catch (error) {
      throw damaged("zstd", error);
    }
  };
  const parts = storedParts(file);
  let stored: Buffer = Buffer.alloc(0);
  let decoded = 0;
  while (decoded < file.size) {
    const length = smallFrameLength(stored, SMALL_FRAME_BYTES);
    if (length !== undefined) {
      yield decode(stored.subarray(0, length));
      stored = stored.subarray(length);
      decoded += length;
      // Native results are freed when the event loop turns.
      await setImmediate();
      continue;
    }
    const more = stored.length < SMALL_FRAME_STORED_BYTES ? (await parts.next()).value : undefined;
    if (!more) return yield* streamedZstdParts(sourceOfFile(file, decoded));
    stored = Buffer.concat([stored, more]);
  }
}

async function* lz4Parts(workspace: Workspace, source: ByteSource): AsyncGenerator<Buffer> {
  const window = new InputWindow(workspace, source);
  const arena = workspace.createArena();
  const start = arena.allocate(LZ4_HISTORY_BYTES + LZ4_MOST_BLOCK_BYTES) + LZ4_HISTORY_BYTES;
  const room = { address: start, length: LZ4_MOST_BLOCK_BYTES };
  let frame: ReturnType<typeof decodeLz4Frame> | undefined;
  try {
    do {
      frame = decodeLz4Frame(workspace, room);
      let step = frame.next();
      while (!step.done) {
        const needed = step.value;
        if (window.length < needed) await window.extendTo(needed + READ_BYTES);
        if (window.length < needed) throw damaged("LZ4");
        step = frame.next(window.address);
        window.skip(needed);
        if (room.address === start) continue;
        yield workspace.viewOf({ address: start, length: room.address - start });
        workspace.bytes.copyWithin(start - LZ4_HISTORY_BYTES, room.address - LZ4_HISTORY_BYTES, room.address);
        room.address = start;
        room.length = LZ4_MOST_BLOCK_BYTES;
      }
      if (!step.value) throw damaged("LZ4");
      await window.extendTo(1);
    } while (window.length > 0);
  } finally {
    frame?.return(false);
    arena.reset();
    await window.close();
  }
}

/** The content of the frames in a range of a file. Each part is to be used at once. */
export function partsOfFrames(
  workspace: Workspace,
  file: InputFile,
  { offset, byteLength }: FileRange,
  codec: FrameCodec,
): AsyncIterable<Buffer> {
  const source = sourceOfFile(file, offset, offset + byteLength);
  return codec === "zstd" ? streamedZstdParts(source) : lz4Parts(workspace, source);
}

/** The decompressed bytes of a whole file. */
export function sourceOfCompressed(file: InputFile, codec: TextCodec): ByteSource {
  const parts = codec === "gzip" ? gzipParts(file) : zstdParts(file);
  let part: Buffer = Buffer.alloc(0);
  return {
    async read(most, target) {
      while (part.length === 0) {
        const next = await parts.next();
        if (next.done) return 0;
        part = next.value;
      }
      const length = part.copy(target(Math.min(most, part.length)));
      part = part.subarray(length);
      return length;
    },
    close: () => parts.return(undefined),
  };
}
