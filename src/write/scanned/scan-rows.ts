import { refuse } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import type { ColumnSize } from "../../batch/row-source.ts";
import type { ScanJobOptions } from "../../scan/options.ts";
import { runScan } from "../../scan/run.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import { walkFields } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import type { WriterOptions } from "../../schema/writer-options.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import { recipeOf } from "../../threads/recipe.ts";
import type { FileLayout } from "../file-layout.ts";
import type { RowPlan } from "../row-plan.ts";
import { type SpilledBlock, type SpillFile, shareSpillFile } from "./spill.ts";

/** Avro's schema has one. It is fixed, so that a file's bytes do not depend on where they are written. */
const TABLE_NAME = "row";
export const UNSEEN_SIZE: ColumnSize = { typical: 8, largest: 8 };

/** Readers expect ids on all fields or on none, so fields without one, such as partition columns, get new ones. */
function completeIds(fields: Field[]): Field[] {
  const copy = structuredClone(fields);
  const all = Array.from(walkFields(copy), ({ field }) => field);
  if (all.every(({ id }) => id === undefined)) return copy;
  let last = all.reduce((most, { id = 0 }) => Math.max(most, id), 0);
  for (const field of all) field.id ??= ++last;
  return copy;
}

/** What is known of a scan's rows before they are read: a plan of their columns, with no rows. */
export function planColumns({ scan, files }: ScanPlan, writerOptions: WriterOptions): RowPlan {
  if (scan.fields.length === 0) {
    refuse(
      `${files[0]?.name ?? "The input"} is empty or has no columns, so there is nothing to write. Check the input, or state its columns with ${option("schema")}.`,
      "schema",
    );
  }
  return {
    name: TABLE_NAME,
    seed: 0n,
    writerOptions,
    fields: completeIds(scan.fields),
    sizes: scan.fields.map(() => UNSEEN_SIZE),
    firstRow: 0,
    rowCount: 0,
    source: recipeOf("spilledRows", { descriptor: -1, location: "", blocks: [] }),
    columns: [...scan.fields.keys()],
    whyNotResumable: "convert cannot skip the rows that it has sent. Send all anew to an empty topic.",
  };
}

/** Reads a scan into a temporary file, and gives `rows` with all that it held. */
export async function spillScan(
  pool: WorkerPool,
  plan: ScanPlan,
  { rows, partitionKeys }: Pick<FileLayout, "rows" | "partitionKeys">,
  { descriptor, location }: SpillFile,
  options: ScanJobOptions,
): Promise<RowPlan> {
  const setup = { scan: plan.scan, rows, partitionKeys, ...shareSpillFile({ descriptor, location }) };
  const blocks: SpilledBlock[] = [];
  // The heaviest block's average stands for the largest row.
  const totals = rows.fields.map(() => ({ bytes: 0, largest: 1 }));
  let rowCount = 0;
  await runScan(
    pool,
    plan,
    {
      kind: "spillRows",
      needsWholeSplits: true,
      setup,
      receive({ count, columns }) {
        blocks.push({ start: rowCount, count, columns });
        rowCount += count;
        for (const [column, { byteLength }] of columns.entries()) {
          const total = totals[column]!;
          total.bytes += byteLength;
          total.largest = Math.max(total.largest, byteLength / count);
        }
      },
    },
    options,
  );
  const sizes = totals.map(({ bytes, largest }) => ({
    typical: Math.max(bytes / rowCount || 1, 1),
    largest,
  }));
  return { ...rows, rowCount, sizes, source: recipeOf("spilledRows", { descriptor, location, blocks }) };
}
