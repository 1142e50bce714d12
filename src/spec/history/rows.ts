import { option } from "../../base/options.ts";
import type { Overrides } from "../dataset.ts";
import type { Checked } from "../keys.ts";
import type { Place } from "../problems.ts";
import type { TABLE_OPTION_KEYS } from "./keys.ts";

export type IcebergKeys = Checked<typeof TABLE_OPTION_KEYS>;

function statedCounts({ history = [] }: IcebergKeys): number[] {
  return history.flatMap(({ append }) => append ?? []);
}

/** The rows that a table's keys ask for: those of its history, or else `numRows`. */
export function statedRows(
  { numRows, iceberg, changes }: { numRows?: number; iceberg?: IcebergKeys; changes?: unknown },
  { rowCount }: Overrides,
  place: Place,
): number | undefined {
  if (!iceberg?.history || changes) return numRows;
  const total = statedCounts(iceberg).reduce((sum, count) => sum + count, 0);
  if (numRows !== undefined && numRows !== total) {
    place.at("numRows").report(`The history appends ${total} rows, not ${numRows}. Remove "numRows".`);
  }
  if (total === 0 && rowCount) {
    place
      .at("iceberg", "history")
      .report(`The history appends no rows that ${option("rowCount")} could scale. Append some.`);
  }
  return total;
}

/** The rows of each append. Where flags give the table another number of rows, each keeps its share. */
export function appendCounts(keys: IcebergKeys, rowCount: number): number[] {
  const ends = [0n];
  for (const count of statedCounts(keys)) ends.push(ends.at(-1)! + BigInt(count));
  const scaled = ends.map((end) => Number((end * BigInt(rowCount)) / (ends.at(-1)! || 1n)));
  return scaled.slice(1).map((end, index) => end - scaled[index]!);
}
