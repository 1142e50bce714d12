import { splitRows } from "../batch/row-range.ts";
import { rowsWithin, typicalRowBytes, widened } from "../batch/row-source.ts";
import { createGenerator, shapeOf } from "../generate/generator.ts";
import type { Table } from "../spec/dataset.ts";
import { recipeOf, type ThreadContext } from "../threads/recipe.ts";
import { narrowVectors } from "./columns.ts";
import type { QueryOptions } from "./options.ts";
import { planQuery } from "./query.ts";
import type { OpenSource, ScanFile, ScanPlan } from "./scan.ts";

const BATCH_BYTES = 1 << 20;
const SPLIT_BYTES = 4 << 20;
/** Keeps the list short for any number of rows. */
const MOST_SPLITS = 1 << 14;

/** A scan of the rows that a spec describes; where it gives a table a history, of the table as it ends. */
export async function planTable(table: Table, options: QueryOptions): Promise<ScanPlan> {
  const parts = table.history
    ? (await import("../spec/history/snapshots.ts")).snapshotTables(table)
    : [table];
  const query = await planQuery(shapeOf(parts[0]!).fields, options);
  const files = parts.map(
    (part, index): ScanFile => ({
      source: recipeOf("specSource", part),
      name: parts.length === 1 ? table.name : `${table.name}, append ${index + 1}`,
      byteLength: part.rowCount * typicalRowBytes(shapeOf(part).sizes),
    }),
  );
  return { scan: { ...query, trustsIds: true, text: {} }, files };
}

/** Its tables stay in the workspace's `constants` arena. */
export async function openSource({ workspace }: ThreadContext, table: Table): Promise<OpenSource> {
  const { fields, sizes } = shapeOf(table);
  const generator = createGenerator(workspace, table);
  const splitRowCount = Math.max(rowsWithin(SPLIT_BYTES, sizes), Math.ceil(table.rowCount / MOST_SPLITS));
  const ranges = [...splitRows({ start: table.firstRow, count: table.rowCount }, splitRowCount)];
  const rowBytes = typicalRowBytes(sizes);
  const batchRows = rowsWithin(widened(BATCH_BYTES, fields.length), sizes);
  const positionsByName = new Map(fields.map(({ name }, position) => [name, position]));
  const reader: OpenSource["reader"] = {
    fields,
    splits: ranges.map(({ count }) => ({ rowCount: count, byteLength: count * rowBytes })),
    async *read(split, projection) {
      const positions = projection.map(({ name }) => positionsByName.get(name)!);
      const whole = positions.map((position) => fields[position]!);
      for (const { start, count } of splitRows(ranges[split]!, batchRows)) {
        const vectors = positions.map((position) => generator.read(position, start, count));
        yield { rowCount: count, columns: narrowVectors(vectors, whole, projection) };
      }
    },
  };
  return { reader, close() {} };
}
