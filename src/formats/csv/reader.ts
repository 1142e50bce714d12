import type { Workspace } from "../../batch/workspace.ts";
import { LakeproofError } from "../../schema/error.ts";
import { type Field, isNested, isText } from "../../schema/types.ts";
import { shown } from "../../schema/written.ts";
import { inferField } from "../../text/parse-infer.ts";
import { TextError } from "../../text/parse-pieces.ts";
import { createLineReader, type LineSyntax, openTextFile, type Rows } from "../line-reader.ts";
import type { OpenReader, ReadOptions } from "../reader.ts";
import type { Lines, TextFile } from "../text-file.ts";
import { rowStartFrom } from "./read/row-start.ts";
import { looksLikeValue, type Reading, sniff } from "./read/sniff.ts";
import {
  type CsvRecord,
  type CsvRows,
  type CsvShape,
  errorOf,
  firstRecord,
  textAfter,
  tokenize,
} from "./read/tokenizer.ts";

function checkOptions({ delimiter }: ReadOptions): void {
  if (delimiter === undefined || /^[^"\r\n]+$/.test(delimiter)) return;
  throw new LakeproofError(
    `The delimiter cannot be ${JSON.stringify(delimiter)}: it needs a character, and no quote or line break. Use one such as "," or ";".`,
  );
}

/** Taking a row for the header would lose it, so a first row that looks like data is not guessed at. */
function hasHeader({ cells, address }: CsvRecord, { header, fields = [] }: ReadOptions): boolean {
  if (header !== undefined) return header;
  const value = cells.find(looksLikeValue);
  if (value === undefined || fields.some(({ name }) => cells.includes(name))) return true;
  throw new TextError(
    address,
    `The first row holds ${shown(value)}, so it may be data or the columns' names. State whether the file has a header.`,
  );
}

function namesOfHeader({ cells, address }: CsvRecord, stated: Map<string, Field>): string[] {
  const names = new Set<string>();
  for (const [index, cell] of cells.entries()) {
    const name = stated.has(cell) ? cell : cell || `column${index + 1}`;
    if (names.has(name)) throw new TextError(address, `Two columns are named ${shown(name)}. Rename one.`);
    names.add(name);
  }
  return [...names];
}

/** The columns' names, and where the rows start. */
function columnsOf(reading: Reading, options: ReadOptions, stated: Map<string, Field>) {
  const { first, start } = reading;
  if (!first) return { names: [...stated.keys()], dataStart: start, header: false };
  if (hasHeader(first, options))
    return { names: namesOfHeader(first, stated), dataStart: first.rest, header: true };
  const count = first.cells.length;
  if (stated.size > 0 && stated.size !== count) {
    throw new TextError(
      first.address,
      `The file has ${count} columns and no header, but the schema has ${stated.size}. State every column, in order.`,
    );
  }
  const names = stated.size > 0 ? [...stated.keys()] : first.cells.map((_, index) => `column${index + 1}`);
  return { names, dataStart: start, header: false };
}

/** A quote that is still open is a fault only at the end of the text. */
function checkedRows(workspace: Workspace, shape: CsvShape, lines: Lines, rowLimit?: number): CsvRows {
  const rows = tokenize(workspace, shape, lines, rowLimit);
  const { reason } = rows.stop;
  if (reason === "none" || (reason === "openQuote" && !lines.isLast)) return rows;
  throw errorOf(rows.stop, shape);
}

function splitRows(
  workspace: Workspace,
  shape: CsvShape,
  fields: Field[],
  lines: Lines,
  mostRows: number,
): Rows {
  const { rows, column, stop } = checkedRows(workspace, shape, lines, mostRows);
  const members = (projection: Field[]) => {
    const wanted = new Set(projection.map(({ name }) => name));
    return fields.map(({ name, type }, index) => {
      const pieces = column(index);
      const mayHoldQuotes = isText(type) || isNested(type);
      if (mayHoldQuotes && wanted.has(name))
        workspace.kernels.undoubleCsvQuotes(pieces.address, pieces.count);
      return pieces;
    });
  };
  return { rows, rest: stop.rest, members };
}

function syntaxOf(
  text: TextFile,
  sample: Lines,
  neededRows: number,
  options: ReadOptions,
): LineSyntax | undefined {
  const { workspace } = text;
  const stated = new Map(options.fields?.map((field) => [field.name, field]));
  const reading = sniff(workspace, sample, options);
  const { delimiter, first, start } = reading;
  const { names, dataStart, header } = columnsOf(reading, options, stated);
  const shape = { delimiter, nullText: options.nullText ?? "", columnCount: names.length };
  const fault = first ?? firstRecord(workspace, delimiter, textAfter(sample, start));
  if ("reason" in fault && fault.reason !== "none") throw errorOf(fault, shape);

  const { rows, column } = checkedRows(workspace, shape, { ...sample, ...textAfter(sample, dataStart) });
  if (rows.count < neededRows) return undefined;
  const fields = names.map(
    (name, index) =>
      stated.get(name) ??
      inferField({ workspace, path: name, isJson: false, isInferred: true }, name, column(index)),
  );
  return {
    fields,
    isJson: false,
    dataStart: sample.position + dataStart - sample.address,
    properties: { delimiter: JSON.stringify(delimiter), header: String(header) },
    splitRows: (lines, mostRows) => splitRows(workspace, shape, fields, lines, mostRows),
    rowStartFrom: (lineStart) => rowStartFrom(text, shape, lineStart),
  };
}

export const openReader: OpenReader = async (workspace, file, options) => {
  checkOptions(options);
  const text = await openTextFile(workspace, file);
  const syntax = await text.withSample((sample, neededRows) => syntaxOf(text, sample, neededRows, options));
  return createLineReader(text, syntax, options);
};
