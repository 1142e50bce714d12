import { option } from "../../base/options.ts";
import type { Column, Table } from "../dataset.ts";
import type { Declaration } from "../declaration.ts";
import { everyColumnOf, walkColumns } from "../facts.ts";
import type { Place } from "../problems.ts";
import { type FaultScope, KIND_RULES } from "./faults.ts";
import type { DirtyKeys } from "./keys.ts";
import { DIRTY_KINDS, type DirtyKind, kindsOf, type WantedDirt } from "./kinds.ts";

/** A table, with its own "dirty" key if it has one. */
export interface DirtyScope extends Pick<Table, "columns" | "history" | "changes"> {
  dirty?: DirtyKeys;
  place: Place;
}

export interface DirtySettings {
  seed: bigint;
  /** The top-level key. */
  shared?: DirtyKeys;
  /** Takes the place of every share in the spec. */
  share?: number;
  declarations: Map<Column, Declaration>;
  place: Place;
}

function referencedKeys(table: DirtyScope): Column[] {
  return [...walkColumns(everyColumnOf(table))].flatMap(({ values }) => {
    const own = "of" in values ? values.of : values;
    return own.kind === "reference" ? [own.key] : [];
  });
}

function refersTo(child: DirtyScope, parent: DirtyScope): boolean {
  return referencedKeys(child).some((key) => parent.columns.includes(key));
}

function changesObstacle(): string {
  return `A table with "changes" takes no dirty rows, since a rejected event would leave it without a right state. Leave out ${option("dirty")}, and give "dirty" only to other tables.`;
}

/** A kind that is listed must find its place in one of the tables that it is listed for. */
function checkKinds(kinds: DirtyKind[] = [], planned: (WantedDirt | undefined)[], place: Place): void {
  const dirts = planned.filter((dirt) => dirt !== undefined);
  for (const [index, kind] of kinds.entries()) {
    if (dirts.length === 0 || dirts.some((dirt) => kindsOf(dirt).includes(kind))) continue;
    place
      .at("dirty", "kinds", index)
      .report(`${kind} needs ${KIND_RULES[kind].needs}. Add one, or leave the kind out.`);
  }
}

/**
 * The dirt of each table. A table that others refer to stays clean unless it has a "dirty" key of its own, because
 * rejecting one of its rows would make orphans of their clean ones.
 */
export function planDirt(tables: DirtyScope[], settings: DirtySettings): (WantedDirt | undefined)[] {
  const { seed, shared, declarations, place } = settings;
  function shareOf(table: DirtyScope): number {
    const isParent = tables.some((child) => child !== table && refersTo(child, table));
    if (isParent && !table.dirty) return 0;
    return settings.share ?? table.dirty?.share ?? shared?.share ?? 0;
  }
  if (settings.share === undefined && !shared && !tables.some(({ dirty }) => dirty)) return [];

  const planned = tables.map((table): WantedDirt | undefined => {
    const share = shareOf(table);
    if (share === 0) return undefined;
    if (table.changes) return table.place.at("changes").report(changesObstacle());
    const { columns } = table;
    const scope: FaultScope = {
      columns,
      keysOf: (column) => declarations.get(column)!.keys,
      hasCleanParent: (key) =>
        tables.every((parent) => !parent.columns.includes(key) || (shareOf(parent) === 0 && !parent.changes)),
      isReferenced: tables.some((child) => refersTo(child, table)),
    };
    const kinds = table.dirty?.kinds ?? shared?.kinds;
    const faults = DIRTY_KINDS.filter((kind) => kinds?.includes(kind) ?? true).flatMap((kind) =>
      KIND_RULES[kind].faults(scope).map((fault) => ({ ...fault, kind })),
    );
    const keepsFirstRow = faults.some(({ kind }) => kind === "repeated-key");
    return { seed, streamPath: columns[0]!.streamPath.slice(0, -1), share, keepsFirstRow, faults, kinds };
  });

  for (const [index, table] of tables.entries())
    checkKinds(table.dirty?.kinds, [planned[index]], table.place);
  checkKinds(
    shared?.kinds,
    planned.filter((_, index) => !tables[index]!.dirty?.kinds),
    place,
  );
  if ((settings.share ?? shared?.share) && !place.hasProblems && planned.every((dirt) => !dirt))
    place.report(
      `Other tables refer to each table, so ${option("dirty")} leaves all clean. Give one a "dirty" key.`,
    );
  // Where none of the shared kinds suits a table, it stays clean.
  return planned.map((dirt) => (dirt?.faults.length ? dirt : undefined));
}
