import { conflict } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { MAIN_BRANCH, type TableMetadata } from "../metadata.ts";
import { batchTag, type DraftOptions, type NewTable } from "./catalog.ts";

/** Marks a table as ours, and says how we left it. */
const STATE_PROPERTY = "lakeproof.committed";

type Identified = Pick<TableMetadata, "table-uuid">;

/** Engines copy a table's properties to new tables, so the mark says which table it is for. */
function markOf(identity: Identified): string {
  return `table ${identity["table-uuid"]}, `;
}

function stateOf(snapshots: { "snapshot-id": bigint }[], schemaId: number, specId: number): string {
  const last = snapshots.at(-1)?.["snapshot-id"] ?? "none";
  return `snapshot ${last}, schema ${schemaId}, spec ${specId}`;
}

export function ownedProperties(table: NewTable, identity: Identified): Record<string, string> {
  const state = stateOf(table.snapshots, table.currentSchemaId, table.defaultSpecId);
  return { ...table.properties, [STATE_PROPERTY]: markOf(identity) + state };
}

function isAsWeLeftIt(metadata: TableMetadata): boolean {
  const snapshots = metadata.snapshots.toSorted((first, second) =>
    Number(first["sequence-number"] - second["sequence-number"]),
  );
  const tags = new Map(snapshots.map((snapshot, batch) => [snapshot["snapshot-id"], batchTag(batch)]));
  const state = stateOf(snapshots, metadata["current-schema-id"], metadata["default-spec-id"]);
  return (
    metadata.properties[STATE_PROPERTY] === markOf(metadata) + state &&
    metadata["current-snapshot-id"] === snapshots.at(-1)?.["snapshot-id"] &&
    Object.entries(metadata.refs).every(
      ([name, ref]) => name === MAIN_BRANCH || (ref.type === "tag" && name === tags.get(ref["snapshot-id"])),
    )
  );
}

export function checkReplaceable(name: string, metadata: TableMetadata, { overwrite }: DraftOptions): void {
  if (!metadata.properties[STATE_PROPERTY]?.startsWith(markOf(metadata))) {
    throw conflict(
      `${name} is an Iceberg table that lakeproof did not write, and such a table is never replaced. Drop it, or write elsewhere.`,
    );
  }
  if (overwrite || isAsWeLeftIt(metadata)) return;
  throw conflict(
    `The Iceberg table ${name} has changed since lakeproof wrote it. Write elsewhere, or replace it with ${option("overwrite")}.`,
  );
}
