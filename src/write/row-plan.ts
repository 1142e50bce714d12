import type { Address } from "../batch/arena.ts";
import type { RowRange } from "../batch/row-range.ts";
import type { RowSource, TableShape } from "../batch/row-source.ts";
import type { Vector } from "../batch/vector.ts";
import type { ConnectSchema } from "../schema/types.ts";
import type { FormatName, WriterOptions } from "../schema/writer-options.ts";
import type { ChangingTable } from "../spec/changes/views.ts";
import type { History } from "../spec/dataset.ts";
import type { Dirt } from "../spec/dirty/kinds.ts";
import type { Recipe, ThreadContext } from "../threads/recipe.ts";

/** Rows that can also be picked one by one, which is how partitions are written. */
export interface IndexedRows extends RowSource {
  /** The rows whose uint64 numbers lie at `rowNumbers`, in ascending order. */
  readAt(column: number, rowNumbers: Address, count: number): Vector;
}

/** Opens some of a source's columns, which are then numbered in the order given. */
export type OpenColumns = (columns: number[]) => IndexedRows;

/** Rows to write, wherever they come from. It is plain data, which any thread opens with `openRows`. */
export interface RowPlan extends TableShape {
  name: string;
  seed: bigint;
  writerOptions: WriterOptions;
  firstRow: number;
  rowCount: number;
  source: Recipe<OpenColumns>;
  /** For each of `fields`, its number among the source's columns. */
  columns: number[];
  /** Set if a run that was interrupted cannot be resumed at a later row: why, and what to do. */
  whyNotResumable?: string;
  /** The source has the faults in cells. Those in text are left to the writer. */
  dirt?: Dirt;
  /** Of the record that a row is, where Kafka Connect would have sent it. */
  connect?: ConnectSchema;
}

export interface TablePlan extends RowPlan {
  /** For a table format: its schemas, partitions and appends, and the rows of each append or else its changes. */
  evolution?: { history: History; appends: RowPlan[]; changing?: ChangingTable };
  /** For a change feed: the batches that its rows make up. */
  batches?: { batch: number; rows: RowRange }[];
  /** For a table with changes: the column that identifies a row. */
  key?: string;
  /** For a change feed: two columns with each event's key, and the letter of its operation. */
  keyedOperations?: RowPlan;
}

export interface DatasetPlan {
  format: FormatName;
  tables: TablePlan[];
  /** Files replace those that were last written for the same name and owner. By default, the format. */
  owner?: string;
}

export async function openRows(context: ThreadContext, { source, columns }: RowPlan): Promise<IndexedRows> {
  return (await context.open(source))(columns);
}

export function selectColumns(rows: RowPlan, positions: number[]): RowPlan {
  const select = <Item>(items: Item[]) => positions.map((position) => items[position]!);
  return { ...rows, fields: select(rows.fields), sizes: select(rows.sizes), columns: select(rows.columns) };
}
