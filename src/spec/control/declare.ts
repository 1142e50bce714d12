import { formatLiteral } from "../../schema/literal-format.ts";
import type { Column } from "../dataset.ts";
import type { Declaration } from "../declaration.ts";
import { walkColumns } from "../facts.ts";
import type { PlacedColumn } from "./fields.ts";

/** A control file's defaults bind as much as what it states, so all bounds count as stated. */
function keysOf({ field, values }: Column): Declaration["keys"] {
  if (values.kind === "characters") return { length: values.length, chars: values.chars };
  if (values.kind === "list") return { length: values.length };
  if (values.kind !== "integers" && values.kind !== "floats") return {};
  const range = { min: formatLiteral(field.type, values.min), max: formatLiteral(field.type, values.max) };
  return values.kind === "floats" ? { ...range, decimals: values.decimals } : range;
}

/** Every column, at any depth, as a spec would declare it. The checks and edge values of specs work on these. */
export function declarationsOf(placed: PlacedColumn[]): Map<Column, Declaration> {
  const declarations = new Map<Column, Declaration>();
  for (const { column: outermost, place } of placed) {
    for (const column of walkColumns([outermost])) {
      const { field } = column;
      declarations.set(column, {
        field,
        keys: keysOf(column),
        faultyKeys: [],
        place,
        storage: {},
        children: [],
      });
    }
  }
  return declarations;
}
