import { type LakeproofError, unsupported } from "../../base/error.ts";
import { type Batch, type BytesVector, spanOf } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Field } from "../../schema/types.ts";
import { joinCells } from "../../text/cells.ts";
import { separate } from "../../text/nested-cell.ts";
import type { CreateWriter } from "../format.ts";
import { createLineWriter } from "../line-writer.ts";
import { type Dialect, dialectOf } from "./dialect.ts";
import { csvCells, nameCell } from "./fields.ts";

function headerOf(workspace: Workspace, fields: Field[], dialect: Dialect): Uint8Array {
  return workspace.scratch.scoped(() => {
    const cells = fields.map(({ name }) => nameCell(workspace, name, dialect));
    const line = joinCells(workspace, separate(cells, dialect.delimiter), 1, "\n");
    return workspace.copyOut(spanOf(workspace, line));
  });
}

function holdsNul(workspace: Workspace, texts: BytesVector): boolean {
  return workspace.viewOf(spanOf(workspace, texts)).includes(0);
}

/** PostgreSQL's text cannot hold a NUL, and psql would drop the rest of the line and join the next one to it. */
function nulError(workspace: Workspace, fields: Field[], batch: Batch, dialect: Dialect): LakeproofError {
  const field = fields.find((each, index) => {
    const cells = csvCells(workspace, [each], { ...batch, columns: [batch.columns[index]!] }, dialect);
    return holdsNul(workspace, joinCells(workspace, cells, batch.rowCount, "\n"));
  });
  return unsupported(
    `Column ${field?.name} holds a NUL character, which PostgreSQL's text cannot. Remove the character, or leave the column out.`,
    { column: field?.name },
  );
}

export const createWriter: CreateWriter = async (workspace, settings) => {
  const { fields } = settings;
  const options = settings.options.csv ?? {};
  const dialect = dialectOf(options);
  return createLineWriter(workspace, settings, {
    extension: ".csv",
    compression: options.compression,
    header: options.header === false ? undefined : headerOf(workspace, fields, dialect),
    cells: (columns, batch) => csvCells(workspace, columns, batch, dialect),
    lines(batch, arena) {
      const cells = csvCells(workspace, fields, batch, dialect);
      const lines = joinCells(workspace, cells, batch.rowCount, "\n", arena);
      if (dialect.name === "postgresql" && holdsNul(workspace, lines))
        throw nulError(workspace, fields, batch, dialect);
      return lines;
    },
  });
};
