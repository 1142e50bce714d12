import { sumBy } from "../../base/sum.ts";
import type { RowRange } from "../../batch/row-range.ts";
import type { ChangesKeys } from "./keys.ts";

// Every batch of changes has the same sections, of the same sizes, so the place of any event is plain arithmetic.
// Rows are deleted in the order of a shuffled rank, which makes those that exist at any time a range of ranks.

/** The rows that a section of updates goes over. */
export type UpdatedRows =
  | "all"
  /** A few that are never deleted. */
  | "hot"
  /** Those inserted in this batch or the last. */
  | "recent"
  /** Those that this batch deletes. */
  | "deletedNow"
  /** Those that this batch or the next deletes. */
  | "deletedSoon"
  /** Any rows, which the section "again" then updates once more. */
  | "superseded"
  | "again";

export interface Section {
  name: "inserts" | UpdatedRows | "shortLived" | "deletes";
  count: number;
  /** So many of its first events come a batch late. */
  late: number;
}

/** How many events of each kind a feed has. */
export interface Timeline {
  firstRow: number;
  initialRows: number;
  /** Without batch 0. */
  batches: number;
  hotRows: number;
  duplicates: number;
  /** In the order of their events: inserts, updates, deletes of rows that the batch inserted, and other deletes. */
  sections: Section[];
}

const HOT_ROWS = 0.01;
/** Shares of the updates. The small ones see to it that every feed holds the cases that break a merge. */
const SHARES = { skewed: 0.8, recent: 0.1, superseded: 0.05, deletedNow: 0.02, deletedSoon: 0.05 };
/** Of the inserts or the deletes, whichever are fewer. */
const SHORT_LIVED = 0.1;
/** Shares of the late events: updates that a newer update, or a delete, of their key has overtaken. */
const OVERTAKEN = { byUpdate: 0.5, byDelete: 0.25 };

interface UpdateNeeds {
  updates: number;
  late: number;
  skew?: "hot" | "recent";
  hasInserts: boolean;
  hasDeletes: boolean;
}

function planUpdates({ updates, late, skew, hasInserts, hasDeletes }: UpdateNeeds): Section[] {
  let left = updates;
  function take(name: UpdatedRows, wanted: number, lateCount = 0, most = left): Section {
    const count = Math.min(Math.max(Math.round(wanted), lateCount), most);
    left -= count;
    return { name, count, late: Math.min(lateCount, count) };
  }
  const byDelete = hasDeletes ? Math.round(late * OVERTAKEN.byDelete) : 0;
  const byUpdate = Math.round(late * (OVERTAKEN.byUpdate + OVERTAKEN.byDelete)) - byDelete;
  const superseded = take("superseded", updates * SHARES.superseded, byUpdate, Math.floor(updates / 2));
  const again = take("again", superseded.count);
  const sections = [
    superseded,
    hasDeletes && take("deletedNow", updates * SHARES.deletedNow, byDelete),
    skew && take(skew, updates * SHARES.skewed),
    hasInserts && !skew && take("recent", updates * SHARES.recent),
    hasDeletes && take("deletedSoon", left * SHARES.deletedSoon),
    take("all", left),
    again,
  ];
  return sections.filter((section): section is Section => Boolean(section && section.count > 0));
}

/** Makes `late` events late in all, spreading those that are not yet over the sections by their sizes. */
function spreadLate(sections: Section[], late: number, shortLived: number): void {
  const roomIn = ({ name, count, late: taken }: Section): number =>
    name === "again" ? 0 : count - taken - (name === "inserts" ? shortLived : 0);
  let left = late - sumBy(sections, (section) => section.late);
  let room = sumBy(sections, roomIn);
  for (const section of sections.filter(roomIn)) {
    const share = Math.round((left * roomIn(section)) / room);
    room -= roomIn(section);
    left -= share;
    section.late += share;
  }
}

