import { randomUUID } from "node:crypto";
import { FIRST_PARTITION_FIELD_ID } from "../../../spec/history/history.ts";
import { MAIN_BRANCH, type TableMetadata } from "../metadata.ts";
import type { Beginning, FirstNumbers, NewTable } from "./catalog.ts";
import { ownedProperties } from "./ownership.ts";

// A whole table as one `CommitTableRequest` of the REST specification.

const LAST_ADDED = -1;
export const UNSORTED = { "order-id": 0, fields: [] };
export const FIRST_OF_NEW_TABLE: FirstNumbers = { schemaId: 0, specId: 0, sequenceNumber: 1n, rowId: 0n };

type Update = { action: string } & Record<string, unknown>;

export interface CommitRequest {
  requirements: ({ type: string } & Record<string, unknown>)[];
  updates: Update[];
}

const schemaIdsOf = (metadata: TableMetadata) => metadata.schemas.map((schema) => schema["schema-id"]);
const specIdsOf = (metadata: TableMetadata) => metadata["partition-specs"].map((spec) => spec["spec-id"]);

/** The next free schema id and spec id go to the placeholders of `redefiningUpdates`. */
export function firstNumbersAfter(earlier: TableMetadata): FirstNumbers {
  return {
    schemaId: Math.max(...schemaIdsOf(earlier)) + 2,
    specId: Math.max(...specIdsOf(earlier)) + 2,
    sequenceNumber: earlier["last-sequence-number"] + 1n,
    rowId: earlier["next-row-id"] ?? 0n,
  };
}

function definitionUpdates(table: Omit<NewTable, "snapshots" | "properties">): Update[] {
  const { schemas, specs, lastColumnId, currentSchemaId, defaultSpecId } = table;
  return [
    ...schemas.map((schema) => ({ action: "add-schema", schema, "last-column-id": lastColumnId })),
    { action: "set-current-schema", "schema-id": currentSchemaId },
    ...specs.map((spec) => ({ action: "add-spec", spec })),
    { action: "set-default-spec", "spec-id": defaultSpecId },
    { action: "add-sort-order", "sort-order": UNSORTED },
    { action: "set-default-sort-order", "sort-order-id": UNSORTED["order-id"] },
  ];
}

function contentUpdates(table: NewTable, base: TableMetadata): Update[] {
  return [
    ...table.snapshots.flatMap((snapshot) => [
      { action: "add-snapshot", snapshot },
      {
        action: "set-snapshot-ref",
        "ref-name": MAIN_BRANCH,
        type: "branch",
        "snapshot-id": snapshot["snapshot-id"],
      },
    ]),
    ...Object.entries(table.tags ?? {}).map(([name, id]) => ({
      action: "set-snapshot-ref",
      "ref-name": name,
      type: "tag",
      "snapshot-id": id,
    })),
    { action: "set-properties", updates: ownedProperties(table, base) },
  ];
}

/** A placeholder schema and partition spec, which equal none that a table has. */
function placeholders(): Beginning {
  const name = `column_${randomUUID().replaceAll("-", "")}`;
  const partition = { "source-id": 1, "field-id": FIRST_PARTITION_FIELD_ID, name, transform: "identity" };
  return {
    schema: { type: "struct", "schema-id": 0, fields: [{ id: 1, name, required: false, type: "int" }] },
    spec: { "spec-id": 0, fields: [partition] },
  };
}

function unchangedSince(earlier: TableMetadata): CommitRequest["requirements"] {
  const refs = { ...earlier.refs, [MAIN_BRANCH]: { "snapshot-id": earlier["current-snapshot-id"] ?? null } };
  return [
    { type: "assert-table-uuid", uuid: earlier["table-uuid"] },
    { type: "assert-current-schema-id", "current-schema-id": earlier["current-schema-id"] },
    { type: "assert-default-spec-id", "default-spec-id": earlier["default-spec-id"] },
    { type: "assert-last-assigned-field-id", "last-assigned-field-id": earlier["last-column-id"] },
    ...Object.entries(refs).map(([ref, { "snapshot-id": id }]) => ({
      type: "assert-ref-snapshot-id",
      ref,
      "snapshot-id": id,
    })),
  ];
}

/**
 * A catalog gives a schema or a spec that it knows its old id, and the manifests already state the new ones. So the
 * old ones go first. A table must always have one of each, and placeholders bridge the gap within the commit.
 */
function redefiningUpdates(table: NewTable, earlier: TableMetadata): Update[] {
  const first = firstNumbersAfter(earlier);
  const [schemaId, specId] = [first.schemaId - 1, first.specId - 1];
  const { schema, spec } = placeholders();
  const lastColumnId = Math.max(earlier["last-column-id"], table.lastColumnId);
  return [
    { action: "add-schema", schema: { ...schema, "schema-id": schemaId }, "last-column-id": lastColumnId },
    { action: "set-current-schema", "schema-id": LAST_ADDED },
    { action: "add-spec", spec: { ...spec, "spec-id": specId } },
    { action: "set-default-spec", "spec-id": LAST_ADDED },
    { action: "remove-partition-specs", "spec-ids": specIdsOf(earlier) },
    { action: "remove-schemas", "schema-ids": schemaIdsOf(earlier) },
    ...definitionUpdates({ ...table, lastColumnId }),
    { action: "remove-partition-specs", "spec-ids": [specId] },
    { action: "remove-schemas", "schema-ids": [schemaId] },
  ];
}

/**
 * Completes a staged creation, with the id, the location and the properties that the catalog has proposed. Java's
 * catalogs apply it to an empty table, and Lakekeeper to the staged one. Both come to the same if it begins by adding
 * what was staged. Where the catalog has changed that, as by numbering the fields its own way, it is then replaced.
 */
export function creatingRequest(
  table: NewTable,
  formatVersion: number,
  staged: TableMetadata,
  isStagedAsAsked: boolean,
): CommitRequest {
  const asStaged = {
    schemas: staged.schemas,
    currentSchemaId: staged["current-schema-id"],
    lastColumnId: staged["last-column-id"],
    specs: staged["partition-specs"],
    defaultSpecId: staged["default-spec-id"],
  };
  return {
    requirements: [{ type: "assert-create" }],
    updates: [
      { action: "assign-uuid", uuid: staged["table-uuid"] },
      { action: "upgrade-format-version", "format-version": formatVersion },
      ...(isStagedAsAsked
        ? definitionUpdates(table)
        : [...definitionUpdates(asStaged), ...redefiningUpdates(table, staged)]),
      { action: "set-location", location: staged.location },
      { action: "set-properties", updates: staged.properties },
      ...contentUpdates(table, staged),
    ],
  };
}

export function replacingRequest(
  table: NewTable,
  formatVersion: number,
  earlier: TableMetadata,
): CommitRequest {
  return {
    requirements: unchangedSince(earlier),
    updates: [
      { action: "upgrade-format-version", "format-version": formatVersion },
      ...Object.keys(earlier.refs).map((name) => ({ action: "remove-snapshot-ref", "ref-name": name })),
      // Older servers take one snapshot at a time.
      ...earlier.snapshots.map(({ "snapshot-id": id }) => ({
        action: "remove-snapshots",
        "snapshot-ids": [id],
      })),
      ...redefiningUpdates(table, earlier),
      ...contentUpdates(table, earlier),
    ],
  };
}
