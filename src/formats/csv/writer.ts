import type { Arena } from "../../batch/arena.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { type Batch, type BytesVector, spanOf } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Field, STRING } from "../../schema/types.ts";
import { joinCells } from "../../text/cells.ts";
import { separate } from "../../text/nested-cell.ts";
import type { CreateWriter } from "../format.ts";
import { createLineWriter } from "../line-writer.ts";
import { type Dialect, dialectOf } from "./dialect.ts";
import { csvCell } from "./fields.ts";

function csvLines(
  workspace: Workspace,
  fields: Field[],
  dialect: Dialect,
  batch: Batch,
  arena?: Arena,
): BytesVector {
  const cells = fields.map((field, column) => csvCell(workspace, field, batch.columns[column]!, dialect));
  return joinCells(workspace, separate(cells, dialect.delimiter), batch.rowCount, "\n", arena);
}

function headerOf(workspace: Workspace, fields: Field[], dialect: Dialect): Uint8Array {
  return workspace.scratch.scoped(() => {
    const stringFields = fields.map((field) => ({ ...field, type: STRING }));
    const columns = fields.map(({ name }) => vectorOfLiterals(workspace, STRING, [name]));
    return workspace.copyOut(
      spanOf(workspace, csvLines(workspace, stringFields, dialect, { rowCount: 1, columns })),
    );
  });
}

export const createWriter: CreateWriter = async (workspace, settings) => {
  const { fields } = settings;
  const options = settings.options.csv ?? {};
  const dialect = dialectOf(options);
  return createLineWriter(workspace, settings, {
    extension: ".csv",
    compression: options.compression,
    header: options.header === false ? undefined : headerOf(workspace, fields, dialect),
    lines: (batch, arena) => csvLines(workspace, fields, dialect, batch, arena),
  });
};
