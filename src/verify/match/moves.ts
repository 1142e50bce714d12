import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, type Field, isNumber } from "../../schema/types.ts";
import { hashAlike } from "../cells/conform.ts";
import { expectProjected } from "../expected/projected.ts";
import type { ProjectedColumn } from "../expected/projection.ts";
import { barePair, type Move, movesByKey } from "./moves-by-key.ts";
import { digestExpected, digestFound, type Subject } from "./passes.ts";

function mayHold(found: DataType, expected: DataType): boolean {
  return hashAlike(expected, found) || (isNumber(expected) && isNumber(found));
}

/** The sum of each column's hashes over all the rows of a side. */
interface ColumnSums {
  ofExpected(columns: ProjectedColumn[]): Promise<bigint[]>;
  /** As each found column hashes in the expected type. */
  ofFound(expected: Field, found: Field[]): Promise<bigint[]>;
}

/** Holds sums over all the rows against each other, with a pass over the target for each type. */
export async function movesBySums(
  sums: ColumnSums,
  sought: ProjectedColumn[],
  further: Field[],
): Promise<Move[]> {
  const expected = await sums.ofExpected(sought);
  const holders = new Map<string, { to: Field; sum: bigint }[]>();
  const moves: Move[] = [];
  for (const [place, from] of sought.entries()) {
    const name = typeName(from.field.type);
    if (!holders.has(name)) {
      const suited = further.filter(({ type }) => mayHold(type, from.field.type));
      const found = suited.length > 0 ? await sums.ofFound(from.field, suited) : [];
      holders.set(
        name,
        suited.map((to, column) => ({ to, sum: found[column]! })),
      );
    }
    for (const { to, sum } of holders.get(name)!) if (sum === expected[place]) moves.push({ from, to });
  }
  return moves;
}

function sumsOf(subject: Subject): ColumnSums {
  return {
    async ofExpected(columns) {
      const rows = expectProjected(subject.rows, columns);
      const pairs = rows.fields.map((field) => barePair(field, field, subject));
      return (await digestExpected({ ...subject, rows, pairs })).columns;
    },
    async ofFound(expected, found) {
      const pairs = found.map((field) => barePair(expected, field, subject));
      return (await digestFound({ ...subject, pairs })).columns;
    },
  };
}

/** Which of the `further` columns hold the values of the `sought` ones, in the order of those and the likeliest first. */
export async function findMoves(
  subject: Subject,
  sought: ProjectedColumn[],
  further: Field[],
  foundCount: number,
): Promise<Move[]> {
  const byKey = await movesByKey(subject, sought, further);
  if (byKey.length > 0 || foundCount !== subject.expectedCount || foundCount === 0) return byKey;
  return movesBySums(sumsOf(subject), sought, further);
}
