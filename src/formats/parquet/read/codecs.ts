import { unsupported } from "../../../base/error.ts";
import type { Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { CodecName } from "../../../codecs/codec.ts";
import { type Decompressor, loadDecompressor } from "../../../codecs/decompressor.ts";
import type { StreamCodec } from "../../compressed-parts.ts";
import { damaged } from "../../damaged.ts";
import { CODEC_NAMES, CODECS } from "../enums.ts";

export interface PageCodec extends Pick<Decompressor, "decompressInto" | "releaseMemory"> {
  /** Whether the input's last `length` bytes are the whole content, so that it needs no copy. */
  endsWithContent?(input: Span, length: number): boolean;
}

export function codecName(id: number): string {
  return CODEC_NAMES[id] ?? `codec ${id}`;
}

/** `undefined` for a codec that cannot be decoded bit by bit. */
export function streamCodecOf(id: number): StreamCodec | "none" | undefined {
  const name = libraryNameOf(id);
  return name === "lz4-block" ? undefined : name;
}

function libraryNameOf(id: number): CodecName | "none" | undefined {
  return Object.values(CODECS).find((codec) => codec.id === id)?.name;
}

export function copyPage(workspace: Workspace, input: Span, target: Span): number {
  if (input.length > target.length) throw damaged("a page is longer than it states");
  workspace.bytes.copyWithin(target.address, input.address, input.address + input.length);
  return input.length;
}

/** Hadoop's blocks: the big-endian length of the content, then LZ4 blocks that each follow their own length. */
function unframeHadoop({ kernels, view }: Workspace, input: Span, target: Span): boolean {
  const end = input.address + input.length;
  let cursor = input.address;
  let written = 0;
  while (cursor + 4 <= end) {
    const blockEnd = written + view.getUint32(cursor);
    if (blockEnd > target.length) return false;
    for (cursor += 4; written < blockEnd; ) {
      const length = view.getUint32(cursor);
      if (cursor + 4 + length > end) return false;
      const count = kernels.decompressLz4(
        cursor + 4,
        length,
        target.address + written,
        blockEnd - written,
        0,
      );
      if (count < 0) return false;
      cursor += 4 + length;
      written += count;
    }
  }
  return cursor === end && written === target.length;
}

export async function loadPageCodec(workspace: Workspace, id: number): Promise<PageCodec> {
  if (id === CODECS.lz4_hadoop.id) {
    // Old versions of Arrow wrote bare blocks under the same number.
    const bare = await loadDecompressor(workspace, "lz4-block");
    return {
      ...bare,
      decompressInto: (input, target) =>
        unframeHadoop(workspace, input, target) ? target.length : bare.decompressInto(input, target),
    };
  }
  const name = libraryNameOf(id);
  if (!name)
    throw unsupported(`lakeproof cannot read ${codecName(id)}. Rewrite the file with Snappy or zstd.`);
  if (name === "snappy") {
    const { decompressInto, releaseMemory } = await loadDecompressor(workspace, name);
    return {
      decompressInto,
      releaseMemory,
      endsWithContent: (input, length) =>
        workspace.kernels.isSnappyLiteral(input.address, input.length, length),
    };
  }
  if (name !== "none") return loadDecompressor(workspace, name);
  return {
    decompressInto: (input, target) => copyPage(workspace, input, target),
    releaseMemory: () => Promise.resolve(),
    endsWithContent: (input, length) => input.length === length,
  };
}
