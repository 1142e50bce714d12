import {
  type Batch,
  elementsOf,
  type FixedVector,
  type FlatVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Field, isNested, type PrimitiveType, type TextStyle } from "../../schema/types.ts";
import type { Cell } from "../../text/cells.ts";
import { formatDatePattern } from "../../text/date-pattern.ts";
import { jsonCell } from "../../text/json.ts";
import { canonicalCell, leafCell, textCell, wordCell } from "../../text/leaf-cell.ts";
import { listCell, separate, structCell } from "../../text/nested-cell.ts";

function flatCell(workspace: Workspace, type: PrimitiveType, vector: FlatVector, style?: TextStyle): Cell {
  switch (style?.kind) {
    case "booleanWords":
      return wordCell(workspace, vector as FixedVector, style.whenFalse, style.whenTrue);
    case "datePattern":
      return textCell(formatDatePattern(workspace, style.pattern, vector as FixedVector));
    case "javaFloat":
      return canonicalCell(workspace, type, vector, "java");
    default:
      return canonicalCell(workspace, type, vector);
  }
}

function valueCell(
  workspace: Workspace,
  { name, type, style }: Field,
  vector: Vector,
  nullText: string,
): Cell {
  if (!isNested(type)) {
    return leafCell(workspace, vector as LeafVector, (flat) => flatCell(workspace, type, flat, style));
  }
  if (style?.kind !== "joined" || type.kind === "map") return jsonCell(workspace, type, vector, name);
  if (type.kind === "list") {
    const list = vector as ListVector;
    const elements = styledCell(workspace, type.element, elementsOf(workspace, list), nullText);
    return listCell(workspace, list, [elements], style.separator);
  }
  const struct = vector as StructVector;
  const fields = type.fields.map((field, index) =>
    styledCell(workspace, field, struct.fields[index]!, nullText),
  );
  return structCell(workspace, struct, separate(fields, style.separator));
}

/** A batch's columns as the fields of lines, with the delimiter between them. */
export function delimitedCells(
  workspace: Workspace,
  fields: Field[],
  { columns }: Batch,
  { delimiter = "\t", nullText = "" }: { delimiter?: string; nullText?: string } = {},
): Cell[] {
  return separate(
    fields.map((field, index) => styledCell(workspace, field, columns[index]!, nullText)),
    delimiter,
  );
}

/** A field's values in its own style or, without one, as canonical text or JSON. */
export function styledCell(workspace: Workspace, field: Field, vector: Vector, nullText: string): Cell {
  const cell = valueCell(workspace, field, vector, nullText);
  return { ...cell, nullText: field.style?.kind === "nullText" ? field.style.text : nullText };
}
