import type { Address } from "../../batch/arena.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { flatten, take } from "../../batch/select.ts";
import {
  asBytes,
  type Batch,
  type BytesVector,
  type LeafVector,
  type StructVector,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { encodeDatums } from "../../formats/avro/write/datums.ts";
import type { AvroForm } from "../../formats/avro/write/schema.ts";
import { dialectOf } from "../../formats/csv/dialect.ts";
import { csvCells } from "../../formats/csv/fields.ts";
import { delimitedCells } from "../../formats/delimited/styles.ts";
import type { Field, PrimitiveType } from "../../schema/types.ts";
import type { WriterOptions } from "../../schema/writer-options.ts";
import { type Cell, joinCells } from "../../text/cells.ts";
import { jsonLineCells, jsonLines } from "../../text/json.ts";
import { toText } from "../../text/to-text.ts";
import { FRAMING_BYTES, framingOf } from "./framing.ts";

export const MESSAGE_FORMATS = ["jsonl", "avro", "csv", "delimited"] as const;
export type MessageFormat = (typeof MESSAGE_FORMATS)[number];

/** How rows become messages. Plain data. */
export interface MessageSettings {
  format: MessageFormat;
  fields: Field[];
  options: WriterOptions;
  /** The id of the Avro schema in the schema registry. */
  schemaId?: number;
  /** The position of the column that gives the keys. */
  keyColumn?: number;
  /** The id of the keys' Avro schema, where they are records. */
  keySchemaId?: number;
}

export interface Messages {
  /** A message is the prefix, and then its value without the last `endingLength` bytes. */
  values: BytesVector;
  prefix?: Uint8Array;
  endingLength?: number;
  keys?: BytesVector;
  /** Of a feed: each event's letter. A tombstone follows each delete. */
  operations?: Address;
}

/** The cells of messages that are text. */
export function messageCells(
  workspace: Workspace,
  { format, options }: MessageSettings,
  fields: Field[],
  batch: Batch,
): Cell[] {
  if (format === "jsonl") return jsonLineCells(workspace, fields, batch);
  if (format === "csv") return csvCells(workspace, fields, batch, dialectOf(options.csv ?? {}));
  return delimitedCells(workspace, fields, batch, options.delimited);
}

/** Those of Avro's options that hold for messages. */
export function messageFormOf({ avro = {} }: WriterOptions): AvroForm {
  return { icebergTimestamps: avro.icebergTimestamps, schema: avro.schema };
}

function valuesOf(workspace: Workspace, settings: MessageSettings, batch: Batch): Messages {
  const { fields } = settings;
  switch (settings.format) {
    case "jsonl":
      return { values: jsonLines(workspace, fields, batch), endingLength: "\n".length };
    case "avro": {
      const values = encodeDatums(
        workspace,
        fields,
        batch,
        workspace.scratch,
        messageFormOf(settings.options),
      );
      return { values, prefix: framingOf(settings.schemaId!) };
    }
    case "csv":
    case "delimited":
      return {
        values: joinCells(workspace, messageCells(workspace, settings, fields, batch), batch.rowCount),
      };
  }
}

/** A key is a binary column's bytes, and any other column's text. */
function keysOf(workspace: Workspace, type: PrimitiveType, column: LeafVector): BytesVector {
  const isBinary = type.kind === "binary" || type.kind === "fixed";
  const keys = flatten(workspace, isBinary ? column : toText(workspace, type, column));
  return { ...asBytes(workspace, keys), validity: column.validity };
}

/** A message for each row, in the scratch arena. */
export function messagesOf(workspace: Workspace, settings: MessageSettings, batch: Batch): Messages {
  const { fields, keyColumn } = settings;
  const messages = valuesOf(workspace, settings, batch);
  if (keyColumn === undefined) return messages;
  const type = fields[keyColumn]!.type as PrimitiveType;
  return { ...messages, keys: keysOf(workspace, type, batch.columns[keyColumn] as LeafVector) };
}

/** A key that is a record has the format of the values. */
function recordKeysOf(
  workspace: Workspace,
  { keySchemaId }: MessageSettings,
  fields: Field[],
  keys: StructVector,
): BytesVector {
  const { length: rowCount, fields: columns } = keys;
  if (keySchemaId === undefined)
    return joinCells(workspace, jsonLineCells(workspace, fields, { rowCount, columns }), rowCount, "}");
  // The framing counts in a key's hash, so it is written as a first field.
  const type = { kind: "fixed", length: FRAMING_BYTES } as const;
  const framing = take(workspace, vectorOfLiterals(workspace, type, [framingOf(keySchemaId)]), {
    indices: workspace.filled(rowCount * 4, 0),
    count: rowCount,
  });
  const framed = [{ name: "framing", type, nullable: false }, ...fields];
  return encodeDatums(workspace, framed, { rowCount, columns: [framing, ...columns] });
}

/** The messages of a feed, given the columns of its `keyedOperations`. */
export function asEvents(
  workspace: Workspace,
  settings: MessageSettings,
  messages: Messages,
  { type }: Field,
  [keys, operations]: Vector[],
): Messages {
  return {
    ...messages,
    keys:
      type.kind === "struct"
        ? recordKeysOf(workspace, settings, type.fields, keys as StructVector)
        : keysOf(workspace, type as PrimitiveType, keys as LeafVector),
    operations: spanOf(workspace, flatten(workspace, operations as LeafVector)).address,
  };
}
