import { XXH64_STATE_BYTES } from "#kernels/decode";
import { ZSTD_BLOCK_BYTES, ZSTD_STATE_BYTES } from "#kernels/zstd";
import { unsupported } from "../base/error.ts";
import type { Address, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Room } from "./frames.ts";

// RFC 8878, section 3.1.
const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const SINGLE_SEGMENT = 0x20;
const RESERVED = 0x08;
const HAS_CHECKSUM = 0x04;
const DICTIONARY_ID_BYTES = [0, 1, 2, 4];
const CONTENT_SIZE_BYTES = [0, 2, 4, 8];
const LEAST_TWO_BYTE_SIZE = 256;
const BLOCK_HEADER_BYTES = 3;
const RAW_BLOCK = 0;
const REPEATED_BYTE_BLOCK = 1;
const COMPRESSED_BLOCK = 2;

type Steps<Result> = Generator<number, Result, Address>;

interface FrameHeader {
  windowBytes: number;
  contentBytes: number | undefined;
  hasChecksum: boolean;
}

function numberAt({ bytes }: Workspace, address: Address, length: number): number {
  let number = 0;
  for (let index = length - 1; index >= 0; index--) number = number * 256 + bytes[address + index]!;
  return number;
}

/** What follows the magic number. */
function* readHeader(workspace: Workspace): Steps<FrameHeader | undefined> {
  const flags = numberAt(workspace, yield 1, 1);
  if (flags & RESERVED) return undefined;
  const isSingleSegment = (flags & SINGLE_SEGMENT) !== 0;
  const window = isSingleSegment ? 0 : numberAt(workspace, yield 1, 1);
  const idBytes = DICTIONARY_ID_BYTES[flags & 3]!;
  const sizeBytes = Math.max(CONTENT_SIZE_BYTES[flags >> 6]!, Number(isSingleSegment));
  const fields = yield idBytes + sizeBytes;
  if (numberAt(workspace, fields, idBytes) !== 0) {
    throw unsupported("The zstd data needs a dictionary. Decompress the file, or compress it without one.");
  }
  const size = numberAt(workspace, fields + idBytes, sizeBytes) + (sizeBytes === 2 ? LEAST_TWO_BYTE_SIZE : 0);
  const contentBytes = sizeBytes > 0 ? size : undefined;
  const statedWindow = isSingleSegment ? size : 2 ** (7 + (window >> 3)) * (8 + (window & 7));
  const windowBytes = Math.min(statedWindow, contentBytes ?? Infinity);
  return { windowBytes, contentBytes, hasChecksum: (flags & HAS_CHECKSUM) !== 0 };
}

function* skip(length: number): Steps<void> {
  for (let left = length; left > 0; left -= ZSTD_BLOCK_BYTES) yield Math.min(left, ZSTD_BLOCK_BYTES);
}

/** `size` is that of the stored bytes, or the number of times that one is repeated. */
interface Block {
  kind: number;
  size: number;
  address: Address;
}

/** What is done with a frame's parts. Each gives false to refuse the frame. */
interface FrameVisitor {
  start(header: FrameHeader): void;
  block(block: Block): boolean;
  end(checksum: Address | undefined): boolean;
}

function* walkFrame(workspace: Workspace, visitor: FrameVisitor): Steps<boolean> {
  const magic = workspace.uint32At(yield 4, 0);
  if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) {
    yield* skip(workspace.uint32At(yield 4, 0));
    return true;
  }
  const header = magic === MAGIC && (yield* readHeader(workspace));
  if (!header) return false;
  visitor.start(header);
  for (let isLast = false; !isLast; ) {
    const word = numberAt(workspace, yield BLOCK_HEADER_BYTES, BLOCK_HEADER_BYTES);
    const kind = (word >> 1) & 3;
    const size = word >> 3;
    isLast = (word & 1) === 1;
    if (kind > COMPRESSED_BLOCK || size > ZSTD_BLOCK_BYTES) return false;
    if (!visitor.block({ kind, size, address: yield kind === REPEATED_BYTE_BLOCK ? 1 : size })) return false;
  }
  return visitor.end(header.hasChecksum ? yield 4 : undefined);
}

/** Returns the bytes written, or -1. */
function decodeBlock(
  workspace: Workspace,
  state: Address,
  block: Block,
  room: Span,
  history: number,
): number {
  const { kernels, bytes } = workspace;
  const { kind, size, address } = block;
  const capacity = Math.min(room.length, ZSTD_BLOCK_BYTES);
  if (kind === COMPRESSED_BLOCK)
    return kernels.decodeZstdBlock(state, address, size, room.address, capacity, history);
  if (size > capacity) return -1;
  if (kind === RAW_BLOCK) bytes.copyWithin(room.address, address, address + size);
  else bytes.fill(bytes[address]!, room.address, room.address + size);
  return size;
}

/** A `FrameDecoder`. */
export function* decodeZstdFrame(workspace: Workspace, room: Room): Steps<boolean> {
  const { kernels } = workspace;
  const arena = workspace.createArena(ZSTD_BLOCK_BYTES);
  const state = arena.allocate(ZSTD_STATE_BYTES);
  const hash = arena.allocate(XXH64_STATE_BYTES);
  let frame: FrameHeader;
  let written = 0;
  try {
    return yield* walkFrame(workspace, {
      start(header) {
        frame = header;
        room.expect?.(header.windowBytes, ZSTD_BLOCK_BYTES);
        kernels.startZstdFrame(state);
        kernels.startXxh64(hash);
      },
      block(block) {
        const count = decodeBlock(workspace, state, block, room, Math.min(written, frame.windowBytes));
        if (count < 0) return false;
        if (frame.hasChecksum) kernels.updateXxh64(hash, room.address, count);
        room.address += count;
        room.length -= count;
        written += count;
        return true;
      },
      end: (checksum) =>
        written === (frame.contentBytes ?? written) &&
        (checksum === undefined || kernels.finishXxh64(hash) === workspace.view.getInt32(checksum, true)),
    });
  } finally {
    arena.reset();
  }
}

/** A `FrameDecoder` that decodes nothing, and takes from `room` the most that the blocks can hold. */
export function measureZstdFrame(workspace: Workspace, room: Room): Steps<boolean> {
  return walkFrame(workspace, {
    start() {},
    block({ kind, size }) {
      room.length -= kind === COMPRESSED_BLOCK ? ZSTD_BLOCK_BYTES : size;
      return true;
    },
    end: () => true,
  });
}
