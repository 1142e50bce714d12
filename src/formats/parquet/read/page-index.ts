import type { RowRange } from "../../../batch/row-range.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { FileRange } from "../../../storage/input-file.ts";
import { damaged } from "../../damaged.ts";
import { readRanges } from "../../read-ranges.ts";
import type { ColumnChunk } from "./footer.ts";
import type { FileContext } from "./row-group.ts";
import type { StoredBounds } from "./statistics.ts";
import { parseStruct, type Struct } from "./thrift.ts";

export interface IndexedPage {
  rows: RowRange;
  /** Whether it holds nothing but nulls, so that its bounds mean nothing. */
  isNull: boolean;
  bounds: StoredBounds;
  nullCount?: number;
  nanCount?: number;
}

/** A chunk's ColumnIndex and OffsetIndex together. */
export interface PageIndex {
  pages: IndexedPage[];
  boundaryOrder?: number;
}

/** The column index and the offset index, if the chunk has both. */
function rangesOf({ struct, obstacle }: ColumnChunk): FileRange[] {
  const ranges = [6, 4].map((id) => ({
    offset: struct.integer(id) ?? 0,
    byteLength: struct.integer(id + 1) ?? 0,
  }));
  return !obstacle && ranges.every(({ offset, byteLength }) => offset > 0 && byteLength > 0) ? ranges : [];
}

function parse(workspace: Workspace, encoded: Buffer): Struct {
  const parsed = workspace.scratch.scoped(() => parseStruct(workspace, workspace.copyIn(encoded), encoded));
  if (!parsed) throw damaged("its page index cannot be parsed");
  return parsed.struct;
}

function pageIndexOf(columnIndex: Struct, offsetIndex: Struct, rowCount: number): PageIndex {
  const starts = offsetIndex.children(1).map((location) => location.count(3));
  const [areNull, mins, maxes] = [columnIndex.flags(1), columnIndex.binaries(2), columnIndex.binaries(3)];
  const [nullCounts, nanCounts] = [columnIndex.integers(5), columnIndex.integers(8)];
  const pages = starts.map(
    (start, page): IndexedPage => ({
      rows: { start, count: (starts[page + 1] ?? rowCount) - start },
      isNull: areNull[page]!,
      bounds: [mins[page], maxes[page]],
      nullCount: nullCounts[page],
      nanCount: nanCounts[page],
    }),
  );
  const isComplete = [areNull, mins, maxes].every(({ length }) => length === pages.length);
  if (!isComplete || (starts[0] ?? rowCount) !== 0 || pages.some(({ rows }) => rows.count < 0))
    throw damaged("its page index does not fit its row group");
  return { pages, boundaryOrder: columnIndex.integer(4) };
}

/** An entry for each chunk of a row group, which is missing where it has no index. */
export async function readPageIndexes(
  { workspace, file }: FileContext,
  chunks: ColumnChunk[],
  rowCount: number,
): Promise<(PageIndex | undefined)[]> {
  const ranges = chunks.map(rangesOf);
  const contents = await readRanges(file, ranges.flat());
  return ranges.map((pair) => {
    const [columnIndex, offsetIndex] = pair.map((range) => parse(workspace, contents.get(range)!));
    return columnIndex && pageIndexOf(columnIndex, offsetIndex!, rowCount);
  });
}
