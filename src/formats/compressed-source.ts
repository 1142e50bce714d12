import type { Workspace } from "../batch/workspace.ts";
import { type InputFile, readRange } from "../storage/input-file.ts";
import { decompressedParts, sourceOfParts } from "./compressed-parts.ts";
import type { ByteSource } from "./input-window.ts";

export type TextCodec = "gzip" | "zstd";

const SIGNATURES: [TextCodec, RegExp][] = [
  ["gzip", /^1f8b/],
  // The magic number of a frame, or of a skippable frame.
  ["zstd", /^(28b52ffd|5.2a4d18)/],
];

/** By the file's first bytes, with which no text starts. */
export async function textCodecOf(file: InputFile): Promise<TextCodec | undefined> {
  const start = (await readRange(file, 0, Math.min(4, file.size))).toString("hex");
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** The decompressed bytes of a whole file. */
export function sourceOfCompressed(workspace: Workspace, file: InputFile, codec: TextCodec): ByteSource {
  const stored = { file, offset: 0, byteLength: file.size };
  return sourceOfParts(decompressedParts(workspace, stored, codec, 0));
}
