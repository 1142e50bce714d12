import { isUtf8 } from "node:buffer";
import { unsupported } from "../base/error.ts";
import type { Arena } from "../batch/arena.ts";
import { entryTypeOf } from "../batch/literals.ts";
import {
  type Batch,
  type BytesVector,
  elementsOf,
  type FlatVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  spanOf,
  type Vector,
} from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type DataType, type Field, isNested, isText, type PrimitiveType } from "../schema/types.ts";
import { type Cell, enclose, joinCells } from "./cells.ts";
import { isNeverQuoted } from "./faithful.ts";
import { canonicalCell, leafCell, rewrite, textCell } from "./leaf-cell.ts";
import { listCell, separate, structCell } from "./nested-cell.ts";

/** As in `\u0000`. */
const LONGEST_ESCAPE = 6;

function stringCell(workspace: Workspace, type: PrimitiveType, vector: FlatVector, path: string): Cell {
  const { kernels } = workspace;
  const { address, length } = spanOf(workspace, vector);
  if (!isText(type) || kernels.isPlainJsonText(address, length)) {
    return enclose(canonicalCell(workspace, type, vector), '"', '"');
  }
  const texts = vector as BytesVector;
  const strings = rewrite(workspace, texts, length * LONGEST_ESCAPE + texts.length * 2, (offsets, data) =>
    kernels.writeJsonStrings(texts.offsets, texts.data, texts.validity, texts.length, offsets, data),
  );
  if (!isUtf8(workspace.viewOf(spanOf(workspace, strings)))) {
    throw unsupported(
      `Column ${path} holds text that is not UTF-8, which JSON cannot hold. Use a binary format such as parquet.`,
      { column: path },
    );
  }
  return textCell(strings);
}

function members(workspace: Workspace, fields: Field[], vectors: Vector[], pathPrefix: string): Cell[] {
  const cells = fields.map(({ name, type }, index) => ({
    ...jsonCell(workspace, type, vectors[index]!, pathPrefix + name),
    lead: `${JSON.stringify(name)}:`,
  }));
  return separate(cells, ",");
}

function arrayCell(workspace: Workspace, elementType: DataType, list: ListVector, path: string): Cell {
  const elements = jsonCell(workspace, elementType, elementsOf(workspace, list), path);
  return enclose(listCell(workspace, list, [elements], ","), "[", "]");
}

function mapCell(
  workspace: Workspace,
  type: DataType & { kind: "map" },
  map: ListVector,
  path: string,
): Cell {
  const keyType = type.key.type;
  if (isNested(keyType) || type.key.nullable) return arrayCell(workspace, entryTypeOf(type), map, path);
  const [keys, values] = (elementsOf(workspace, map) as StructVector).fields;
  const entry = [
    leafCell(workspace, keys as LeafVector, (flat) =>
      stringCell(workspace, keyType, flat, `${path}.${type.key.name}`),
    ),
    jsonCell(workspace, type.value.type, values!, `${path}.${type.value.name}`),
  ];
  return enclose(listCell(workspace, map, separate(entry, ":"), ","), "{", "}");
}

function valueCell(workspace: Workspace, type: DataType, vector: Vector, path: string): Cell {
  switch (type.kind) {
    case "list":
      return arrayCell(workspace, type.element.type, vector as ListVector, `${path}.${type.element.name}`);
    case "map":
      return mapCell(workspace, type, vector as ListVector, path);
    case "struct": {
      const struct = vector as StructVector;
      return enclose(
        structCell(workspace, struct, members(workspace, type.fields, struct.fields, `${path}.`)),
        "{",
        "}",
      );
    }
    default:
      // Decimals are quoted, since most readers take a JSON number with a fraction through a double.
      return leafCell(workspace, vector as LeafVector, (flat) =>
        isNeverQuoted(type) || type.kind === "variant"
          ? canonicalCell(workspace, type, flat, "json")
          : stringCell(workspace, type, flat, path),
      );
  }
}

/** Values of any type as JSON. `path` names the column in messages. */
export function jsonCell(workspace: Workspace, type: DataType, vector: Vector, path: string): Cell {
  return { ...valueCell(workspace, type, vector, path), nullText: "null" };
}

/** Each row as a JSON object without its closing brace. */
export function jsonLineCells(workspace: Workspace, fields: Field[], batch: Batch): Cell[] {
  const cells = members(workspace, fields, batch.columns, "");
  if (cells[0]) cells[0].lead = `{${cells[0].lead}`;
  return cells;
}

/** Each row as a JSON object and a line feed, back to back in `arena`. */
export function jsonLines(workspace: Workspace, fields: Field[], batch: Batch, arena?: Arena): BytesVector {
  const cells = jsonLineCells(workspace, fields, batch);
  return joinCells(workspace, cells, batch.rowCount, cells[0] ? "}\n" : "{}\n", arena);
}
