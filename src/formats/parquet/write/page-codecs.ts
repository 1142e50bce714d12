import { type Span, totalLength } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Compressor } from "../../../codecs/compressor.ts";
import type { ParquetPageOptions } from "../../../schema/parquet-options.ts";

/** Hadoop's decompressor has a buffer of 256 KiB, which a block must fit even if it grows. */
const HADOOP_BLOCK_BYTES = 1 << 17;

/** The bytes of the parts, cut evenly. */
function piecesOf(workspace: Workspace, parts: Span[], count: number): Span[] {
  const { address, length } = workspace.copyIn(Buffer.concat(parts.map((part) => workspace.viewOf(part))));
  const edge = (piece: number): number => Math.floor((length * piece) / count);
  return Array.from({ length: count }, (_, piece) => ({
    address: address + edge(piece),
    length: edge(piece + 1) - edge(piece),
  }));
}

/** Each block follows its lengths before and after compression, both big-endian. */
function inHadoopBlocks(workspace: Workspace, compress: Compressor): Compressor {
  return (parts) => {
    const count = Math.max(Math.ceil(totalLength(parts) / HADOOP_BLOCK_BYTES), 1);
    return piecesOf(workspace, parts, count).flatMap((piece) => {
      const block = compress([piece]);
      const lengths = Buffer.alloc(8);
      lengths.writeUint32BE(piece.length);
      lengths.writeUint32BE(totalLength(block), 4);
      return [workspace.copyIn(lengths, workspace.output), ...block];
    });
  };
}

/** Adds the framing that a column's options ask for to the blocks of its codec. */
export function framed(
  workspace: Workspace,
  { compression, gzipMembers = 1 }: ParquetPageOptions,
  startStream: () => Compressor,
): () => Compressor {
  if (compression === "lz4_hadoop") return () => inHadoopBlocks(workspace, startStream());
  if (compression !== "gzip" || gzipMembers === 1) return startStream;
  return () => (parts) => {
    const count = Math.max(Math.min(gzipMembers, totalLength(parts)), 1);
    return piecesOf(workspace, parts, count).flatMap((piece) => startStream()([piece]));
  };
}
