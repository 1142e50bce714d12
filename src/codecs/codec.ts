export type CodecName = "snappy" | "gzip" | "deflate" | "zstd" | "brotli" | "lz4-block" | "lz4-frame";

type LibraryCodecName = Exclude<CodecName, "snappy">;

/** The input may be a view of a workspace; the result never is. Native results are freed when the event loop turns. */
export interface Codec {
  compress(input: Uint8Array): Uint8Array;
}

// The fastest levels: higher ones gain little on generated data.
const ZSTD_LEVEL = 1;
const BROTLI_QUALITY = 1;
const ZLIB_LEVEL = 1;

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

const LOADERS: Record<LibraryCodecName, () => Promise<Codec["compress"]>> = {
  async gzip() {
    const { gzipSync } = await import("node:zlib");
    return (input) => gzipSync(input, { level: ZLIB_LEVEL });
  },
  async deflate() {
    const { deflateRawSync } = await import("node:zlib");
    return (input) => deflateRawSync(input, { level: ZLIB_LEVEL });
  },
  async brotli() {
    const { brotliCompressSync, constants } = await import("node:zlib");
    return (input) =>
      brotliCompressSync(input, { params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY } });
  },
  async zstd() {
    const { Encoder } = await import("@toondepauw/node-zstd");
    const encoder = new Encoder(ZSTD_LEVEL);
    return (input) => encoder.encodeSync(asBuffer(input));
  },
  async "lz4-block"() {
    // The library puts the uint32 length before a block, which the formats do not.
    const { compressSync } = await import("lz4-napi");
    return (input) => compressSync(asBuffer(input)).subarray(4);
  },
  async "lz4-frame"() {
    const { compressFrameSync } = await import("lz4-napi");
    return (input) => compressFrameSync(asBuffer(input));
  },
};

export async function loadCodec(name: LibraryCodecName): Promise<Codec> {
  return { compress: await LOADERS[name]() };
}
