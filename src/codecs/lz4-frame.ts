import { HASH_STATE_BYTES } from "#kernels/decode";
import type { Address, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Room } from "./frames.ts";

// lz4_Frame_format.md in lz4/lz4.
const MAGIC = 0x184d2204;
const MAGIC_AND_FLAGS_BYTES = 5;
const OTHER_HEADER_BYTES = 2;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const HAS_CONTENT_CHECKSUM = 0x04;
const STORED_BLOCK = 2 ** 31;
const MOST_BLOCK_BYTES = 1 << 22;
const HISTORY_BYTES = 1 << 16;

function decodeBlock(
  workspace: Workspace,
  block: Span,
  isStored: boolean,
  room: Span,
  history: number,
): number {
  const { address, length } = block;
  if (!isStored) return workspace.kernels.decompressLz4(address, length, room.address, room.length, history);
  if (length > room.length) return -1;
  workspace.bytes.copyWithin(room.address, address, address + length);
  return length;
}

/** A `FrameDecoder`. */
export function* decodeLz4Frame(workspace: Workspace, room: Room): Generator<number, boolean, Address> {
  const { kernels } = workspace;
  const matches = (hash: Address, stated: Address) =>
    kernels.finishXxh32(hash) === workspace.view.getInt32(stated, true);
  const start = yield MAGIC_AND_FLAGS_BYTES;
  if (workspace.uint32At(start, 0) !== MAGIC) return false;
  const flags = workspace.bytes[start + 4]!;
  yield OTHER_HEADER_BYTES + (flags & HAS_CONTENT_SIZE ? 8 : 0);
  room.expect?.(HISTORY_BYTES, MOST_BLOCK_BYTES);

  const arena = workspace.createArena();
  try {
    const contentHash = arena.allocate(HASH_STATE_BYTES);
    const blockHash = arena.allocate(HASH_STATE_BYTES);
    kernels.startXxh32(contentHash);
    let history = 0;
    for (let word = workspace.uint32At(yield 4, 0); word !== 0; word = workspace.uint32At(yield 4, 0)) {
      const length = word % STORED_BLOCK;
      if (length > MOST_BLOCK_BYTES) return false;
      const address = yield length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
      if (flags & HAS_BLOCK_CHECKSUMS) {
        kernels.startXxh32(blockHash);
        kernels.updateXxh32(blockHash, address, length);
        if (!matches(blockHash, address + length)) return false;
      }
      const count = decodeBlock(workspace, { address, length }, word >= STORED_BLOCK, room, history);
      if (count < 0) return false;
      if (flags & HAS_CONTENT_CHECKSUM) kernels.updateXxh32(contentHash, room.address, count);
      room.address += count;
      room.length -= count;
      history = Math.min(history + count, HISTORY_BYTES);
    }
    return !(flags & HAS_CONTENT_CHECKSUM) || matches(contentHash, yield 4);
  } finally {
    arena.reset();
  }
}
