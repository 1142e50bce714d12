import type { Field } from "../../schema/types.ts";
import type { ProjectedColumn } from "../expected/projection.ts";
import { movesBySums } from "../match/moves.ts";
import { barePair, type Move } from "../match/moves-by-key.ts";
import { sumColumns, type Tables } from "./passes.ts";

/** Which of the target's `further` columns have just the values of the `sought` ones, whose paths start at the compared columns. */
export function findMoves(tables: Tables, sought: ProjectedColumn[], further: Field[]): Promise<Move[]> {
  const paths = new Map(tables.expected.columns.map(({ field, path }) => [field.name, path]));

  function ofExpected(wanted: ProjectedColumn[]): Promise<bigint[]> {
    const columns = wanted.map(({ field, path: [name, ...inside] }) => ({
      field,
      path: [...paths.get(name!)!, ...inside],
    }));
    const pairs = columns.map(({ field }) => barePair(field, field, tables));
    return sumColumns({ ...tables, expected: { ...tables.expected, columns }, pairs }, "expected");
  }

  function ofFound(expected: Field, found: Field[]): Promise<bigint[]> {
    return sumColumns({ ...tables, pairs: found.map((field) => barePair(expected, field, tables)) }, "found");
  }

  return movesBySums({ ofExpected, ofFound }, sought, further);
}
