import type { RowSource } from "../batch/row-source.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { FormatWriter } from "./format.ts";

/** A whole file in memory, made on this thread. For small files. */
export function encodeFile(
  workspace: Workspace,
  writer: FormatWriter,
  rows: RowSource,
  count: number,
): Buffer {
  const frame = writer.startFile();
  const parts = [frame.header];
  let offset = frame.header.length;
  for (const chunk of writer.planChunks({ start: 0, count })) {
    const { spans, summary } = writer.encode(rows, chunk);
    const bytes = Buffer.concat(spans.map((span) => workspace.viewOf(span)));
    workspace.output.reset();
    frame.add({ chunk, offset, byteLength: bytes.length, summary });
    parts.push(bytes);
    offset += bytes.length;
  }
  return Buffer.concat([...parts, frame.footer(offset)]);
}
