import { type LakeproofError, unsupported } from "../../base/error.ts";
import { literalsOf } from "../../batch/literals.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import { type ColumnSize, type RowSource, rowsWithin } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { widen } from "../../generate/positions.ts";
import type { Literal } from "../../schema/types.ts";
import type { Handler } from "../../threads/handlers.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import type { FileLayout } from "../file-layout.ts";
import { openRows, selectColumns } from "../row-plan.ts";
import { GroupTable } from "./group-table.ts";
import { LONGEST_NAME_BYTES, type PartitionKey } from "./key.ts";
import type { RowList } from "./row-list.ts";

export const MOST_PARTITIONS = 100_000;
const BATCH_BYTES = 1 << 17;

export type Partitioning = Required<Pick<FileLayout, "rows" | "partitionKeys">>;

/** A partition's rows, as a range of the row list. */
export interface Group extends RowRange {
  folder: string;
  values: Literal[];
}

export function tooManyPartitionsError(): LakeproofError {
  return unsupported(
    `The rows fall into more than ${MOST_PARTITIONS} partitions. Choose columns with fewer distinct values.`,
  );
}

/**
 * Sorts some rows by partition, stably. Gives uint32 arrays in the scratch arena: the sorted rows, where in them each
 * partition ends, and each partition's first row. Rows are counted from `firstRow`.
 */
export function sortByPartition(
  workspace: Workspace,
  keys: PartitionKey[],
  sizes: ColumnSize[],
  rows: RowSource,
  { start, count }: RowRange,
  firstRow = 0,
) {
  const { kernels, scratch } = workspace;
  const groups = workspace.filled(count * 4, 0);
  const tables = keys.map(
    () => new GroupTable(workspace, Math.min(count, MOST_PARTITIONS), LONGEST_NAME_BYTES),
  );
  const keySizes = keys.map(({ column }) => sizes[column]!);
  for (const batch of splitRows({ start, count }, rowsWithin(BATCH_BYTES, keySizes))) {
    for (const [index, key] of keys.entries()) {
      const status = scratch.scoped(() => {
        const vector = key.valuesOf(rows.read(key.column, firstRow + batch.start, batch.count));
        return tables[index]!.refine(vector, batch.start, groups + (batch.start - start) * 4);
      });
      if (status === "tooManyGroups") throw tooManyPartitionsError();
      if (status === "valueTooLong") throw key.longValueError();
    }
  }
  const first = tables.at(-1)!.firstRows();
  const ends = scratch.allocate(first.count * 4);
  const sorted = scratch.allocate(count * 4);
  kernels.sortRowsByGroup(groups, start, count, first.count, ends, sorted);
  return { sorted, ends, first };
}

/** A task is a range of the row list, which it fills with the rows of that range, sorted by partition. */
export async function openHandler(
  context: ThreadContext,
  { rows: plan, partitionKeys, list }: Partitioning & { list: RowList },
): Promise<Handler<RowRange, Group[]>> {
  const { workspace } = context;
  // Only the keys' columns are opened, so each key's column has the key's own number.
  const opened = await context.open(partitionKeys);
  const keyPlan = selectColumns(
    plan,
    opened.map(({ column }) => column),
  );
  const keys = opened.map((key, column) => ({ ...key, column }));
  const rows = await openRows(context, keyPlan);

  function groupRows(range: RowRange): Group[] {
    const { sorted, ends, first } = sortByPartition(
      workspace,
      keys,
      keyPlan.sizes,
      rows,
      range,
      list.firstRow,
    );
    list.offsets.set(new Uint32Array(workspace.bytes.buffer, sorted, range.count), range.start);

    const rowNumbers = widen(workspace, first.rows, first.count, BigInt(list.firstRow));
    const valuesByKey = keys.map(({ column, type, valuesOf }) =>
      literalsOf(workspace, type, valuesOf(rows.readAt(column, rowNumbers, first.count))),
    );
    return Array.from({ length: first.count }, (_, group) => {
      const start = group === 0 ? 0 : workspace.uint32At(ends, group - 1);
      const values = valuesByKey.map((literals) => literals[group]!);
      const folder = keys.map((key, index) => key.folderOf(values[index]!)).join("/");
      return { folder, values, start: range.start + start, count: workspace.uint32At(ends, group) - start };
    });
  }

  return async (range) => workspace.scratch.scoped(() => groupRows(range));
}
