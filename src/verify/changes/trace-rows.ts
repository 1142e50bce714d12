import { NO_ORDINAL } from "#kernels/verify";
import type { Address } from "../../batch/arena.ts";
import { splitRows } from "../../batch/row-range.ts";
import type { Batch } from "../../batch/vector.ts";
import { createChangeModel } from "../../generate/changes/model.ts";
import { positionList, widen } from "../../generate/positions.ts";
import { handleScan } from "../../scan/consumer.ts";
import type { Scan } from "../../scan/scan.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import { type ColumnPair, openColumn } from "../cells/columns.ts";
import { hashValues } from "../cells/hash.ts";
import type { ExpectedPlan } from "../expected/expected.ts";
import { createComparer } from "../match/compare.ts";
import { createKeyFinder } from "../match/key.ts";
import { createVersionFinder, type WrongRow } from "./find-versions.ts";
import { noTraces, noteTrace, type Traces } from "./traces.ts";

/** If none of so many wrong rows holds a version of itself, as under another seed, the rest of the batch is not traced. */
const PROBED_ROWS = 256;

export interface TraceSetup {
  /** Its fields are the found ones of `pairs`. */
  scan: Scan;
  rows: ExpectedPlan;
  /** The key is the last. */
  pairs: ColumnPair[];
}

/** Sends the ordinals of each batch's right rows, and for each task the versions that its wrong rows hold. */
export async function openHandler(context: ThreadContext, { scan, rows, pairs }: TraceSetup) {
  const { workspace } = context;
  const { seed, changes } = rows.state!;
  const { timeline, asOf = 0 } = changes;
  const expected = await context.open(rows.recipe);
  const model = createChangeModel(workspace, seed, changes);
  // A deleted row is to be told from one that a filter leaves out.
  const comparer = createComparer(workspace, { segments: rows.segments }, { read: expected.read }, pairs);
  const key = pairs.at(-1)!;
  const findOrdinals = createKeyFinder(workspace, rows.segments, expected.inverseOf(key.expected.name)!, key);
  const fields = pairs.map((pair) => pair.expected);
  const findVersions = createVersionFinder(workspace, { model, timeline, asOf, expected, fields });
  const foundColumns = pairs.map((pair) => openColumn(workspace, pair));
  let traces = noTraces();

  /** Takes the ordinals of these rows away. */
  function takeWrongRows(batch: Batch, ordinals: Address): WrongRow[] {
    const { rowCount } = batch;
    const differs = workspace.filled(rowCount, 0);
    comparer.compare(batch, ordinals, differs);
    comparer.takeFindings();
    const presence = model.presence(asOf, positionList(widen(workspace, ordinals, rowCount), rowCount));
    const { bytes, view } = workspace;
    const wrongRows: WrongRow[] = [];
    for (let slot = 0; slot < rowCount; slot++) {
      const row = view.getUint32(ordinals + slot * 4, true);
      const isAbsent = !bytes[presence + slot];
      if (row === NO_ORDINAL || !(isAbsent || bytes[differs + slot])) continue;
      wrongRows.push({ slot, row, isAbsent });
      view.setUint32(ordinals + slot * 4, NO_ORDINAL, true);
    }
    return wrongRows;
  }

  function trace(wrongRows: WrongRow[], { columns }: Batch): void {
    const hashes = foundColumns.map(({ type, apply }, column) =>
      hashValues(workspace, type, apply(columns[column]!)),
    );
    const find = (some: WrongRow[]) => workspace.scratch.scoped(() => findVersions(some, hashes));
    if (wrongRows.length > PROBED_ROWS && find(wrongRows.slice(0, PROBED_ROWS)).length === 0) return;
    for (const { start, count } of splitRows(
      { start: 0, count: wrongRows.length },
      rows.segments[0]!.batchRows,
    ))
      for (const held of find(wrongRows.slice(start, start + count))) noteTrace(traces, held);
  }

  return handleScan<Traces | undefined>(context, scan, {
    add(batch, send) {
      const ordinals = findOrdinals(batch.columns.at(-1)!);
      const wrongRows = takeWrongRows(batch, ordinals);
      if (wrongRows.length > 0) trace(wrongRows, batch);
      return send(undefined, [{ address: ordinals, length: batch.rowCount * 4 }]);
    },
    async finish(send) {
      await send(traces);
      traces = noTraces();
    },
  });
}
