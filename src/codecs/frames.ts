import type { Address, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";

/** Where a frame's content goes. It is moved on past each block. */
export interface Room extends Span {
  /** Hears how far back a frame's matches reach, and how long its blocks get, before the first of them. */
  expect?(historyBytes: number, blockBytes: number): void;
}

/**
 * Decodes one frame in steps. Each asks for a number of bytes, and is resumed with their address. Between steps the
 * caller may point `room` elsewhere, if the history lies before it there too. Gives false if the frame is damaged or
 * does not fit.
 */
export type FrameDecoder = (workspace: Workspace, room: Room) => Generator<number, boolean, Address>;

/** Decodes frames that lie back to back. Returns the bytes written, or -1. */
export function decompressFrames(
  workspace: Workspace,
  decodeFrame: FrameDecoder,
  input: Span,
  target: Span,
): number {
  const room = { address: target.address, length: target.length };
  const end = input.address + input.length;
  let cursor = input.address;
  do {
    const frame = decodeFrame(workspace, room);
    let step = frame.next();
    while (!step.done) {
      const address = cursor;
      cursor += step.value;
      step = cursor <= end ? frame.next(address) : frame.return(false);
    }
    if (!step.value) return -1;
  } while (cursor < end);
  return target.length - room.length;
}
