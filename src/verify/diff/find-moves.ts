import { BUCKET_COUNT } from "#kernels/verify";
import { type Selection, take } from "../../batch/select.ts";
import type { Batch, FixedVector } from "../../batch/vector.ts";
import { Workspace } from "../../batch/workspace.ts";
import type { Field } from "../../schema/types.ts";
import { readRuns, type Spill, shareSpillFile } from "../../write/scanned/spill.ts";
import { HASH_BYTES } from "../cells/hash.ts";
import type { ProjectedColumn } from "../expected/projection.ts";
import { MOST_SAMPLES } from "../match/findings.ts";
import { movesBySums } from "../match/moves.ts";
import { barePair, holdersAmong, type Move, sampleOf } from "../match/moves-by-key.ts";
import { KEY_COLUMN } from "./partitions.ts";
import { spillSide, sumColumns, type Tables, withTemporaryFile } from "./passes.ts";
import type { BySide } from "./side.ts";
import { FIRST_VALUE_COLUMN } from "./spill-suspects.ts";

/** A sample grows past its size only where many rows share a key. */
const MOST_SAMPLED_ROWS = 4 * MOST_SAMPLES;

interface Search {
  /** Their paths start at the compared columns. */
  sought: ProjectedColumn[];
  further: Field[];
  /** The places among the pairs of the key's columns. */
  key: number[];
  rowCounts: BySide<number>;
}

interface SampledRows extends Batch {
  keys: bigint[];
}

/** The tables with these as their only pairs after the `kept` ones, for a pass over the expected side. */
function withExpected(tables: Tables, wanted: ProjectedColumn[], kept: Tables["pairs"] = []): Tables {
  const paths = new Map(tables.expected.columns.map(({ field, path }) => [field.name, path]));
  const columns = wanted.map(({ field, path: [name, ...inside] }) => ({
    field,
    path: [...paths.get(name!)!, ...inside],
  }));
  return {
    ...tables,
    expected: { ...tables.expected, columns: [...tables.expected.columns, ...columns] },
    pairs: [...kept, ...columns.map(({ field }) => barePair(field, field, tables))],
  };
}

/** The first spilled rows, with the `count` columns that follow the key's. */
function readSample(workspace: Workspace, spill: Spill, keyLength: number, count: number): SampledRows {
  const runs = spill.blocks
    .filter(({ start }) => start < MOST_SAMPLED_ROWS)
    .map(({ start, count }) => ({ start, count: Math.min(count, MOST_SAMPLED_ROWS - start) }));
  if (runs.length === 0) return { rowCount: 0, keys: [], columns: [] };
  const read = (column: number) => readRuns(workspace, spill, column, runs);
  const { values, length } = read(KEY_COLUMN) as FixedVector;
  return {
    rowCount: length,
    keys: Array.from({ length }, (_, slot) => workspace.view.getBigUint64(values + slot * HASH_BYTES, true)),
    columns: Array.from({ length: count }, (_, column) => read(FIRST_VALUE_COLUMN + keyLength + column)),
  };
}

function joinSamples(workspace: Workspace, { expected, found }: BySide<SampledRows>): BySide<Selection> {
  const slots = new Map(expected.keys.map((key, slot) => [key, slot]));
  const joined = [...found.keys.keys()].filter((slot) => slots.has(found.keys[slot]!));
  const selectionOf = (chosen: number[]) => ({
    indices: workspace.copyIn(new Uint8Array(Uint32Array.from(chosen).buffer)).address,
    count: chosen.length,
  });
  return {
    expected: selectionOf(joined.map((slot) => slots.get(found.keys[slot]!)!)),
    found: selectionOf(joined),
  };
}

/** Joins the rows of a few buckets, so other rows may be lost or extra, and some values changed. */
function movesByKey(tables: Tables, { sought, further, key, rowCounts }: Search): Promise<Move[]> {
  const keyPairs = key.map((column) => tables.pairs[column]!);
  const share = MOST_SAMPLES / Math.max(rowCounts.expected, rowCounts.found);
  const suspects = new Uint8Array(BUCKET_COUNT).fill(1, 0, Math.ceil(share * BUCKET_COUNT));
  const pairs = [...keyPairs, ...further.map((field) => barePair(field, field, tables))];
  return withTemporaryFile(async (file) => {
    const spilling = { key: [...key.keys()], isKeyed: true, suspects, file: shareSpillFile(file) };
    const ofExpected = await spillSide(withExpected(tables, sought, keyPairs), "expected", spilling);
    const ofFound = await spillSide({ ...tables, pairs }, "found", spilling);
    const workspace = new Workspace(tables.pool.kernels);
    const expected = readSample(workspace, ofExpected.rows.spill, key.length, sought.length);
    const found = readSample(workspace, ofFound.rows.spill, key.length, further.length);
    const joined = joinSamples(workspace, { expected, found });
    if (joined.found.count === 0) return [];
    const sample = sampleOf({ workspace, plan: tables.plan }, further, found);
    return sought.flatMap((from, column) => {
      const values = {
        field: from.field,
        vector: take(workspace, expected.columns[column]!, joined.expected),
      };
      return holdersAmong(workspace, sample, joined.found, values, further).map((to) => ({ from, to }));
    });
  }, tables);
}

/** Which of the target's further columns hold the values of the sought ones, the likeliest first. */
export async function findMoves(tables: Tables, search: Search): Promise<Move[]> {
  const { sought, further, key, rowCounts } = search;
  if (rowCounts.expected === 0 || rowCounts.found === 0) return [];
  const byKey = key.length > 0 ? await movesByKey(tables, search) : [];
  const rest = sought.filter((column) => !byKey.some(({ from }) => from === column));
  if (rest.length === 0 || rowCounts.found !== rowCounts.expected) return byKey;

  const ofExpected = (wanted: ProjectedColumn[]) => sumColumns(withExpected(tables, wanted), "expected");
  function ofFound(expected: Field, found: Field[]): Promise<bigint[]> {
    return sumColumns({ ...tables, pairs: found.map((field) => barePair(expected, field, tables)) }, "found");
  }
  return [...byKey, ...(await movesBySums({ ofExpected, ofFound }, rest, further))];
}
