import { RowClass } from "#kernels/verify";
import { appendVectors } from "../../batch/append.ts";
import type { Address } from "../../batch/arena.ts";
import { type Selection, take } from "../../batch/select.ts";
import { allocateFixed, type Batch, type FixedVector, type Vector } from "../../batch/vector.ts";
import { listPositions, narrow } from "../../generate/positions.ts";
import type { Handler } from "../../threads/handlers.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import { readRuns, type SharedSpillFile, type Spill } from "../../write/scanned/spill.ts";
import type { ColumnPair } from "../cells/columns.ts";
import { createComparer } from "../match/compare.ts";
import { type Findings, noFindings } from "../match/findings.ts";
import { MOST_EXAMPLES } from "../report/report.ts";
import { type OutputBlock, OutputWriter } from "./output-rows.ts";
import { type Chunk, KEY_COLUMN, rowCountOf } from "./partitions.ts";
import { addRowFinding, noRowFindings, type RowFindings, UNJOINED } from "./row-findings.ts";
import { RowIndex } from "./row-index.ts";
import type { BySide, SideName } from "./side.ts";
import { FIRST_VALUE_COLUMN } from "./spill-suspects.ts";
import { selectClass, type Tally, tallyChunks } from "./tally.ts";

const COMPARED_ROWS = 1 << 13;

/**
 * `key`: rows are joined by a key that each side has once. `content`: equal rows cancel out, and the others are paired
 * by some of their columns. `equality`: equal rows cancel out, and the others are lost or extra.
 */
export type JoinMode = "key" | "content" | "equality";

export interface JoinSetup {
  spills: BySide<Spill>;
  /** Those whose values were spilled. */
  pairs: ColumnPair[];
  /** The places among them of the ones to compare. With `output`, these are all of them. */
  compared: number[];
  mode: JoinMode;
  /** Where to spill the rows that differ. */
  output?: SharedSpillFile;
}

export interface JoinResult {
  /** With a column for each compared one. The rows of its samples are the numbers of spilled rows. */
  findings: Findings;
  rows: BySide<RowFindings>;
  /** How often a row was paired with one of several. */
  guessCount: number;
  output: OutputBlock[];
}

/** Some spilled rows of one side, with the columns that are compared. */
interface Rows extends Batch {
  keys: FixedVector;
  /** The uint32 number of each in its spill. */
  numbers: FixedVector;
}

