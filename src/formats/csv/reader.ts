import { ALL_VALID } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { LakeproofError } from "../../schema/error.ts";
import { type Field, isNested, isText } from "../../schema/types.ts";
import { inferField } from "../../text/parse-infer.ts";
import { eachPiece, excerptOf, type Pieces, TextError, validityOfPieces } from "../../text/parse-pieces.ts";
import { createLineReader, type LineSyntax, openTextFile, type Rows } from "../line-reader.ts";
import type { OpenReader, ReadOptions } from "../reader.ts";
import { byName, spelledAs } from "../stated-names.ts";
import type { Lines, TextFile } from "../text-file.ts";
import { columnsOf } from "./read/header.ts";
import { rowStartFrom } from "./read/row-start.ts";
import { type SniffOptions, sniff } from "./read/sniff.ts";
import {
  type CsvRows,
  type CsvShape,
  errorOf,
  escapeByteOf,
  firstRecord,
  textAfter,
  tokenize,
} from "./read/tokenizer.ts";

function checkOptions({ delimiter }: ReadOptions): void {
  if (delimiter === undefined || /^[^"\r\n]+$/.test(delimiter)) return;
  throw new LakeproofError(
    `--delimiter cannot be ${JSON.stringify(delimiter)}: it needs a character, and no quote or line break. Use one such as "," or ";".`,
  );
}

/** A quote that is still open is a fault only at the end of the text. */
function checkedRows(workspace: Workspace, shape: CsvShape, lines: Lines, rowLimit?: number): CsvRows {
  const rows = tokenize(workspace, shape, lines, rowLimit);
  const { reason } = rows.stop;
  if (reason === "none" || (reason === "openQuote" && !lines.isLast)) return rows;
  throw errorOf(rows.stop, shape);
}

function isEmpty(workspace: Workspace, { address, count }: Pieces): boolean {
  return workspace.kernels.sumPieceLengths(address, count) === 0;
}

/** What follows the delimiter that ends each line is no column, so it must stay empty. */
function checkNothingFollows(workspace: Workspace, pieces: Pieces): void {
  if (isEmpty(workspace, pieces)) return;
  const piece = [...eachPiece(workspace, pieces)].find(({ length }) => length > 0)!;
  throw new TextError(
    piece.address,
    `${excerptOf(workspace, piece)} lies after the last column. Name its column in the header.`,
  );
}

function splitRows(
  workspace: Workspace,
  shape: CsvShape,
  fields: Field[],
  lines: Lines,
  mostRows: number,
): Rows {
  const { rows, column, stop } = checkedRows(workspace, shape, lines, mostRows);
  if (fields.length < shape.columnCount) checkNothingFollows(workspace, column(fields.length));
  const members = (projection: Field[]) => {
    const mayHoldQuotes = projection.filter(({ type }) => isText(type) || isNested(type));
    const names = new Set(mayHoldQuotes.map(({ name }) => name));
    return fields.map(({ name }, index) => {
      const pieces = column(index);
      if (names.has(name))
        workspace.kernels.unescapeCsvFields(pieces.address, pieces.count, escapeByteOf(shape));
      return pieces;
    });
  };
  return { rows, rest: stop.rest, members };
}

/**
 * A spreadsheet saves a blank row as delimiters alone, which is also how a row of nulls is written. Where a column
 * has a value in every other row, it is the former.
 */
function emptyRowsAreBlank(workspace: Workspace, shape: CsvShape, sample: Lines): boolean {
  return workspace.scratch.scoped(() => {
    const { rows, column } = checkedRows(workspace, { ...shape, skipsEmptyRows: true }, sample);
    const columns = Array.from({ length: shape.columnCount }, (_, index) => column(index));
    const hasFullColumn = columns.some((pieces) => validityOfPieces(workspace, pieces) === ALL_VALID);
    return shape.columnCount > 1 && rows.count > 0 && hasFullColumn;
  });
}

function syntaxOf(
  text: TextFile,
  sample: Lines,
  neededRows: number,
  options: SniffOptions,
): LineSyntax | undefined {
  const { workspace } = text;
  const reading = sniff(workspace, sample, options);
  const { delimiter, skipsSpaces, first, start } = reading;
  const { names, dataStart, hasHeader, endsUnnamed } = columnsOf(reading, options);
  const stated = byName(spelledAs(names, options.fields));
  const inferred = byName(options.inferred);
  const shape: CsvShape = {
    delimiter,
    skipsSpaces,
    usesBackslashes: options.usesBackslashes,
    nullText: options.nullText ?? "",
    columnCount: names.length,
  };
  const fault = first ?? firstRecord(workspace, shape, textAfter(sample, start));
  if ("reason" in fault && fault.reason !== "none") throw errorOf(fault, shape);

  const data = { ...sample, ...textAfter(sample, dataStart) };
  shape.skipsEmptyRows = stated.size === 0 && emptyRowsAreBlank(workspace, shape, data);
  const { rows, column } = checkedRows(workspace, shape, data);
  if (rows.count < neededRows) return undefined;
  const infer = (name: string, index: number): Field =>
    inferField({ workspace, path: name, isJson: false, isInferred: true }, name, column(index));
  const fields = names
    .slice(0, endsUnnamed && isEmpty(workspace, column(names.length - 1)) ? -1 : undefined)
    .map((name, index) => stated.get(name) ?? inferred.get(name) ?? infer(name, index));
  return {
    fields,
    isJson: false,
    dataStart: sample.position + dataStart - sample.address,
    properties: { delimiter: JSON.stringify(delimiter), header: String(hasHeader) },
    splitRows: (lines, mostRows) => splitRows(workspace, shape, fields, lines, mostRows),
    rowStartFrom: (lineStart) => rowStartFrom(text, shape, lineStart),
  };
}

/** Backslashes count as escapes only in a sample that cannot be read otherwise. */
function syntaxWithEitherEscape(
  text: TextFile,
  sample: Lines,
  neededRows: number,
  options: ReadOptions,
): LineSyntax | undefined {
  const faults: TextError[] = [];
  const mayUseBackslashes = () => text.workspace.viewOf(sample).includes('\\"');
  for (const usesBackslashes of [false, true]) {
    if (usesBackslashes && !mayUseBackslashes()) break;
    try {
      return syntaxOf(text, sample, neededRows, { ...options, usesBackslashes });
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      faults.push(error);
    }
  }
  throw faults[0];
}

export const openReader: OpenReader = async (workspace, file, options) => {
  checkOptions(options);
  const text = await openTextFile(workspace, file);
  const syntax = await text.withSample((sample, neededRows) =>
    syntaxWithEitherEscape(text, sample, neededRows, options),
  );
  return createLineReader(text, syntax, options);
};
