import { setImmediate as nextTurn } from "node:timers/promises";
import { Workspace } from "../../batch/workspace.ts";
import type { InputFormat } from "../../formats/input-formats.ts";
import type { ColumnDetails } from "../../formats/reader.ts";
import { formatLiteral } from "../../schema/literal-format.ts";
import { childrenOf, leavesOf } from "../../schema/traverse.ts";
import { typeName } from "../../schema/type-syntax.ts";
import type { DataType, Field } from "../../schema/types.ts";
import { listFiles } from "../scan/list-files.ts";
import { type OpenFile, withFile } from "../scan/open-file.ts";
import type { InputOptions, ScanJobOptions } from "../scan/options.ts";
import { checkTextOptions, textOptionsOf } from "../scan/plan.ts";
import type { StoredFile } from "../scan/scan.ts";

export interface InspectOptions extends InputOptions, Pick<ScanJobOptions, "signal" | "onProgress"> {}

// A description holds only what JSON holds. What the file does not state is missing.

export interface FieldDescription {
  id?: number;
  name: string;
  /** As a spec writes it. */
  type: string;
  nullable: boolean;
  /** A struct's fields, a list's element, or a map's key and value. */
  fields?: FieldDescription[];
}

export interface ColumnDescription {
  path: string[];
  /** The format's own names for the type and the encodings. */
  storedAs?: string;
  encodings?: string[];
  compression?: string;
  byteLength?: number;
  uncompressedLength?: number;
  nullCount?: number;
  nanCount?: number;
  /** As text, with every digit. */
  min?: string;
  max?: string;
}

export interface PartDescription {
  rowCount?: number;
  byteLength: number;
  columns?: ColumnDescription[];
}

export interface FileDescription {
  path: string;
  format: InputFormat;
  byteLength: number;
  rowCount?: number;
  /** Such as the writer, the version and the codec. */
  properties: Record<string, string>;
  fields: FieldDescription[];
  /** What the format calls a part, such as "row group" or "stripe". */
  partName: string;
  parts: PartDescription[];
}

function describeField({ id, name, type, nullable }: Field): FieldDescription {
  const fields = childrenOf(type).map(describeField);
  return {
    ...(id !== undefined && { id }),
    name,
    type: typeName(type),
    nullable,
    ...(fields.length > 0 && { fields }),
  };
}

function describeColumn(
  { min, max, ...column }: ColumnDetails,
  type: DataType | undefined,
): ColumnDescription {
  return {
    ...column,
    ...(type && min !== undefined && { min: formatLiteral(type, min) }),
    ...(type && max !== undefined && { max: formatLiteral(type, max) }),
  };
}

async function describeFile(file: StoredFile, { reader, format }: OpenFile): Promise<FileDescription> {
  const { properties, partName, parts } = await reader.details();
  const types = new Map(
    leavesOf(reader.fields).map(({ path, type }) => [JSON.stringify(path.map(({ name }) => name)), type]),
  );
  const countsRows = parts.every((part) => part.rowCount !== undefined);
  return {
    path: file.name,
    format,
    byteLength: file.byteLength,
    ...(countsRows && { rowCount: parts.reduce((sum, part) => sum + part.rowCount!, 0) }),
    properties,
    fields: reader.fields.map(describeField),
    partName,
    parts: parts.map(({ columns, ...part }) => ({
      ...part,
      ...(columns && {
        columns: columns.map((column) => describeColumn(column, types.get(JSON.stringify(column.path)))),
      }),
    })),
  };
}

/** Describes a file, or each file of a folder in turn, from what it states about itself. */
export async function* inspect(
  place: string,
  options: InspectOptions = {},
): AsyncGenerator<FileDescription, void> {
  const { files, release } = await listFiles(place, options);
  try {
    const workspace = new Workspace();
    const progress = {
      rowsDone: 0,
      bytesDone: 0,
      byteCount: files.reduce((sum, file) => sum + file.byteLength, 0),
    };
    options.onProgress?.({ ...progress });
    for (const file of files) {
      await nextTurn();
      options.signal?.throwIfAborted();
      const description = await withFile(workspace, file, textOptionsOf(options), (open) =>
        describeFile(file, open),
      );
      workspace.scratch.reset();
      checkTextOptions(options, file.name, description.format);
      progress.rowsDone += description.rowCount ?? 0;
      progress.bytesDone += file.byteLength;
      options.onProgress?.({ ...progress });
      yield description;
    }
  } finally {
    release();
  }
}
