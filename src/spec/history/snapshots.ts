import { isDeepStrictEqual } from "node:util";
import { badSpec } from "../../base/error.ts";
import { childrenOf, walkFields, withChildren } from "../../schema/traverse.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, type Field, isNested, type Literal } from "../../schema/types.ts";
import type { AddedColumn, Column, History, Table, Values } from "../dataset.ts";
import { innerColumns } from "../facts.ts";
import { Evolution } from "./evolution.ts";
import type { Append } from "./history.ts";

// The rows of an Iceberg table follow from its spec alone. The writer takes them from here too.

/** A table whose spec says nothing of Iceberg is one append of its rows. */
export function historyOf(table: Table, partitionBy: string[] = []): History {
  if (table.history) return table.history;
  const evolution = new Evolution(table, undefined);
  evolution.partition(partitionBy, true);
  const { changes } = table;
  if (changes) evolution.commitBatches(changes.timeline, changes.asOf ?? changes.timeline.batches, "parquet");
  else evolution.append(table.rowCount, "parquet", []);
  return evolution.history;
}

function constantColumn(field: Field, value: Literal = null): Column {
  return { field, streamPath: [field.name], nullRatio: 0, values: { kind: "cycle", values: [value] } };
}

/** A struct's default only says that there is one; its fields bring their own. */
function writeDefaultOf({ type, writeDefault = null }: Field): Literal {
  return type.kind === "struct" && writeDefault !== null ? type.fields.map(writeDefaultOf) : writeDefault;
}

function withInnerColumns(values: Values, inner: Column[]): Values {
  if (values.kind === "list") return { ...values, element: inner[0]! };
  if (values.kind === "map") return { ...values, key: inner[0]!, value: inner[1]! };
  return { kind: "struct", fields: inner };
}

/** The columns as an append generates them: with the fields added by then, and constants for write defaults. */
function generatedColumns(table: Table, history: History, append: Append): Column[] {
  const known = new Map(
    Array.from(walkFields(history.schemas[append.schemaId]!), ({ field }) => [field.id, field]),
  );
  const added: AddedColumn[] = history.addedColumns.filter(({ column }) => known.has(column.field.id));

  function complete(columns: Column[], id?: number): Column[] {
    const joined = added.filter(({ parentId }) => parentId === id).map(({ column }) => column);
    return [...columns, ...joined].map((column) => {
      const { field, values } = column;
      if (append.defaultedIds.includes(field.id!)) {
        const current = known.get(field.id)!;
        return constantColumn(current, writeDefaultOf(current));
      }
      if (innerColumns(values).length === 0) return column;
      const inner = complete(innerColumns(values), field.id);
      const innerFields = inner.map((each) => each.field);
      const type = withChildren(field.type, innerFields);
      return { ...column, field: { ...field, type }, values: withInnerColumns(values, inner) };
    });
  }
  return complete(table.columns);
}

/** Whether the types differ in nothing but names. */
function isAlike(first: DataType, second: DataType): boolean {
  if (!isNested(first)) return typeName(first) === typeName(second);
  const [own, other] = [childrenOf(first), childrenOf(second)];
  return (
    own.length === other.length &&
    own.every(({ id, type }, index) => id === other[index]!.id && isAlike(type, other[index]!.type))
  );
}

function columnAs(column: Column, field: Field): Column {
  const { type } = column.field;
  // A sequence of integers is the same in any width, and so stays recognisable as a key.
  const isPlainKey = column.values.kind === "sequence" && type.kind === "int" && field.type.kind === "int";
  return isPlainKey || isAlike(type, field.type) ? { ...column, field } : { ...column, field, madeAs: type };
}

function columnsOf(table: Table, history: History, append: Append, schemaId: number): Column[] {
  const generated = new Map(generatedColumns(table, history, append).map((each) => [each.field.id, each]));
  return history.schemas[schemaId]!.map((field) => {
    const column = generated.get(field.id);
    return column ? columnAs(column, field) : constantColumn(field, field.initialDefault);
  });
}

/** After a batch, rows of all earlier batches lie side by side, each with the fields that the table had in its own. */
function columnsAsOf(table: Table, history: History, batch: number, schemaId: number): Column[] {
  const [first, ...later] = history.appends
    .slice(0, batch + 1)
    .filter((append, index, appends) => append.schemaId !== appends[index - 1]?.schemaId);
  return later.reduce(
    (columns, append) =>
      columnsOf(table, history, append, schemaId).map((column, index) => {
        const old = columns[index]!;
        const { earlier: _, ...latest } = old;
        return isDeepStrictEqual(latest, column)
          ? old
          : { ...column, earlier: { until: append.batch!, column: old } };
      }),
    columnsOf(table, history, first!, schemaId),
  );
}

/** The rows of one append as they read under a schema, by default the one that they were written in. */
export function appendedRows(
  table: Table,
  history: History,
  append: Append,
  schemaId = append.schemaId,
): Table {
  const { name, seed, writerOptions, changes } = table;
  const { firstRow, rowCount, batch = 0 } = append;
  const rows = { name, seed, firstRow, rowCount, writerOptions };
  if (!changes) return { ...rows, columns: columnsOf(table, history, append, schemaId) };
  const keyId = table.columns.find(({ field }) => field.name === changes.key)!.field.id;
  const key = history.schemas[schemaId]!.find(({ id }) => id === keyId)!.name;
  const columns = columnsAsOf(table, history, batch, schemaId);
  return { ...rows, columns, changes: { ...changes, key, asOf: batch } };
}

/**
 * What an Iceberg table holds at a snapshot, counted from 1: the rows of each append so far, all with that
 * snapshot's columns. Without a snapshot it is the table as it ends, where changes after the last append count too.
 */
export function snapshotTables(table: Table, ordinal?: number): Table[] {
  const history = historyOf(table);
  const { appends } = history;
  const schemaId = ordinal === undefined ? history.currentSchemaId : appends[ordinal - 1]?.schemaId;
  if (schemaId === undefined) {
    throw badSpec(
      `The spec gives ${table.name} no snapshot ${ordinal}. Choose one from 1 to ${appends.length}.`,
    );
  }
  // A batch's snapshot stands for the whole table.
  return appends
    .slice(0, ordinal)
    .slice(table.changes ? -1 : 0)
    .map((append) => appendedRows(table, history, append, schemaId));
}
