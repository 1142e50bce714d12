import { typeName } from "../schema/type-syntax.ts";
import type { Field, Literal } from "../schema/types.ts";
import { type Meanings, meaningsOf, ROUNDINGS, type Rounding } from "./meanings.ts";
import type { FoundRows } from "./readers/reader.ts";

export interface Comparison {
  /** Places among the expected rows, and among the found ones. */
  missing: number[];
  unexpected: number[];
  isCoarser: boolean;
}

/** Why rows cannot be compared at all. */
export interface Mismatch {
  mismatch: string;
}

function compareBy(
  round: Rounding,
  fields: Field[],
  rows: Literal[][],
  found: FoundRows,
): Comparison | Mismatch {
  const columns: (Meanings & { cells: Literal[] })[] = [];
  for (const { name, type } of fields) {
    const place = found.fields.findIndex((field) => field.name === name);
    if (place < 0) return { mismatch: `gives no column ${name}` };
    const meanings = meaningsOf(type, found.fields[place]!.type, round);
    if (!meanings) return { mismatch: `reads it as ${typeName(found.fields[place]!.type)}` };
    columns.push({ ...meanings, cells: found.columns[place]! });
  }
  const waiting = new Map<string, number[]>();
  for (const [index, row] of rows.entries()) {
    const key = columns.map(({ expected }, place) => expected(row[place]!)).join();
    if (!waiting.get(key)?.push(index)) waiting.set(key, [index]);
  }
  const unexpected: number[] = [];
  for (let index = 0; index < found.rowCount; index++) {
    const key = columns.map((column) => column.found(column.cells[index]!)).join();
    if (waiting.get(key)?.pop() === undefined) unexpected.push(index);
  }
  const missing = [...waiting.values()].flat().sort((first, second) => first - second);
  return { missing, unexpected, isCoarser: columns.some(({ isCoarser }) => isCoarser) };
}

function isSame(first: Literal, second: Literal): boolean {
  if (Object.is(first, second)) return true;
  if (first instanceof Uint8Array) return second instanceof Uint8Array && Buffer.compare(first, second) === 0;
  if (!Array.isArray(first) || !Array.isArray(second) || first.length !== second.length) return false;
  return first.every((item, index) => isSame(item, second[index]!));
}

/** The usual answer, which needs no keys: the same types, and the same rows in the same order. */
export function isIdentical(fields: Field[], rows: Literal[][], found: FoundRows): boolean {
  return (
    rows.length === found.rowCount &&
    fields.every(({ name, type }, column) => {
      const place = found.fields.findIndex((field) => field.name === name);
      if (place < 0 || typeName(found.fields[place]!.type) !== typeName(type)) return false;
      return found.columns[place]!.every((cell, row) => isSame(rows[row]![column]!, cell));
    })
  );
}

/** Compares rows in any order. A reader with a coarser unit may round as it likes, if it always does so alike. */
export function compareRows(fields: Field[], rows: Literal[][], found: FoundRows): Comparison | Mismatch {
  if (found.rowCount === 0) return { missing: [...rows.keys()], unexpected: [], isCoarser: false };
  if (isIdentical(fields, rows, found)) return { missing: [], unexpected: [], isCoarser: false };
  const first = compareBy(ROUNDINGS[0]!, fields, rows, found);
  if ("mismatch" in first || !first.isCoarser || first.unexpected.length === 0) return first;
  const others = ROUNDINGS.slice(1).map((round) => compareBy(round, fields, rows, found) as Comparison);
  return others.find(({ unexpected }) => unexpected.length === 0) ?? first;
}
