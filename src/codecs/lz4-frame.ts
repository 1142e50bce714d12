import type { Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";

// lz4_Frame_format.md in lz4/lz4.
const MAGIC = 0x184d2204;
const HEADER_BYTES = 7;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const HAS_CONTENT_CHECKSUM = 0x04;
const STORED_BLOCK = 2 ** 31;

/**
 * Returns the bytes written, or -1; reading past the input throws. `verify` gets each frame that has checksums,
 * once its length is known to be within bounds, and throws if they are wrong.
 */
export function decompressLz4Frames(
  workspace: Workspace,
  input: Span,
  target: Span,
  verify: (frame: Buffer) => unknown,
): number {
  const bytes = workspace.viewOf(input);
  let position = 0;
  let written = 0;
  do {
    const frameStart = position;
    const contentStart = written;
    if (bytes.readUint32LE(position) !== MAGIC) return -1;
    const flags = bytes.readUint8(position + 4);
    position += HEADER_BYTES + (flags & HAS_CONTENT_SIZE ? 8 : 0);
    for (let word = bytes.readUint32LE(position); word !== 0; word = bytes.readUint32LE(position)) {
      const address = input.address + position + 4;
      const length = word % STORED_BLOCK;
      const [out, room] = [target.address + written, target.length - written];
      position += 4 + length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
      if (position > input.length) return -1;
      if (word >= STORED_BLOCK) {
        if (length > room) return -1;
        workspace.bytes.copyWithin(out, address, address + length);
        written += length;
        continue;
      }
      const count = workspace.kernels.decompressLz4(address, length, out, room, written - contentStart);
      if (count < 0) return -1;
      written += count;
    }
    position += flags & HAS_CONTENT_CHECKSUM ? 8 : 4;
    if (flags & (HAS_BLOCK_CHECKSUMS | HAS_CONTENT_CHECKSUM)) verify(bytes.subarray(frameStart, position));
  } while (position < input.length);
  return position === input.length ? written : -1;
}
