import type { Span } from "../../../batch/arena.ts";
import { splitRows } from "../../../batch/row-range.ts";
import type { Batch } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { membersOf } from "../../../formats/csv/read/members.ts";
import { type CsvShape, errorOf, tokenize } from "../../../formats/csv/read/tokenizer.ts";
import { fieldsOfText, type LineLayout } from "../../../formats/delimited/fields.ts";
import { checkEncoding } from "../../../formats/text-file.ts";
import { leavesOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import { parseFields, type Records } from "../../../text/parse-column.ts";
import { splitMembers } from "../../../text/parse-json.ts";
import { eachPiece, PIECE_BYTES, type Pieces, TextError } from "../../../text/parse-pieces.ts";
import { checkRowsOfMessages } from "./csv-messages.ts";
import { messageError, type Values } from "./values.ts";

/** A missing value takes no text, but its full width in memory. */
const BATCH_CELLS = 1 << 19;

/** How messages of text are read. Plain data. */
export type TextMessages = {
  fields: Field[];
  /** The columns whose types were not guessed. */
  stated: string[];
} & (
  | { format: "jsonl" }
  | { format: "csv"; dialect: Omit<CsvShape, "columnCount"> }
  /** Every field is read as the text that it is. */
  | { format: "delimited"; layout: LineLayout }
);

function linesOf(workspace: Workspace, { format }: TextMessages, { address, count }: Pieces): Span {
  const out = workspace.scratch.allocate(workspace.kernels.sumPieceLengths(address, count) + count);
  // Only delimited text has no quotes, so only there can a line feed at the end be part of a value.
  const mayEndLine = format !== "delimited";
  const lines = { address: out, length: workspace.kernels.copyKafkaLines(address, count, mayEndLine, out) };
  checkEncoding(workspace, lines);
  return lines;
}

function splitJson(workspace: Workspace, fields: Field[], messages: Pieces): Records {
  const names = fields.map(({ name }) => name);
  return { records: messages, fields, members: splitMembers(workspace, messages, names, "") };
}

function splitCsv(
  workspace: Workspace,
  { fields, dialect }: TextMessages & { format: "csv" },
  lines: Span,
): Records {
  const shape = { ...dialect, columnCount: fields.length };
  const split = tokenize(workspace, shape, lines);
  const { rows, stop } = split;
  if (stop.reason !== "none") throw errorOf(stop, shape);
  return { records: rows, fields, members: membersOf(workspace, shape, split, fields, fields) };
}

function parseMessages(
  workspace: Workspace,
  text: TextMessages,
  messages: Pieces,
  projection: Field[],
  notes: Set<string>,
): Batch {
  const { fields } = text;
  const lines = linesOf(workspace, text, messages);
  if (text.format === "delimited") {
    const { rowCount, columns } = fieldsOfText(workspace, text.layout, lines);
    const positions = projection.map(({ name }) => fields.findIndex((field) => field.name === name));
    return { rowCount, columns: positions.map((position) => columns[position]!) };
  }
  const records =
    text.format === "csv" ? splitCsv(workspace, text, lines) : splitJson(workspace, fields, messages);
  checkRowsOfMessages(workspace, messages, records.records, notes);
  const stated = new Set(text.stated);
  const columns = parseFields(records, projection, ({ name }) => ({
    workspace,
    path: name,
    isJson: text.format === "jsonl",
    isInferred: !stated.has(name),
  }));
  return { rowCount: records.records.count, columns };
}

export function* decodeText(
  workspace: Workspace,
  text: TextMessages,
  values: Values,
  projection: Field[],
  notes: Set<string>,
): Generator<Batch> {
  const batchRows = Math.ceil(BATCH_CELLS / Math.max(leavesOf(text.fields).length, 1));
  for (const { start, count } of splitRows({ start: 0, count: values.pieces.count }, batchRows)) {
    const messages = { address: values.pieces.address + start * PIECE_BYTES, count };
    try {
      yield parseMessages(workspace, text, messages, projection, notes);
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      const slot = [...eachPiece(workspace, messages)].findLastIndex(
        ({ address }) => address <= error.address,
      );
      throw messageError(values, start + Math.max(slot, 0), error.message, error);
    }
  }
}