/** A task brings together the rows of both sides in some partitions, and compares them. */
export async function openHandler(
  { workspace }: ThreadContext,
  { spills, pairs, compared, mode, output }: JoinSetup,
): Promise<Handler<BySide<Chunk[]>, JoinResult>> {
  const { scratch, kernels } = workspace;
  const held = workspace.createArena();
  const writer = output && new OutputWriter(workspace, output, pairs);
  const sampleCounts = compared.map(() => 0);
  const talliedColumn = mode === "key" ? KEY_COLUMN : FIRST_VALUE_COLUMN + pairs.length;
  const readHashes = (side: SideName, chunk: Chunk, column = talliedColumn) =>
    readRuns(workspace, spills[side], column, chunk) as FixedVector;

  function readRows(side: SideName, chunk: Chunk, keys = readHashes(side, chunk, KEY_COLUMN)): Rows {
    const rowCount = keys.length;
    const numbers = allocateFixed(workspace, 4, rowCount);
    let done = 0;
    for (const { start, count } of chunk) {
      kernels.fillSequence32(start, 1, count, numbers.values + done * 4);
      done += count;
    }
    const columns = compared.map((column) =>
      readRuns(workspace, spills[side], FIRST_VALUE_COLUMN + column, chunk),
    );
    return { rowCount, keys, numbers, columns };
  }

  /** The rows of a chunk, and a `RowClass` byte for each. */
  function readChunk(side: SideName, chunk: Chunk, { address, mask }: Tally): [Rows, Address] {
    const hashes = readHashes(side, chunk);
    const classes = scratch.allocate(hashes.length);
    const rows = [address, mask, hashes.values, hashes.length, side === "found"] as const;
    if (mode === "key") kernels.classifyByKey(...rows, classes);
    else
      kernels.classifyByContent(
        ...rows,
        mode === "content" ? RowClass.joinable : RowClass.unmatched,
        classes,
      );
    return [readRows(side, chunk, mode === "content" ? undefined : hashes), classes];
  }

  function noteUnjoined(result: JoinResult, side: SideName, rows: Rows, classes: Address): void {
    if (kernels.countEqualBytes(classes, rows.rowCount, RowClass.joinable) === rows.rowCount) return;
    for (const name of UNJOINED) {
      const selection = selectClass(workspace, classes, rows.rowCount, name);
      const { count, indices } = selection;
      const examples = Array.from({ length: Math.min(count, MOST_EXAMPLES) }, (_, index) =>
        workspace.uint32At(rows.numbers.values, workspace.uint32At(indices, index)),
      );
      addRowFinding(result.rows[side][name], { count, examples });
      if (writer && count > 0) result.output.push(writer.writeUnjoined(side, name, rows, selection));
    }
  }

  /** Only the joinable expected rows are held, so that a key which countless rows share takes no memory. */
  function holdExpected(result: JoinResult, chunks: Chunk[], tally: Tally): Rows | undefined {
    const parts = chunks.map((chunk) =>
      scratch.scoped(() => {
        const [rows, classes] = readChunk("expected", chunk, tally);
        noteUnjoined(result, "expected", rows, classes);
        const joinable = selectClass(workspace, classes, rows.rowCount, "joinable");
        const vectors = [rows.keys, rows.numbers, ...rows.columns];
        return scratch.divertTo(held, () => vectors.map((vector) => take(workspace, vector, joinable)));
      }),
    );
    const whole = (column: number) =>
      appendVectors(
        workspace,
        parts.map((part) => part[column]!),
      );
    const [keys, numbers, ...columns] =
      (parts.length > 1 ? parts[0]!.map((_, column) => whole(column)) : parts[0]) ?? [];
    return (
      keys && { rowCount: keys.length, keys: keys as FixedVector, numbers: numbers as FixedVector, columns }
    );
  }

  /** Compares found rows with these expected ones, to which `ordinals` lead. */
  function compareWith(result: JoinResult, expected: Rows) {
    const segments = [{ start: 0, count: expected.rowCount, base: 0, batchRows: COMPARED_ROWS }];
    const comparer = createComparer(
      workspace,
      { segments },
      {
        read(_, positions) {
          const selection: Selection = {
            indices: narrow(workspace, listPositions(workspace, positions), positions.count),
            count: positions.count,
          };
          const columns = expected.columns.map((vector): Vector => take(workspace, vector, selection));
          return { rowCount: positions.count, columns };
        },
      },
      compared.map((column) => pairs[column]!),
      sampleCounts,
    );
    return {
      add(found: Rows, ordinals: Address): void {
        const differs = writer && workspace.filled(found.rowCount, 0);
        comparer.compare(found, ordinals, differs);
        const block = writer?.writeChanged(expected, found, ordinals, differs!);
        if (block) result.output.push(block);
      },
      finish(): void {
        result.findings = comparer.takeFindings();
        for (const sample of result.findings.columns.flatMap(({ samples }) => samples))
          sample.row = workspace.uint32At(expected.numbers.values, sample.row);
      },
    };
  }

  function joinFound(result: JoinResult, chunks: Chunk[], tally: Tally, expected: Rows): void {
    const index = new RowIndex(workspace, expected.keys);
    const comparer = compareWith(result, expected);
    for (const chunk of chunks) {
      scratch.scoped(() => {
        const [rows, classes] = readChunk("found", chunk, tally);
        const ordinals = index.pair(rows.keys, classes);
        noteUnjoined(result, "found", rows, classes);
        comparer.add(rows, ordinals);
      });
    }
    noteUnjoined(result, "expected", expected, index.classesOfRest());
    result.guessCount = index.guessCount;
    comparer.finish();
  }

  /** Mostly each key is once on each side. Then nothing needs counting, and this joins the rows and gives true. */
  function joinOneToOne(result: JoinResult, { expected, found }: BySide<Chunk[]>): boolean {
    if (expected.length !== 1 || found.length !== 1 || rowCountOf(expected) !== rowCountOf(found))
      return false;
    const keys = { expected: readHashes("expected", expected[0]!), found: readHashes("found", found[0]!) };
    const ordinals = new RowIndex(workspace, keys.expected).pairOneToOne(keys.found);
    if (ordinals === undefined) return false;
    const comparer = compareWith(result, readRows("expected", expected[0]!, keys.expected));
    comparer.add(readRows("found", found[0]!, keys.found), ordinals);
    comparer.finish();
    return true;
  }

  function join(chunks: BySide<Chunk[]>): JoinResult {
    const rows = { expected: noRowFindings(), found: noRowFindings() };
    const result: JoinResult = { findings: noFindings(compared.length), rows, guessCount: 0, output: [] };
    if (mode === "key" && scratch.scoped(() => joinOneToOne(result, chunks))) return result;
    const tally = tallyChunks(workspace, chunks, readHashes);
    const expected = holdExpected(result, chunks.expected, tally);
    const none = allocateFixed(workspace, 4, 0);
    joinFound(
      result,
      chunks.found,
      tally,
      expected ?? { rowCount: 0, keys: none, numbers: none, columns: [] },
    );
    held.reset();
    return result;
  }

  return async (chunks) => scratch.scoped(() => join(chunks));
}