export function planTimeline(keys: ChangesKeys, firstRow: number, initialRows: number): Timeline {
  const countOf = (share = 0) => Math.round(share * initialRows);
  const [inserts, updates, deletes] = [countOf(keys.inserts), countOf(keys.updates), countOf(keys.deletes)];
  const events = inserts + updates + deletes;
  const late = Math.min(Math.round((keys.late ?? 0) * events), Math.floor(events / 2));
  const shortLived = Math.round(Math.min(inserts, deletes) * SHORT_LIVED);
  const hotRows = keys.skew === "hot" && initialRows > 1 ? Math.ceil(initialRows * HOT_ROWS) : 0;
  // A table may be too small to have the rows that a skew goes to.
  const skew = (keys.skew === "hot" ? hotRows : inserts) > 0 ? keys.skew : undefined;
  const sections: Section[] = [
    { name: "inserts", count: inserts, late: 0 },
    ...planUpdates({ updates, late, skew, hasInserts: inserts > 0, hasDeletes: deletes > 0 }),
    { name: "shortLived", count: shortLived, late: 0 },
    { name: "deletes", count: deletes - shortLived, late: 0 },
  ];
  spreadLate(sections, late, shortLived);
  const duplicates = Math.round((keys.duplicates ?? 0) * events);
  return { firstRow, initialRows, batches: keys.batches ?? 1, hotRows, duplicates, sections };
}

/** What each batch of changes holds. `deletes` leaves out those of `shortLived` rows. */
export function countsOf({ sections }: Timeline) {
  const [inserts, shortLived, deletes] = [sections[0]!, sections.at(-2)!, sections.at(-1)!];
  return {
    events: sumBy(sections, ({ count }) => count),
    late: sumBy(sections, ({ late }) => late),
    inserts: inserts.count,
    lateInserts: inserts.late,
    shortLived: shortLived.count,
    deletes: deletes.count,
    lateDeletes: shortLived.late + deletes.late,
  };
}

/** The ranks, other than hot ones, of the rows that exist after the deletes of one batch and the timely inserts of another. */
export function ranksOf(
  timeline: Timeline,
  deletedIn: number,
  insertedIn: number,
): { low: number; high: number } {
  const { inserts, lateInserts, shortLived, deletes } = countsOf(timeline);
  return {
    low: timeline.hotRows + deletedIn * deletes,
    high: timeline.initialRows + insertedIn * (inserts - shortLived) - lateInserts,
  };
}

/** How many rows have been numbered by the end of a batch, deleted and late ones included. */
export function numberedRows(timeline: Timeline, batch = timeline.batches): number {
  return timeline.initialRows + batch * countsOf(timeline).inserts;
}

/** How many rows the table holds after a batch. */
export function rowCountAsOf(timeline: Timeline, batch: number): number {
  const { shortLived, deletes, lateInserts, lateDeletes } = countsOf(timeline);
  const pending = batch > 0 && batch < timeline.batches ? lateDeletes - lateInserts : 0;
  return numberedRows(timeline, batch) - batch * (shortLived + deletes) + pending;
}

/** The positions of a batch's events in the whole feed. */
export function batchRange(timeline: Timeline, batch: number): RowRange {
  const { events, late } = countsOf(timeline);
  const endOf = (each: number) =>
    timeline.initialRows +
    each * (events + timeline.duplicates) -
    (each > 0 && each < timeline.batches ? late : 0);
  const start = batch === 0 ? 0 : endOf(batch - 1);
  return { start, count: endOf(batch) - start };
}

/** An event, and the batch that brings it. */
export interface DeliveredEvent {
  sequence: number;
  batch: number;
}

/** Finds the event that made a row's version: an update with that `_seq` or, for version 0, the row's insert. */
export function createDeliveryFinder(timeline: Timeline): (row: number, version: number) => DeliveredEvent {
  const { initialRows, batches, sections } = timeline;
  const { events, inserts } = countsOf(timeline);
  return (row, version) => {
    if (version === 0 && row < initialRows) return { sequence: row, batch: 0 };
    const inserted = row - initialRows;
    const sequence = version || initialRows + Math.floor(inserted / inserts) * events + (inserted % inserts);
    const due = Math.floor((sequence - initialRows) / events) + 1;
    let index = (sequence - initialRows) % events;
    let place = 0;
    while (index >= sections[place]!.count) index -= sections[place++]!.count;
    return { sequence, batch: index < sections[place]!.late ? Math.min(due + 1, batches) : due };
  };
}
