import { LakeproofError } from "../schema/error.ts";

export type CodecName = "snappy" | "gzip" | "deflate" | "zstd" | "brotli" | "lz4-block" | "lz4-frame";

/** The input may be a view of a workspace; the result never is. Native results are freed when the event loop turns. */
export interface Codec {
  compress(input: Uint8Array): Uint8Array;
  /** `limit` is the length that the container states, or the most that it allows. Damaged input throws. */
  decompress(input: Uint8Array, limit: number): Uint8Array;
}

// The fastest levels: higher ones gain little on generated data.
const ZSTD_LEVEL = 1;
const BROTLI_QUALITY = 1;
const ZLIB_LEVEL = 1;

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

const LOADERS: Record<CodecName, () => Promise<Codec>> = {
  async snappy() {
    const { compressSync, uncompressSync } = await import("snappy");
    return {
      compress: (input) => compressSync(input),
      decompress: (input) => uncompressSync(input) as Buffer,
    };
  },
  async gzip() {
    const { gzipSync, gunzipSync } = await import("node:zlib");
    return {
      compress: (input) => gzipSync(input, { level: ZLIB_LEVEL }),
      decompress: (input, limit) => gunzipSync(input, { maxOutputLength: Math.max(limit, 1) }),
    };
  },
  async deflate() {
    const { deflateRawSync, inflateRawSync } = await import("node:zlib");
    return {
      compress: (input) => deflateRawSync(input, { level: ZLIB_LEVEL }),
      decompress: (input, limit) => inflateRawSync(input, { maxOutputLength: Math.max(limit, 1) }),
    };
  },
  async brotli() {
    const { brotliCompressSync, brotliDecompressSync, constants } = await import("node:zlib");
    return {
      compress: (input) =>
        brotliCompressSync(input, { params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY } }),
      decompress: (input, limit) => brotliDecompressSync(input, { maxOutputLength: Math.max(limit, 1) }),
    };
  },
  async zstd() {
    const { Encoder, Decoder } = await import("@toondepauw/node-zstd");
    const encoder = new Encoder(ZSTD_LEVEL);
    const decoder = new Decoder();
    return {
      compress: (input) => encoder.encodeSync(asBuffer(input)),
      decompress: (input) => decoder.decodeSync(asBuffer(input)),
    };
  },
  async "lz4-block"() {
    // The library puts the uint32 length before a block, which the formats do not.
    const { compressSync, uncompressSync } = await import("lz4-napi");
    return {
      compress: (input) => compressSync(asBuffer(input)).subarray(4),
      decompress: (input, limit) =>
        uncompressSync(Buffer.concat([new Uint8Array(Uint32Array.of(limit).buffer), input])),
    };
  },
  async "lz4-frame"() {
    const { compressFrameSync, decompressFrameSync } = await import("lz4-napi");
    return {
      compress: (input) => compressFrameSync(asBuffer(input)),
      decompress: (input) => decompressFrameSync(asBuffer(input)),
    };
  },
};

export async function loadCodec(name: CodecName): Promise<Codec> {
  const { compress, decompress } = await LOADERS[name]();
  return {
    compress,
    decompress(input, limit) {
      try {
        return decompress(input, limit);
      } catch (cause) {
        throw new LakeproofError(`The ${name} data is damaged: ${(cause as Error).message}`, { cause });
      }
    },
  };
}
