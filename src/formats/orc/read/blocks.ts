import type { Address, Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Decompressor } from "../../../codecs/decompressor.ts";
import { damaged } from "../../damaged.ts";
import { BLOCK_HEADER_BYTES } from "../enums.ts";

export interface Compression {
  decompressor: Decompressor;
  /** No block holds more bytes. */
  blockSize: number;
}

export interface Block extends Span {
  isCompressed: boolean;
}

/** Guards against a small tail that expands without end. */
const MOST_MESSAGE_BYTES = 1 << 29;

export function blockAt(workspace: Workspace, header: Address): Block {
  const word = workspace.bytes.readUintLE(header, BLOCK_HEADER_BYTES);
  return { address: header + BLOCK_HEADER_BYTES, length: word >> 1, isCompressed: (word & 1) === 0 };
}

/** What a block holds: in place, or in the scratch arena. */
export function contentOf(
  workspace: Workspace,
  { decompressor, blockSize }: Compression,
  block: Block,
): Span {
  return block.isCompressed ? decompressor.decompress(block, blockSize, workspace.scratch) : block;
}

/** The whole of a footer or other message. */
export function decompressMessage(
  workspace: Workspace,
  compression: Compression | undefined,
  stored: Uint8Array,
): Uint8Array {
  if (!compression) return stored;
  const { scratch } = workspace;
  return scratch.scoped(() => {
    const { address, length } = workspace.copyIn(stored);
    const parts: Uint8Array[] = [];
    let total = 0;
    for (let cursor = address; cursor < address + length; ) {
      const block = blockAt(workspace, cursor);
      cursor = block.address + block.length;
      if (cursor > address + length) throw damaged("a block of its metadata is cut short");
      parts.push(scratch.scoped(() => workspace.copyOut(contentOf(workspace, compression, block))));
      total += parts.at(-1)!.length;
      if (total > MOST_MESSAGE_BYTES)
        throw damaged(`its metadata expands to over ${MOST_MESSAGE_BYTES >> 20} MB`);
    }
    return Buffer.concat(parts);
  });
}
