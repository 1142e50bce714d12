import { rangeOf } from "../../schema/literal-primitive.ts";
import type { Column, History } from "../dataset.ts";
import { hasUniqueValues, mayBeNull } from "../facts.ts";
import { MOST_COUNT, MOST_ROWS } from "../limits.ts";
import type { Place } from "../problems.ts";
import { parseBound } from "../sources/range.ts";
import { isFaulty } from "../sources/source.ts";
import { parseStep } from "../sources/steps.ts";
import { type Changes, EVENT_COLUMNS, EVENT_TIME } from "./changes.ts";
import type { ChangesKeys } from "./keys.ts";
import { countsOf, numberedRows, planTimeline, ranksOf, type Timeline } from "./timeline.ts";
import { columnNamed, linkOf, readUpdated, usesUpValues } from "./updated-columns.ts";

const DEFAULT_START = "2025-01-01T00:00:00Z";
const DEFAULT_INTERVAL = "1d";
/** The kernels divide row counts as floats, which is exact enough up to here. */
const MOST_CHANGING_ROWS = 2 ** 50;
const MOST_LATE = 0.5;
/** Updates take their values from positions this far out, so that they are the same however many batches follow. */
const FAR_POSITION = 2 ** 40;

/** A table's `changes` as far as they are known before its columns are read. */
export interface DeclaredChanges {
  keys: ChangesKeys;
  timeline: Timeline;
  place: Place;
}

function checkKeys(keys: ChangesKeys, place: Place): void {
  if (!keys.inserts && !keys.updates && !keys.deletes && !place.hasProblems)
    place.report('Nothing changes. Give "inserts", "updates" or "deletes" a share, such as 0.1.');
  for (const name of (["columns", "skew"] as const).filter((each) => keys[each] && !keys.updates))
    place.at(name).report(`"${name}" cannot take effect without "updates". Add them, or remove it.`);
  if (keys.skew === "recent" && !keys.inserts)
    place.at("skew").report('No row is recent without "inserts". Add them, or skew to "hot" keys.');
  if (keys.late && (keys.batches ?? 1) === 1)
    place.at("late").report('A late event needs a later batch. Set "batches" to 2 or more.');
  if (keys.late && keys.late > MOST_LATE)
    place.at("late").report(`"late" must be at most ${MOST_LATE}, so that newer events can come first.`);
}

/** The position after the last that the values of inserts and updates take, where those leave no gap. */
function endOfUpdates(timeline: Timeline): number {
  return timeline.firstRow + numberedRows(timeline) + timeline.batches * countsOf(timeline).events;
}

export function declareChanges(
  keys: ChangesKeys,
  { firstRow, rowCount }: { firstRow: number; rowCount: number },
  place: Place,
): DeclaredChanges | undefined {
  checkKeys(keys, place);
  const timeline = planTimeline(keys, firstRow, rowCount);
  const { events } = countsOf(timeline);
  if (
    !(events <= MOST_COUNT) ||
    numberedRows(timeline) > MOST_CHANGING_ROWS ||
    endOfUpdates(timeline) > MOST_ROWS - FAR_POSITION
  ) {
    return place.report(
      `The feed is too large: a batch holds up to ${MOST_COUNT} events, and a table up to ${MOST_CHANGING_ROWS} rows. Ask for fewer rows or smaller shares.`,
    );
  }
  for (let batch = 1; batch <= timeline.batches; batch++) {
    const { low, high } = ranksOf(timeline, batch, batch);
    if (low <= high) continue;
    return place
      .at("deletes")
      .report(
        `Batch ${batch} would run out of rows to delete. Ask for fewer "deletes" or "batches", or more "inserts".`,
      );
  }
  return { keys, timeline, place };
}

/** Inserts need further values of every column, and updates of those that are listed. */
export function positionsOfChanges({ keys, timeline }: DeclaredChanges) {
  return {
    positionCount: BigInt(timeline.firstRow + numberedRows(timeline)),
    positionCounts: new Map(keys.columns?.map((name) => [name, BigInt(endOfUpdates(timeline))])),
  };
}

function isKey(column: Column): boolean {
  return hasUniqueValues(column.values) && !mayBeNull(column);
}

function readKey({ keys, place }: DeclaredChanges, columns: Column[]): Column | undefined {
  const remedy = 'make it REQUIRED, with "sequence" or "unique"';
  if (keys.key === undefined)
    return columns.find(isKey) ?? place.report(`Changes need a key. Choose a column, and ${remedy}.`);
  const key = columnNamed(keys.key, columns, place.at("key"));
  if (!key || isKey(key)) return key;
  return place.at("key").report(`"${keys.key}" may repeat or be null. To use it as the key, ${remedy}.`);
}

function readClock({
  keys,
  place,
  timeline,
}: DeclaredChanges): Pick<Changes, "start" | "interval"> | undefined {
  const start = place.at("start").attempt(() => parseBound(EVENT_TIME, keys.start ?? DEFAULT_START));
  const interval = place
    .at("interval")
    .attempt(() => parseStep(EVENT_TIME, keys.interval ?? DEFAULT_INTERVAL));
  if (start === undefined || interval === undefined) return undefined;
  if (interval <= 0n) return place.at("interval").report('"interval" must be above 0, such as "1d".');
  if (start + interval * BigInt(timeline.batches) <= rangeOf(EVENT_TIME).max) return { start, interval };
  return place.at("interval").report('The batches would run past the last timestamp. Shorten "interval".');
}

export function readChanges(
  declared: DeclaredChanges,
  first: Column[],
  history?: History,
): Changes | undefined {
  const { timeline, place } = declared;
  const added = history?.addedColumns.filter(({ parentId }) => parentId === undefined) ?? [];
  const columns = [...first, ...added.map(({ column }) => column)];
  if (columns.some(isFaulty)) return undefined;
  // Most engines ignore the letter case of a column's name.
  for (const { field } of columns.filter((column) => EVENT_COLUMNS.includes(column.field.name.toLowerCase())))
    place.report(
      `The feed has its own column ${field.name.toLowerCase()}. Rename the column "${field.name}".`,
    );
  const key = readKey(declared, first);
  const clock = readClock(declared);
  if (!key || !clock) return undefined;
  const nearBase = timeline.firstRow + numberedRows(timeline) - timeline.initialRows;
  const farBase = Math.max(timeline.firstRow + FAR_POSITION, nearBase);
  const bases = readUpdated(declared.keys, columns, key, place).map(
    (column) => [column.field.id!, usesUpValues(linkOf(column, columns)) ? nearBase : farBase] as const,
  );
  return {
    key: key.field.name,
    timeline: { ...timeline, streamPath: key.streamPath },
    updated: new Map(bases),
    evolvedFields: history?.schemas.flat(),
    ...clock,
  };
}
