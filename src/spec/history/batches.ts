import { refuse } from "../../base/error.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type Field, isNested, isShape } from "../../schema/types.ts";
import type { Changes } from "../changes/changes.ts";
import { countsOf, type Timeline } from "../changes/timeline.ts";
import type { Column, History } from "../dataset.ts";
import type { Place } from "../problems.ts";
import type { WriteMode } from "./history.ts";

// The history of a table with changes has one entry in `appends` for each batch, from batch 0 on.

/** How the table's batches are written, unless they only insert and so are plain appends. */
export function writeModeOf({ writeMode }: History, timeline: Timeline): WriteMode | undefined {
  const { events, inserts } = countsOf(timeline);
  return events > inserts ? (writeMode ?? "copy-on-write") : undefined;
}

export function deletesByPosition(history: History, timeline: Timeline): boolean {
  const mode = writeModeOf(history, timeline);
  return mode === "position-deletes" || mode === "deletion-vectors";
}

/** Whether rows carry their ids to new files. Under equality deletes, Iceberg takes an updated row for a new one. */
export function keepsRowIds(history: History, timeline: Timeline): boolean {
  const mode = writeModeOf(history, timeline);
  return history.formatVersion === 3 && mode !== undefined && mode !== "equality-deletes";
}

/** The history as it stood once a batch was committed. */
export function historyAsOf(history: History, batch: number): History {
  if (batch >= history.appends.length - 1) return history;
  const appends = history.appends.slice(0, batch + 1);
  const { schemaId, specId } = appends.at(-1)!;
  const highest = (key: "schemaId" | "specId") =>
    appends.reduce((most, each) => Math.max(most, each[key]), 0);
  return {
    ...history,
    appends,
    schemas: history.schemas.slice(0, highest("schemaId") + 1),
    partitionSpecs: history.partitionSpecs.slice(
      0,
      Math.max(highest("specId"), history.deleteSpecId ?? 0) + 1,
    ),
    currentSchemaId: schemaId,
    currentSpecId: specId,
  };
}

function checkEqualityKey(key: Field): void {
  const { type } = key;
  if (!isNested(type) && !isShape(type) && type.kind !== "float" && type.kind !== "variant") return;
  refuse(
    `Equality deletes cannot compare the ${typeName(type)} "${key.name}". Choose another "key" or "writeMode".`,
  );
}

/** Checks what a history does to the key of the table's changes. `place` is that of the table's "iceberg". */
export function checkKeyInHistory(history: History, columns: Column[], changes: Changes, place: Place): void {
  const key = columns.find(({ field }) => field.name === changes.key)!.field;
  if (!history.schemas.every((fields) => fields.some(({ id }) => id === key.id)))
    place.at("history").report(`"${key.name}" is the key of the changes, so it cannot be dropped. Keep it.`);
  if (history.writeMode === "equality-deletes") place.at("writeMode").attempt(() => checkEqualityKey(key));
}
