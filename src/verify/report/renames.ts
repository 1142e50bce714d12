import { LakeproofError } from "../../base/error.ts";
import { childrenOf } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import { furtherFields } from "../cells/match-fields.ts";
import type { ExpectedPlan } from "../expected/expected.ts";
import { type ProjectedColumn, startsWith } from "../expected/projection.ts";
import type { Move } from "../match/moves-by-key.ts";
import type { TableReport } from "./report.ts";
import { renameAdvice } from "./text.ts";

/** The fields of a struct at any depth, as columns that are named by their paths. */
function flattened({ field, path }: ProjectedColumn): ProjectedColumn[] {
  if (field.type.kind !== "struct") return [];
  return childrenOf(field.type).flatMap((child) => {
    const column = { field: { ...child, name: `${field.name}.${child.name}` }, path: [...path, child.name] };
    return [column, ...flattened(column)];
  });
}

/** Each column is given once, and a field only if the struct around it has not moved whole. */
function withoutOverlap(moves: Move[]): Move[] {
  const kept: Move[] = [];
  for (const move of moves)
    if (!kept.some(({ from, to }) => to === move.to || startsWith(move.from.path, from.path)))
      kept.push(move);
  return kept;
}

/** Adds a cause to each column whose values, or those of a field in it, lie in one of the target's further columns. */
export async function withRenameAdvice(
  report: TableReport,
  { fields, originalNames }: Pick<ExpectedPlan, "fields" | "originalNames">,
  found: Field[],
  findMoves: (sought: ProjectedColumn[], further: Field[]) => Promise<Move[]>,
): Promise<TableReport> {
  const { columns } = report;
  const sought = fields.flatMap((field, place) => {
    const column = { field, path: [field.name] };
    const { verdict } = columns[place]!;
    if (verdict === "missing") return [column, ...flattened(column)];
    return verdict === "different" ? flattened(column) : [];
  });
  const further = furtherFields(found, fields);
  const readable = found.filter(({ name, obstacle }) => further.includes(name) && !obstacle);
  if (sought.length === 0 || readable.length === 0) return report;
  const moves = await findMoves(sought, readable).catch((error) => {
    // The verdict stands without the further columns, so one that cannot be read only costs the advice.
    if (error instanceof LakeproofError) return [];
    throw error;
  });
  const kept = withoutOverlap(moves);
  const advised = columns.map((column) => {
    const advice = kept
      .filter(({ from }) => from.path[0] === column.name)
      .map(({ from, to }) => {
        const original = [originalNames?.get(column.name) ?? column.name, ...from.path.slice(1)].join(".");
        return { description: renameAdvice(original, to.name) };
      });
    return { ...column, causes: [...advice, ...column.causes] };
  });
  return { ...report, columns: advised };
}
