import type { Arena, Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { FileRange, InputFile } from "../storage/input-file.ts";
import { loadRange } from "./load-range.ts";

export type { FileRange };

/** Loads ranges with one read for each run of neighbours, which may lie up to `padding` bytes apart. */
export async function loadRanges(
  workspace: Workspace,
  arena: Arena,
  file: InputFile,
  ranges: FileRange[],
  padding = 0,
): Promise<Span[]> {
  const runs: { start: number; end: number; ranges: FileRange[] }[] = [];
  for (const range of ranges) {
    const run = runs.at(-1);
    const end = range.offset + range.byteLength;
    if (run && range.offset >= run.end && range.offset <= run.end + padding) {
      run.end = end;
      run.ranges.push(range);
    } else runs.push({ start: range.offset, end, ranges: [range] });
  }
  const spans: Span[] = [];
  for (const run of runs) {
    const { address } = await loadRange(workspace, arena, file, run.start, run.end - run.start);
    for (const { offset, byteLength } of run.ranges) {
      spans.push({ address: address + offset - run.start, length: byteLength });
    }
  }
  return spans;
}
