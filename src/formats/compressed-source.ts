import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { decodeZstd, firstFrameLength } from "../codecs/zstd-frames.ts";
import { LakeproofError } from "../schema/error.ts";
import { type InputFile, readRange } from "../storage/input-file.ts";
import type { ByteSource } from "./input-window.ts";

export type TextCodec = "gzip" | "zstd";

const READ_BYTES = 1 << 20;
/** The library decodes a frame at once. */
const MOST_FRAME_MEGABYTES = 1024;
const MOST_FRAME_BYTES = MOST_FRAME_MEGABYTES << 20;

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

function damaged(codec: TextCodec, cause: unknown): LakeproofError {
  return new LakeproofError(`The ${codec} data is cut short or damaged: ${(cause as Error).message}.`, {
    cause,
  });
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

function frameTooLarge(): LakeproofError {
  return new LakeproofError(
    `A zstd frame holds over ${MOST_FRAME_MEGABYTES} MB. Decompress the file, or compress it with pzstd or gzip.`,
  );
}

async function* zstdParts(file: InputFile): AsyncGenerator<Buffer> {
  const { Decoder } = await import("@toondepauw/node-zstd");
  const decoder = new Decoder();
  const decode = (frame: Buffer): Buffer => {
    try {
      return decodeZstd(frame, MOST_FRAME_BYTES, (bytes) => decoder.decodeSync(bytes));
    } catch (error) {
      throw damaged("zstd", error);
    }
  };
  let stored: Buffer = Buffer.alloc(0);
  for (let offset = 0; offset < file.size || stored.length > 0; ) {
    const length = firstFrameLength(stored) ?? (offset === file.size ? stored.length : undefined);
    if (length === undefined) {
      if (stored.length > MOST_FRAME_BYTES) throw frameTooLarge();
      const more = await readRange(
        file,
        offset,
        Math.min(Math.max(READ_BYTES, stored.length), file.size - offset),
      );
      stored = Buffer.concat([stored, more]);
      offset += more.length;
      // Native results are freed when the event loop turns.
      await setImmediate();
      continue;
    }
    const text = decode(stored.subarray(0, length));
    if (text.length > MOST_FRAME_BYTES) throw frameTooLarge();
    stored = stored.subarray(length);
    yield text;
  }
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
