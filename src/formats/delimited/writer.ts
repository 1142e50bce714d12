import { joinCells } from "../../text/cells.ts";
import { separate } from "../../text/nested-cell.ts";
import type { CreateWriter } from "../format.ts";
import { createLineWriter } from "../line-writer.ts";
import { styledCell } from "./styles.ts";

export const createWriter: CreateWriter = (workspace, settings) => {
  const { compression, delimiter = "\t", nullText = "" } = settings.options.delimited ?? {};
  return createLineWriter(workspace, settings, {
    extension: ".txt",
    compression,
    lines({ columns, rowCount }, arena) {
      const cells = settings.fields.map((field, index) =>
        styledCell(workspace, field, columns[index]!, nullText),
      );
      return joinCells(workspace, separate(cells, delimiter), rowCount, "\n", arena);
    },
  });
};
