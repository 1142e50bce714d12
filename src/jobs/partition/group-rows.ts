import { literalsOf } from "../../batch/literals.ts";
import { type RowRange, rowsWithin, splitRows } from "../../batch/row-source.ts";
import type { LeafVector } from "../../batch/vector.ts";
import { createGenerator, shapeOf } from "../../generate/generator.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Table } from "../../spec/dataset.ts";
import type { Handler, ThreadContext } from "../pool/handlers.ts";
import { GroupTable } from "./group-table.ts";
import { hiveFolderOf, LONGEST_NAME_BYTES, longValueError } from "./hive.ts";
import type { RowList } from "./row-list.ts";

export const MOST_PARTITIONS = 100_000;
const BATCH_BYTES = 1 << 17;

export interface GroupSetup {
  /** With only the columns that name folders. */
  table: Table;
  list: RowList;
}

/** A partition's rows, as a stretch of the row list. */
export interface Group extends RowRange {
  folder: string;
}

export function tooManyPartitionsError(): LakeproofError {
  return new LakeproofError(
    `--partition-by gives more than ${MOST_PARTITIONS} partitions. Choose columns with fewer distinct values.`,
  );
}

/** A task is a stretch of the row list, which it fills with the rows of that stretch, sorted by partition. */
export async function openHandler(
  { workspace }: ThreadContext,
  { table, list }: GroupSetup,
): Promise<Handler<RowRange, Group[]>> {
  const { kernels, scratch } = workspace;
  const generator = createGenerator(workspace, table);
  const { fields, sizes } = shapeOf(table);

  /** Gives each row's group, and the first row of each group. */
  function assignGroups({ start, count }: RowRange) {
    const groups = workspace.filled(count * 4, 0);
    const tables = fields.map(
      () => new GroupTable(workspace, Math.min(count, MOST_PARTITIONS), LONGEST_NAME_BYTES),
    );
    for (const batch of splitRows({ start, count }, rowsWithin(BATCH_BYTES, sizes))) {
      for (const [column, groupTable] of tables.entries()) {
        const status = scratch.scoped(() => {
          const vector = generator.read(column, list.firstRow + batch.start, batch.count) as LeafVector;
          return groupTable.refine(vector, batch.start, groups + (batch.start - start) * 4);
        });
        if (status === "tooManyGroups") throw tooManyPartitionsError();
        if (status === "valueTooLong") throw longValueError(fields[column]!);
      }
    }
    return { groups, first: tables.at(-1)!.firstRows() };
  }

  function groupRows(stretch: RowRange): Group[] {
    const { groups, first } = assignGroups(stretch);
    const ends = scratch.allocate(first.count * 4);
    const sorted = scratch.allocate(stretch.count * 4);
    kernels.sortRowsByGroup(groups, stretch.start, stretch.count, first.count, ends, sorted);
    list.offsets.set(new Uint32Array(workspace.bytes.buffer, sorted, stretch.count), stretch.start);

    const rowNumbers = scratch.allocate(first.count * 8);
    kernels.widen32To64(first.rows, first.count, BigInt(list.firstRow), rowNumbers);
    const folders = fields.map((field, column) => {
      const values = literalsOf(workspace, field.type, generator.readAt(column, rowNumbers, first.count));
      return values.map((value) => hiveFolderOf(field, value));
    });
    return Array.from({ length: first.count }, (_, group) => {
      const start = group === 0 ? 0 : workspace.uint32At(ends, group - 1);
      const folder = folders.map((names) => names[group]).join("/");
      return { folder, start: stretch.start + start, count: workspace.uint32At(ends, group) - start };
    });
  }

  return async (stretch) => scratch.scoped(() => groupRows(stretch));
}
