import { refuse } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { walkFields } from "../../schema/traverse.ts";
import type { DataType } from "../../schema/types.ts";
import type { Column, Overrides, Table, Values } from "../dataset.ts";
import { fieldsOf } from "../facts.ts";
import { historyAsOf } from "../history/batches.ts";
import { type Changes, EVENT_COLUMNS, EVENT_TIME, OPERATIONS } from "./changes.ts";
import { envelopeKeyOf, inEnvelope } from "./debezium.ts";
import { batchRange, rowCountAsOf } from "./timeline.ts";

// A table with changes is read as its feed of events, or as its state after a batch. Either is a `Table` whose rows
// count from 0, and either can be made from the other.

export type ChangingTable = Table & { changes: Changes };

export function isFeed(table: Table): table is ChangingTable {
  return table.changes !== undefined && table.changes.asOf === undefined;
}

function rowColumnsOf({ columns }: ChangingTable): Column[] {
  return columns.filter(({ field }) => !EVENT_COLUMNS.includes(field.name));
}

/** Their `values` only state their sizes and bounds. */
function eventColumnsOf(table: ChangingTable, rowColumns: Column[]): Column[] {
  const { timeline, start, interval } = table.changes;
  const last = batchRange(timeline, timeline.batches);
  const parts: [DataType, Values][] = [
    [{ kind: "string" }, { kind: "set", values: OPERATIONS }],
    [
      { kind: "int", bits: 64, signed: true },
      { kind: "integers", min: 0n, max: BigInt(last.start + last.count) },
    ],
    [EVENT_TIME, { kind: "integers", min: start, max: start + interval * BigInt(timeline.batches) }],
  ];
  const lastId = [...walkFields(fieldsOf({ columns: rowColumns }))].length;
  return parts.map(([type, values], index) => {
    const name = EVENT_COLUMNS[index]!;
    return {
      field: { name, type, nullable: false, id: lastId + index + 1 },
      streamPath: [name],
      nullRatio: 0,
      values,
    };
  });
}

/** The events of one batch, or else of all. */
function feedOf(table: ChangingTable, batch?: number): ChangingTable {
  const { history: _, ...rest } = table;
  const { timeline } = table.changes;
  const last = batchRange(timeline, batch ?? timeline.batches);
  const firstRow = batch === undefined ? 0 : last.start;
  const rowColumns = rowColumnsOf(table);
  return {
    ...rest,
    firstRow,
    rowCount: last.start + last.count - firstRow,
    columns: [...eventColumnsOf(table, rowColumns), ...rowColumns],
    changes: { ...table.changes, asOf: undefined, batch },
  };
}

/** Of a feed's events, only the key and the operation. */
export function keyedOperationsOf(feed: ChangingTable): ChangingTable {
  const { key, envelope } = feed.changes;
  const named = (name: string) => feed.columns.find(({ field }) => field.name === name)!;
  return { ...feed, columns: envelope ? [envelopeKeyOf(feed), named("op")] : [named(key), named("_op")] };
}

/** The rows after a batch, in the order of their numbers. After its last batch, a table stays as it is. */
export function tableAsOf(table: ChangingTable, batch: number): ChangingTable {
  const { history, changes } = table;
  const asOf = Math.min(batch, changes.timeline.batches);
  const rows = { firstRow: 0, rowCount: rowCountAsOf(changes.timeline, asOf) };
  return {
    ...table,
    ...rows,
    columns: rowColumnsOf(table),
    changes: { ...changes, asOf, batch: undefined },
    ...(history && { history: historyAsOf(history, asOf) }),
  };
}

function checkBatch(tables: Table[], name: "batch" | "asOf" | "envelope", batch: number): void {
  const last = Math.max(...tables.map(({ changes }) => changes?.timeline.batches ?? 0));
  if (last === 0) refuse(`${option(name)} needs a spec with "changes". Add them, or leave it out.`, name);
  if (batch > last)
    refuse(`The spec has no batch ${batch}. Set ${option(name)} to one from 0 to ${last}.`, name);
}

/** The tables as the options choose them. A table without changes belongs to batch 0. */
export function chooseViews(tables: Table[], { batch, asOf, envelope, format }: Overrides): Table[] {
  if (batch !== undefined && asOf !== undefined)
    refuse(`${option("batch")} chooses events, and ${option("asOf")} a table. Keep one.`, "batch");
  if (envelope && asOf !== undefined)
    refuse(
      `${option("envelope")} wraps events, and ${option("asOf")} chooses a table, which verify also finds in a topic of envelopes. Keep one.`,
      "envelope",
    );
  if (batch !== undefined && format === "iceberg")
    refuse(
      `An Iceberg table takes all its batches in one commit. Choose the last with ${option("asOf")}.`,
      "batch",
    );
  if (envelope) checkBatch(tables, "envelope", 0);
  if (batch !== undefined) checkBatch(tables, "batch", batch);
  if (asOf !== undefined) checkBatch(tables, "asOf", asOf);
  return tables.flatMap((table) => {
    const { changes } = table;
    if ((batch ?? 0) > (changes?.timeline.batches ?? 0)) return [];
    if (!changes) return [table];
    if (asOf !== undefined) return [tableAsOf({ ...table, changes }, asOf)];
    if (envelope) return [inEnvelope(feedOf({ ...table, changes }, batch), format)];
    if (format === "iceberg") return [tableAsOf({ ...table, changes }, changes.timeline.batches)];
    return [feedOf({ ...table, changes }, batch)];
  });
}
