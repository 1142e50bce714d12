import { type BytesVector, type LeafVector, spanOf, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Field, isNested } from "../../schema/types.ts";
import { type Cell, enclose } from "../../text/cells.ts";
import { jsonCell } from "../../text/json.ts";
import { canonicalCell, leafCell, rewrite, textCell, textsOf } from "../../text/leaf-cell.ts";
import type { Dialect } from "./dialect.ts";

const QUOTE = 0x22;

function quoteWhereNeeded(workspace: Workspace, texts: BytesVector, dialect: Dialect): BytesVector {
  const { kernels } = workspace;
  const { offsets, data, validity, length } = texts;
  const nullText = workspace.copyIn(Buffer.from(dialect.nullText));
  const rules = [dialect.delimiterByte, nullText.address, nullText.length] as const;
  if (!kernels.needsCsvQuotes(offsets, data, validity, length, ...rules)) return texts;
  return rewrite(workspace, texts, (spanOf(workspace, texts).length + length) * 2, (outOffsets, out) =>
    kernels.writeCsvFields(offsets, data, length, ...rules, outOffsets, out),
  );
}

/** A nested value's JSON, always in quotes. Its own quotes all lie in the cell's texts. */
function quoteJson(workspace: Workspace, json: Cell): Cell {
  const { kernels } = workspace;
  let texts = json.content.texts!;
  const { offsets, data, length } = texts;
  const span = spanOf(workspace, texts);
  const quoteCount = kernels.countEqualBytes(span.address, span.length, QUOTE);
  if (quoteCount > 0) {
    texts = rewrite(workspace, texts, span.length + quoteCount, (outOffsets, out) =>
      kernels.doubleCsvQuotes(offsets, data, length, outOffsets, out),
    );
  }
  return enclose({ ...json, content: { ...json.content, texts } }, '"', '"');
}

/** A column's values as CSV fields. */
export function csvCell(workspace: Workspace, { name, type }: Field, vector: Vector, dialect: Dialect): Cell {
  const cell = isNested(type)
    ? quoteJson(workspace, jsonCell(workspace, type, vector, name))
    : leafCell(workspace, vector as LeafVector, (flat) => {
        const bare = canonicalCell(workspace, type, flat);
        if (bare.content.form !== "text" && !dialect.clashesWithValues) return bare;
        return textCell(quoteWhereNeeded(workspace, textsOf(workspace, bare, flat.length), dialect));
      });
  return { ...cell, nullText: dialect.nullText };
}
