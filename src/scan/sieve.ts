import { createResolver } from "../batch/resolve.ts";
import type { RowRange } from "../batch/row-range.ts";
import { selectionOf } from "../batch/select.ts";
import type { Batch } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { createRowTest } from "../filter/evaluate.ts";
import { columnsOfFilter, type Filter } from "../filter/filter.ts";
import type { FileReader } from "../formats/reader.ts";
import type { Resolution } from "../schema/resolve.ts";
import { RangeReader } from "./range-reader.ts";

/** With so many passing rows spread over a batch, hardly a page could be skipped. */
const DENSE_ROWS = 4;

/** The part of a resolution that makes these columns. */
function narrow({ projection, columns }: Resolution, names: string[]): Resolution {
  const chosen = columns.filter(({ field }) => names.includes(field.name));
  const used = chosen.flatMap((column) => (column.kind === "constant" ? [] : [column.index]));
  const kept = [...new Set(used)].sort((first, second) => first - second);
  return {
    projection: kept.map((index) => projection[index]!),
    columns: chosen.map((column) =>
      column.kind === "constant" ? column : { ...column, index: kept.indexOf(column.index) },
    ),
  };
}

/** Late materialisation: reads a filter's columns alone, to tell where the others are needed. */
export class Sieve {
  /** Whether there are other columns to be spared. */
  readonly isUseful: boolean;
  readonly #workspace: Workspace;
  readonly #ranges: RangeReader;
  readonly #resolve: (batch: Batch) => Batch;
  readonly #test: ReturnType<typeof createRowTest>;

  constructor(
    workspace: Workspace,
    reader: Pick<FileReader, "openCursor">,
    whole: Resolution,
    filter: Filter,
  ) {
    const resolution = narrow(whole, columnsOfFilter(filter));
    const fields = resolution.columns.map((column) => column.field);
    this.isUseful = resolution.projection.length * 2 <= whole.projection.length;
    this.#workspace = workspace;
    this.#ranges = new RangeReader(reader, resolution.projection);
    this.#resolve = createResolver(workspace, resolution);
    this.#test = createRowTest(workspace, filter, fields);
  }

  /** Ranges that hold all of these rows that pass, and others too. A batch without any gives an empty one. */
  async *rangesIn(split: number, rows: RowRange): AsyncGenerator<RowRange> {
    const workspace = this.#workspace;
    let start = rows.start;
    for await (const batch of this.#ranges.read(split, rows)) {
      const { indices, count } = selectionOf(workspace, this.#test(this.#resolve(batch)), batch.rowCount);
      const first = count && workspace.uint32At(indices, 0);
      const end = count && workspace.uint32At(indices, count - 1) + 1;
      if (count >= DENSE_ROWS && (end - first) * 2 > batch.rowCount) {
        yield { start: start + first, count: rows.start + rows.count - start - first };
        return;
      }
      yield { start: start + first, count: end - first };
      start += batch.rowCount;
    }
  }

  close(): void {
    this.#ranges.close();
  }
}
