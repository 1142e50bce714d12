import type { Address } from "../../batch/arena.ts";
import type { Selection } from "../../batch/select.ts";
import { type Batch, countValid, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { positionList } from "../../generate/positions.ts";
import { readHere } from "../../scan/read-here.ts";
import { typeName } from "../../schema/type-syntax.ts";
import type { Field } from "../../schema/types.ts";
import { type ColumnPair, openColumn } from "../cells/columns.ts";
import { hashValues } from "../cells/hash.ts";
import { expectProjected } from "../expected/projected.ts";
import type { ProjectedColumn } from "../expected/projection.ts";
import { withTypeRestored } from "../losses/registry.ts";
import { MOST_SAMPLES } from "./findings.ts";
import { createKeyFinder } from "./key.ts";
import { narrowed, type Subject } from "./passes.ts";

/** A column may differ in this share of its values and still be taken for the same. */
const MOST_UNEQUAL_SHARE = 0.1;

/** A column of the target that holds the values of an expected column or field of another name. */
export interface Move {
  from: ProjectedColumn;
  to: Field;
}

export function barePair(expected: Field, found: Field, { plan }: Pick<Subject, "plan">): ColumnPair {
  return { expected, found, formats: { target: plan.format }, accepted: [] };
}

/** Some rows of a target. */
interface Sample {
  rowCount: number;
  vectorOf(found: Field): Vector;
  /** As the values would hash in the expected type, whatever has become of that. */
  hashesOf(expected: Field, found: Field): Address;
}

export function sampleOf(
  subject: Pick<Subject, "workspace" | "plan">,
  fields: Field[],
  { rowCount, columns }: Batch,
): Sample {
  const { workspace } = subject;
  const vectors = new Map(fields.map((field, place) => [field, columns[place]!]));
  const hashes = new Map<string, Address>();
  return {
    rowCount,
    vectorOf: (found) => vectors.get(found)!,
    hashesOf(expected, found) {
      const name = `${typeName(expected.type)} ${found.name}`;
      if (!hashes.has(name)) {
        const { type, apply } = openColumn(workspace, barePair(expected, found, subject), withTypeRestored);
        hashes.set(name, hashValues(workspace, type, apply(vectors.get(found)!)));
      }
      return hashes.get(name)!;
    },
  };
}

/** The candidates that mostly agree with an expected column, the best first. `vector` has its value for each of `slots`. */
export function holdersAmong(
  workspace: Workspace,
  sample: Sample,
  slots: Selection,
  { field, vector }: { field: Field; vector: Vector },
  candidates: Field[],
): Field[] {
  const { indices, count } = slots;
  const unequal = workspace.scratch.allocate(count * 4);
  const hashes = hashValues(workspace, field.type, vector);
  const limit = countValid(workspace, vector) * MOST_UNEQUAL_SHARE;
  const countUnequal = (found: Field) =>
    workspace.kernels.selectUnequalHashes(hashes, sample.hashesOf(field, found), indices, count, unequal);
  return candidates
    .filter((found) => countUnequal(found) < limit)
    .sort((first, second) => countUnequal(first) - countUnequal(second));
}

/** The sampled rows that a key leads to, in the segment that has the most. Nothing if it does not act as a key. */
function locate({ workspace, rows, expected }: Subject, sample: Sample, key: ColumnPair) {
  const { kernels, scratch } = workspace;
  const { rowCount } = sample;
  const find = createKeyFinder(workspace, rows.segments, expected.inverseOf(key.expected.name)!, key);
  const ordinals = find(sample.vectorOf(key.found));
  const distinct = new Set(Array.from({ length: rowCount }, (_, slot) => workspace.uint32At(ordinals, slot)));
  if (distinct.size <= rowCount / 2) return undefined;
  const located = rows.segments.map(({ start, count, base }, segment) => {
    const [slots, rowNumbers] = [scratch.allocate(rowCount * 4), scratch.allocate(rowCount * 8)];
    const matched = kernels.selectOrdinals(ordinals, rowCount, BigInt(start), count, base, slots, rowNumbers);
    return { segment, slots, positions: positionList(rowNumbers, matched) };
  });
  return located.sort((first, second) => second.positions.count - first.positions.count)[0];
}

/**
 * Compares the target's first rows with those that their key leads to, so other rows may be lost or damaged.
 * Where the key is itself missing, each further column is tried as the key, and counts if another column bears it out.
 */
export async function movesByKey(
  subject: Subject,
  sought: ProjectedColumn[],
  further: Field[],
): Promise<Move[]> {
  const { pool, rows, workspace, expected, pairs } = subject;
  const isKey = ({ name }: Field) => rows.keys.includes(name) && expected.inverseOf(name) !== undefined;
  const known = pairs.find((pair) => isKey(pair.expected));
  const lostKeys = sought.map(({ field }) => field).filter(isKey);
  const keys = known ? [known] : lostKeys.flatMap((key) => further.map((to) => barePair(key, to, subject)));
  if (keys.length === 0) return [];
  const witnesses = known ? [known] : pairs;
  const columns = [
    ...sought,
    ...witnesses.map((pair) => ({ field: pair.expected, path: [pair.expected.name] })),
  ];
  const context = pool.contextFor(workspace);
  const source = await context.open(expectProjected(rows, columns).recipe);

  /** The further columns that each sought one agrees with under this key, and how many columns agree in all. */
  function tryKey(sample: Sample, key: ColumnPair): { moves: Move[]; score: number } {
    const located = locate(subject, sample, key);
    if (!located?.positions.count) return { moves: [], score: 0 };
    const { segment, slots, positions } = located;
    const selection = { indices: slots, count: positions.count };
    function holdersOf(field: Field, candidates: Field[]): Field[] {
      const vector = source.read(segment, positions, [field.name]).columns[0]!;
      return holdersAmong(workspace, sample, selection, { field, vector }, candidates);
    }
    const moves = sought.flatMap((from) => holdersOf(from.field, further).map((to) => ({ from, to })));
    const agreeing = witnesses.filter((pair) => holdersOf(pair.expected, [pair.found]).length > 0);
    return { moves, score: new Set(moves.map(({ from }) => from)).size + agreeing.length };
  }

  const fields = [...further, ...witnesses.map(({ found }) => found)];
  const plan = narrowed(
    subject.plan,
    fields.map((found) => barePair(found, found, subject)),
  );
  plan.scan.limit = Math.min(MOST_SAMPLES, rows.segments[0]!.batchRows);
  for await (const batch of readHere(context, { ...plan, notes: [] })) {
    const sample = sampleOf(subject, fields, batch);
    const [best] = keys.map((key) => tryKey(sample, key)).sort((first, second) => second.score - first.score);
    return best!.score > 1 ? best!.moves : [];
  }
  return [];
}
