import { splitRows } from "../../batch/row-range.ts";
import { flatten } from "../../batch/select.ts";
import {
  ALL_VALID,
  type BytesVector,
  type LeafVector,
  sliceVector,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Field, isNested, isText } from "../../schema/types.ts";
import { joinCells } from "../../text/cells.ts";
import { jsonCell } from "../../text/json.ts";
import { toText } from "../../text/to-text.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import { handleScan } from "../consumer.ts";
import type { Scan } from "../scan.ts";

const PIECE_ROWS = 256;
const NULL_TEXT = "null";

function cellsOf(workspace: Workspace, { name, type }: Field, vector: Vector): string[] {
  const texts = isNested(type)
    ? joinCells(workspace, [jsonCell(workspace, type, vector, name)], vector.length, "")
    : (flatten(workspace, toText(workspace, type, vector as LeafVector)) as BytesVector);
  return Array.from({ length: vector.length }, (_, row) => {
    if (vector.validity !== ALL_VALID && workspace.bytes[vector.validity + row] === 0) return NULL_TEXT;
    const text = workspace.viewOf(spanOf(workspace, texts, row, 1)).toString();
    // Bare, such text would look like null, like other text or like nothing.
    const needsQuotes = isText(type) && (text === NULL_TEXT || /^$|^["\s]|\s$/.test(text));
    return needsQuotes ? JSON.stringify(text) : text;
  });
}

/** Sends rows of texts, for a table. */
export async function openHandler(context: ThreadContext, scan: Scan) {
  const { workspace } = context;
  return handleScan<string[][]>(context, scan, {
    async add({ rowCount, columns }, send) {
      for (const { start, count } of splitRows({ start: 0, count: rowCount }, PIECE_ROWS)) {
        const cells = scan.fields.map((field, index) =>
          workspace.scratch.scoped(() =>
            cellsOf(workspace, field, sliceVector(columns[index]!, start, count)),
          ),
        );
        const content = Array.from({ length: count }, (_, row) => cells.map((column) => column[row]!));
        await send(content);
      }
    },
  });
}
