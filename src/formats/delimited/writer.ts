import { unsupported } from "../../base/error.ts";
import { type BytesVector, spanOf } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Field } from "../../schema/types.ts";
import { type Cell, joinCells } from "../../text/cells.ts";
import { separate } from "../../text/nested-cell.ts";
import type { CreateWriter } from "../format.ts";
import { createLineWriter } from "../line-writer.ts";
import { delimitedCells, styledCell } from "./styles.ts";

function countOf(workspace: Workspace, lines: BytesVector, mark: string): number {
  const span = spanOf(workspace, lines);
  if (Buffer.byteLength(mark) === 1)
    return workspace.kernels.countEqualBytes(span.address, span.length, mark.charCodeAt(0));
  return workspace.viewOf(span).toString().split(mark).length - 1;
}

/** Without quotes, such a value would shift the fields after it, or make a row of its own. */
function refuseSplitValue(
  workspace: Workspace,
  fields: Field[],
  cells: Cell[],
  rowCount: number,
  marks: string[],
): void {
  for (const [index, cell] of cells.entries()) {
    const values = joinCells(workspace, [cell], rowCount, "\0");
    const mark = marks.find((each) => countOf(workspace, values, each) > 0);
    if (mark === undefined) continue;
    throw unsupported(
      `Column ${fields[index]!.name} holds ${JSON.stringify(mark)}, which would split its value, since delimited text has no quotes. Write csv.`,
      { column: fields[index]!.name },
    );
  }
}

export const createWriter: CreateWriter = (workspace, settings) => {
  const { fields } = settings;
  const { compression, delimiter = "\t", nullText = "", isPrechecked } = settings.options.delimited ?? {};
  const marks = [delimiter, "\n", "\r"];
  const countsInRow = [fields.length - 1, 1, 0];
  return createLineWriter(workspace, settings, {
    extension: ".txt",
    compression,
    cells: (columns, batch) => delimitedCells(workspace, columns, batch, { delimiter, nullText }),
    lines({ columns, rowCount }, arena) {
      const cells = fields.map((field, index) => styledCell(workspace, field, columns[index]!, nullText));
      const lines = joinCells(workspace, separate(cells, delimiter), rowCount, "\n", arena);
      const isWhole = (mark: string, index: number) =>
        countOf(workspace, lines, mark) === countsInRow[index]! * rowCount;
      if (!isPrechecked && !marks.every(isWhole)) refuseSplitValue(workspace, fields, cells, rowCount, marks);
      return lines;
    },
  });
};
