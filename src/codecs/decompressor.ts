import { setImmediate } from "node:timers/promises";
import { badInput, LakeproofError } from "../base/error.ts";
import type { Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { CodecName } from "./codec.ts";
import { decompressFrames } from "./frames.ts";
import { decodeLz4Frame } from "./lz4-frame.ts";
import { decodeZstdFrame, measureZstdFrame } from "./zstd-frame.ts";

/** Damaged input, or more output than the limit, gives a `LakeproofError` before the memory is taken. */
export interface Decompressor {
  /** `limit` is the length that the container states, or the most that it allows. */
  decompress(input: Span, limit: number, arena: Arena): Span;
  /** Returns the bytes written. Like a kernel, it may overwrite the slack after `target`. */
  decompressInto(input: Span, target: Span): number;
  /** Await this once a batch: native results are freed only when the event loop turns. Mostly it does nothing. */
  releaseMemory(): Promise<void>;
}

/**
 * Snappy, LZ4 and zstd are decoded in place by kernels. Their libraries can only give a new buffer, of a length
 * that the input dictates, which then has to be copied.
 */
interface InPlace {
  /** An upper bound on the decompressed size of undamaged input. */
  ceiling(input: Span): number;
  /** Returns the bytes written, or -1. */
  write(input: Span, target: Span): number;
}

type Native = (input: Buffer, limit: number) => Uint8Array;

const SNAPPY_MAX_RATIO = 22;
const LZ4_MAX_RATIO = 255;
const UNRELEASED_LIMIT = 1 << 23;

async function loadZlib(name: "gunzipSync" | "inflateRawSync" | "brotliDecompressSync"): Promise<Native> {
  const decompress = process.getBuiltinModule("node:zlib")[name];
  return (input, limit) => decompress(input, { maxOutputLength: Math.max(limit, 1), chunkSize: 1 << 16 });
}

const LOADERS: Record<CodecName, (workspace: Workspace) => Promise<InPlace | Native>> = {
  snappy: async ({ kernels }) => ({
    ceiling: ({ address, length }) =>
      Math.min(Math.max(kernels.statedSnappyLength(address, length), 0), length * SNAPPY_MAX_RATIO),
    write: (input, target) =>
      kernels.decompressSnappy(input.address, input.length, target.address, target.length),
  }),
  "lz4-block": async ({ kernels }) => ({
    ceiling: ({ length }) => length * LZ4_MAX_RATIO,
    write: (input, target) =>
      kernels.decompressLz4(input.address, input.length, target.address, target.length, 0),
  }),
  "lz4-frame": async (workspace) => ({
    ceiling: ({ length }) => length * LZ4_MAX_RATIO,
    write: (input, target) => decompressFrames(workspace, decodeLz4Frame, input, target),
  }),
  gzip: () => loadZlib("gunzipSync"),
  deflate: () => loadZlib("inflateRawSync"),
  brotli: () => loadZlib("brotliDecompressSync"),
  zstd: async (workspace) => ({
    ceiling: (input) =>
      Math.max(decompressFrames(workspace, measureZstdFrame, input, { address: 0, length: 0 }), 0),
    write: (input, target) => decompressFrames(workspace, decodeZstdFrame, input, target),
  }),
};

function checked<T>(name: CodecName, limit: number, decode: () => T | undefined): T {
  const message = () =>
    `The ${name} data is damaged, or holds more than the ${limit} bytes that are expected.`;
  let result: T | undefined;
  try {
    result = limit >= 0 ? decode() : undefined;
  } catch (cause) {
    throw cause instanceof LakeproofError ? cause : badInput(message(), { cause });
  }
  if (result === undefined) throw badInput(message());
  return result;
}

function inPlaceDecompressor(name: CodecName, { ceiling, write }: InPlace): Decompressor {
  const decompressInto = (input: Span, target: Span): number =>
    checked(name, target.length, () => {
      const length = write(input, target);
      return length < 0 ? undefined : length;
    });
  return {
    decompressInto,
    decompress(input, limit, arena) {
      const length = checked(name, limit, () => Math.min(limit, ceiling(input)));
      return arena.fill(length, (address) => decompressInto(input, { address, length }));
    },
    releaseMemory: () => Promise.resolve(),
  };
}

function nativeDecompressor(workspace: Workspace, name: CodecName, native: Native): Decompressor {
  let unreleased = 0;
  const decode = (input: Span, limit: number): Uint8Array =>
    checked(name, limit, () => {
      const result = native(workspace.viewOf(input), limit);
      unreleased += result.length;
      return result.length > limit ? undefined : result;
    });
  return {
    decompress: (input, limit, arena) => workspace.copyIn(decode(input, limit), arena),
    decompressInto(input, target) {
      const result = decode(input, target.length);
      workspace.bytes.set(result, target.address);
      return result.length;
    },
    async releaseMemory() {
      if (unreleased < UNRELEASED_LIMIT) return;
      unreleased = 0;
      // V8 lets over 100 MB of native results pile up. An untouched buffer takes no memory, but brings the
      // collection forward.
      Buffer.allocUnsafeSlow(UNRELEASED_LIMIT);
      await setImmediate();
    },
  };
}

export async function loadDecompressor(workspace: Workspace, name: CodecName): Promise<Decompressor> {
  const method = await LOADERS[name](workspace);
  return typeof method === "function"
    ? nativeDecompressor(workspace, name, method)
    : inPlaceDecompressor(name, method);
}
