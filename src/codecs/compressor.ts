import type { Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type CodecName, loadCodec } from "./codec.ts";
import { snappyCompressors } from "./snappy.ts";

/**
 * Compresses the blocks of one stream, such as a column's pages. A block comes in parts of different kinds, say
 * levels and values, in the same order each time. The result lies in the output arena.
 */
export type Compressor = (parts: Span[]) => Span[];

/** Gives a function that starts a stream. */
export async function loadCompressors(
  workspace: Workspace,
  name: CodecName | "none",
): Promise<() => Compressor> {
  if (name === "none") return () => (parts) => parts.map((part) => workspace.toOutput(part));
  if (name === "snappy") return snappyCompressors(workspace);
  const codec = await loadCodec(name);
  return () => (parts) => {
    const views = parts.map((part) => workspace.viewOf(part));
    const block = codec.compress(views.length === 1 ? views[0]! : Buffer.concat(views));
    return [workspace.copyIn(block, workspace.output)];
  };
}
