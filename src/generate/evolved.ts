import { createResolver } from "../batch/resolve.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type ResolvedField, resolveSchema } from "../schema/resolve.ts";
import { childrenOf } from "../schema/traverse.ts";
import type { Field } from "../schema/types.ts";
import type { ValueSource } from "./source.ts";

/** A resolution counts only the fields that a reader would read, but a source makes the dropped ones too. */
function countingAll(columns: ResolvedField[], made: Field[]): ResolvedField[] {
  return columns.map((column) => {
    if (column.kind === "constant") return column;
    const index = made.findIndex(({ id }) => id === column.stored.id);
    if (column.kind === "leaf") return { ...column, index };
    return { ...column, index, children: countingAll(column.children, childrenOf(made[index]!.type)) };
  });
}

/** The values that `source` makes for the field `made`, as they read once it has become `field`. */
export function evolved(workspace: Workspace, source: ValueSource, made: Field, field: Field): ValueSource {
  const columns = countingAll(resolveSchema([made], [field]).columns, [made]);
  const resolve = createResolver(workspace, { projection: [made], columns });
  return {
    at: (positions, validity) =>
      resolve({ rowCount: positions.count, columns: [source.at(positions, validity)] }).columns[0]!,
  };
}
