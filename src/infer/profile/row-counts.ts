import { formatCount } from "../../base/units.ts";
import { parseDataset, SpecError } from "../../spec/load.ts";
import { addUnfollowed, DRAFT_ROWS, type Draft, type DraftTable } from "../draft.ts";
import { renderSpec } from "../render.ts";
import type { TableProfile } from "./measure.ts";

function loads(draft: Draft): boolean {
  try {
    parseDataset(renderSpec(draft, "spec", false));
    return true;
  } catch (error) {
    if (error instanceof SpecError) return false;
    throw error;
  }
}

/**
 * Gives each table the rows of its data. The way in which a spec keeps a database's keys may allow fewer, and such a
 * table keeps the rows that it had.
 */
export function setRowCounts(draft: Draft, profiles: Map<DraftTable, TableProfile>, isData: boolean): void {
  for (const [table, { rowCount }] of profiles) table.rowCount = rowCount;
  if (isData || loads(draft)) return;
  for (const table of profiles.keys()) table.rowCount = table.mostRows ?? DRAFT_ROWS;
  function takesOwnRows(table: DraftTable): boolean {
    const before = table.rowCount;
    table.rowCount = profiles.get(table)!.rowCount;
    if (loads(draft)) return true;
    table.rowCount = before;
    return false;
  }
  // A table may have to wait for its parent or its child.
  let waiting = draft.tables;
  for (
    let count = Infinity;
    waiting.length < count;
    waiting = waiting.filter((table) => !takesOwnRows(table))
  )
    count = waiting.length;
  for (const table of waiting)
    addUnfollowed(
      table,
      `Its keys do not allow the ${formatCount(profiles.get(table)!.rowCount)} rows of the data.`,
    );
}
