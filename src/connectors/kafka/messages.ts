import { flatten } from "../../batch/select.ts";
import { asBytes, type Batch, type BytesVector, type LeafVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { encodeDatums } from "../../formats/avro/write/datums.ts";
import { dialectOf } from "../../formats/csv/dialect.ts";
import { csvCells } from "../../formats/csv/fields.ts";
import { delimitedCells } from "../../formats/delimited/styles.ts";
import type { Field, PrimitiveType } from "../../schema/types.ts";
import type { WriterOptions } from "../../schema/writer-options.ts";
import { type Cell, joinCells } from "../../text/cells.ts";
import { jsonLineCells, jsonLines } from "../../text/json.ts";
import { toText } from "../../text/to-text.ts";
import { framingOf } from "./framing.ts";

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
}

export interface Messages {
  /** A message is the prefix, and then its value without the last `endingLength` bytes. */
  values: BytesVector;
  prefix?: Uint8Array;
  endingLength?: number;
  keys?: BytesVector;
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

function valuesOf(workspace: Workspace, settings: MessageSettings, batch: Batch): Messages {
  const { fields } = settings;
  switch (settings.format) {
    case "jsonl":
      return { values: jsonLines(workspace, fields, batch), endingLength: "\n".length };
    case "avro":
      return { values: encodeDatums(workspace, fields, batch), prefix: framingOf(settings.schemaId!) };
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
