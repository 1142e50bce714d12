import { selectionOf, take } from "../../../batch/select.ts";
import { ALL_VALID, type Batch, type StructVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { narrowVectors } from "../../../scan/columns.ts";
import { childrenOf, fieldAt } from "../../../schema/traverse.ts";
import { typeName } from "../../../schema/type-syntax.ts";
import type { Field } from "../../../schema/types.ts";
import { connectFieldOf } from "../../../spec/changes/connect-types.ts";
import { fromConnectValues, receivedTypeOf } from "./connect-values.ts";

/** Where the rows lie in Debezium's events. Plain data. */
export interface Envelopes {
  /** The messages' fields. */
  outer: Field[];
  /** The names that lead to the row after the change. */
  path: string[];
  /** The row's columns, in the types that they are read as. */
  fields: Field[];
}

/** JSON has the event under `payload` where each message holds its schema. */
const EVENT_PATHS = [[], ["payload"]];
const EVENT_FIELDS = ["after", "source", "op"];

function fieldsAt(fields: Field[], [name, ...rest]: string[]): Field[] {
  if (name === undefined) return fields;
  const type = fields.find((field) => field.name === name)?.type;
  return type?.kind === "struct" ? fieldsAt(type.fields, rest) : [];
}

/** The fields with others in the struct at a path. */
function withFieldsAt(fields: Field[], [name, ...rest]: string[], inner: Field[]): Field[] {
  if (name === undefined) return inner;
  return fields.map((field) =>
    field.name === name
      ? { ...field, type: { kind: "struct", fields: withFieldsAt(childrenOf(field.type), rest, inner) } }
      : field,
  );
}

/** Gives nothing unless messages with these fields are Debezium's events, whose rows should have the `stated` columns. */
export function findEnvelopes(outer: Field[], stated: Field[], isJson: boolean): Envelopes | undefined {
  const holds = (fields: Field[], name: string) => fields.some((field) => field.name === name);
  const eventPath = EVENT_PATHS.find(
    (path) =>
      !holds(stated, path[0] ?? "after") && EVENT_FIELDS.every((name) => holds(fieldsAt(outer, path), name)),
  );
  if (!eventPath) return undefined;
  const path = [...eventPath, "after"];
  const columns = fieldsAt(outer, path).map((found) => {
    const own = stated.find(({ name }) => name === found.name);
    const sent = own && connectFieldOf(own, isJson);
    // A column that Avro's schema gives another type is compared as it is.
    if (!sent || (!isJson && typeName(sent.type) !== typeName(found.type)))
      return { sent: found, received: found };
    return { sent, received: { name: own.name, nullable: true, type: receivedTypeOf(own) } };
  });
  return {
    outer: withFieldsAt(
      outer,
      path,
      columns.map(({ sent }) => sent),
    ),
    path,
    fields: columns.map(({ received }) => received),
  };
}

/** What to decode of the messages for some of the row's columns, and the way from there to rows. A delete gives none. */
export function openEnvelopes(workspace: Workspace, { outer, path, fields }: Envelopes, wanted: Field[]) {
  const among = (all: Field[]) => wanted.map(({ name }) => fieldAt(all, [name]));
  const [sent, received] = [among(fieldsAt(outer, path)), among(fields)];
  const projection = path.reduceRight<Field[]>(
    (inner, name) => [{ name, nullable: true, type: { kind: "struct", fields: inner } }],
    sent,
  );
  function rowsOf({ columns }: Batch): Batch {
    let rows = columns[0] as StructVector;
    for (const _ of path.slice(1)) rows = rows.fields[0] as StructVector;
    if (rows.validity !== ALL_VALID)
      rows = take(workspace, rows, selectionOf(workspace, rows.validity, rows.length));
    const whole = rows.fields.map((vector, index) =>
      fromConnectValues(workspace, sent[index]!.type, received[index]!, vector),
    );
    return { rowCount: rows.length, columns: narrowVectors(whole, received, wanted) };
  }
  return { projection, rowsOf };
}
