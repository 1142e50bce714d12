import { readSync } from "node:fs";
import { partitionPoint } from "../../base/bisect.ts";
import { appendVectors } from "../../batch/append.ts";
import { type Address, totalLength } from "../../batch/arena.ts";
import type { RowRange } from "../../batch/row-range.ts";
import type { Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { packBatch } from "../../scan/packed-batch.ts";
import { attempt, writeAt } from "../../storage/file-system.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import type { OpenColumns } from "../row-plan.ts";

// A scan knows neither how many rows it has nor where they lie until it has been read. So its rows are spilled
// to a temporary file, as the buffers of their vectors, and any run of them can then be read back without decoding.

export interface SpillFile {
  /** All threads share it. */
  descriptor: number;
  location: string;
}

/** A spill file that several threads append to. */
export interface SharedSpillFile extends SpillFile {
  /** One shared word: the bytes of the file that are taken. */
  length: BigInt64Array;
}

/** The addresses in `vector` count its buffers from 1, and `positions` says where in the file each begins. */
export interface SpilledColumn {
  vector: Vector;
  positions: number[];
}

export interface SpilledBlock extends RowRange {
  columns: SpilledColumn[];
}

export interface Spill extends SpillFile {
  /** In row order. */
  blocks: SpilledBlock[];
}

export function shareSpillFile({ descriptor, location }: SpillFile): SharedSpillFile {
  const length = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
  return { descriptor, location, length };
}

export function spillVector(workspace: Workspace, file: SharedSpillFile, vector: Vector): SpilledColumn {
  const { batch, spans } = packBatch(workspace, { rowCount: vector.length, columns: [vector] });
  const start = Number(Atomics.add(file.length, 0, BigInt(totalLength(spans))));
  const views = spans.map((span) => workspace.viewOf(span));
  writeAt(file, views, start);
  const positions = [start];
  for (const { length } of spans) positions.push(positions.at(-1)! + length);
  return { vector: batch.columns[0]!, positions };
}

/** Reads some slots of a vector into the scratch arena, and no other bytes. */
function loadSlice(
  workspace: Workspace,
  { descriptor, location }: SpillFile,
  { vector, positions }: SpilledColumn,
  rows: RowRange,
): Vector {
  function load(buffer: number, offset: number, length: number): Address {
    const address = workspace.scratch.allocate(length);
    const position = positions[buffer - 1]! + offset;
    const read = attempt(`read ${location}`, () =>
      readSync(descriptor, workspace.bytes, address, length, position),
    );
    if (read < length) throw new Error(`Read ${read} of ${length} bytes from ${location}.`);
    return address;
  }

  function slice(whole: Vector, start: number, length: number): Vector {
    const validity = whole.validity && load(whole.validity, start, length);
    if (whole.kind === "dictionary") throw new TypeError("A spilled vector holds no dictionary.");
    if (whole.kind === "fixed") {
      const values = load(whole.values, start * whole.width, length * whole.width);
      return { ...whole, length, validity, values };
    }
    if (whole.kind === "struct") {
      return { ...whole, length, validity, fields: whole.fields.map((field) => slice(field, start, length)) };
    }
    const offsets = load(whole.offsets, start * 4, (length + 1) * 4);
    const first = workspace.uint32At(offsets, 0);
    const count = workspace.uint32At(offsets, length) - first;
    workspace.kernels.add32(offsets, length + 1, -first, offsets);
    return whole.kind === "bytes"
      ? { ...whole, length, validity, offsets, data: load(whole.data, first, count) }
      : { ...whole, length, validity, offsets, elements: slice(whole.elements, first, count) };
  }

  return slice(vector, rows.start, rows.count);
}

/** Some rows of one column, in the scratch arena. */
export function readRuns(workspace: Workspace, spill: Spill, column: number, runs: RowRange[]): Vector {
  const { blocks } = spill;
  const slices: Vector[] = [];
  for (const run of runs) {
    const end = run.start + run.count;
    let index = partitionPoint(blocks.length, (each) => blocks[each]!.start <= run.start) - 1;
    for (let row = run.start; row < end; index++) {
      const block = blocks[index]!;
      const count = Math.min(end, block.start + block.count) - row;
      slices.push(loadSlice(workspace, spill, block.columns[column]!, { start: row - block.start, count }));
      row += count;
    }
  }
  return slices.length === 1 ? slices[0]! : appendVectors(workspace, slices);
}

export function openSpilledRows({ workspace }: ThreadContext, spill: Spill): OpenColumns {
  /** Each block is sorted by partition, so a partition's rows come in few and long runs. */
  function runsOf(rowNumbers: Address, count: number): RowRange[] {
    const rowAt = (index: number) => Number(workspace.view.getBigUint64(rowNumbers + index * 8, true));
    const runs: RowRange[] = [];
    for (let done = 0; done < count; done += runs.at(-1)!.count) {
      const start = rowAt(done);
      runs.push({
        start,
        count: partitionPoint(count - done, (step) => rowAt(done + step) === start + step),
      });
    }
    return runs;
  }

  return (columns) => ({
    read: (column, start, count) => readRuns(workspace, spill, columns[column]!, [{ start, count }]),
    readAt: (column, rowNumbers, count) =>
      readRuns(workspace, spill, columns[column]!, runsOf(rowNumbers, count)),
  });
}
