import { literalAt } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { childrenOf, leavesOf, pathName } from "../../schema/traverse.ts";
import { type Field, isText, type Literal } from "../../schema/types.ts";
import { readHere } from "../scan/read-here.ts";
import type { ScanPlan } from "../scan/scan.ts";

const SAMPLE_ROWS = 1000;
const DECIMAL = /^-?\d+\.(\d+)$/;
const NO_DECIMAL = -1;

/** Notes, for each field that holds text, the numbers of places that its texts have. */
function notePlaces(field: Field, literal: Literal, places: Map<Field, Set<number>>): void {
  if (typeof literal === "string") places.get(field)?.add(DECIMAL.exec(literal)?.[1]?.length ?? NO_DECIMAL);
  if (!Array.isArray(literal)) return;
  const { type } = field;
  const children = childrenOf(type);
  const parts = type.kind === "map" ? literal.flat() : literal;
  for (const [index, part] of parts.entries()) notePlaces(children[index % children.length]!, part, places);
}

/**
 * JSON lines hold a decimal as a string. Without types, these are the paths of the fields that count as decimals:
 * those whose strings in the first rows all spell one, with the same number of places.
 */
export async function quotedDecimalsOf(workspace: Workspace, { scan, files }: ScanPlan): Promise<string[]> {
  const texts = leavesOf(scan.fields).filter(({ type }) => isText(type));
  const withText = new Set(texts.map(({ path }) => path[0]));
  const places = new Map(texts.map(({ field }) => [field, new Set<number>()]));
  for await (const { rowCount, columns } of readHere(workspace, {
    scan: { ...scan, limit: SAMPLE_ROWS },
    files,
  })) {
    for (const [column, field] of scan.fields.entries()) {
      if (!withText.has(field)) continue;
      for (let row = 0; row < rowCount; row++) {
        notePlaces(field, literalAt(workspace, field.type, columns[column]!, row), places);
      }
    }
  }
  const isDecimal = (seen: Set<number>) => seen.size === 1 && !seen.has(NO_DECIMAL);
  return texts.filter(({ field }) => isDecimal(places.get(field)!)).map(({ path }) => pathName(path));
}
