import { addAbortSignal } from "node:stream";
import { badSpec } from "../base/error.ts";
import { decodeText } from "../base/user-text.ts";
import { MOST_SPEC_BYTES } from "./limits.ts";

/** As a spec's path, this means standard input. */
export const PIPED_SPEC = "-";

/** A run may load its spec several times, and a process can read its input only once. */
let pipedText: Promise<string> | undefined;

async function readAll(remedy: string, signal?: AbortSignal): Promise<string> {
  if (process.stdin.isTTY) throw badSpec("This is a terminal. Pipe a spec into it, or give the spec's path.");
  if (signal) addAbortSignal(signal, process.stdin);
  const pieces: Buffer[] = [];
  let byteLength = 0;
  for await (const piece of process.stdin) {
    byteLength += piece.length;
    if (byteLength > MOST_SPEC_BYTES)
      throw badSpec(`The input is over ${MOST_SPEC_BYTES / 2 ** 20} MiB. ${remedy}`);
    pieces.push(piece);
  }
  return decodeText(Buffer.concat(pieces));
}

/** The text on standard input. `remedy` is for one that is too large. */
export function readPipedSpec(remedy: string, signal?: AbortSignal): Promise<string> {
  pipedText ??= readAll(remedy, signal);
  return pipedText;
}
