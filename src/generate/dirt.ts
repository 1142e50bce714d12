import type { Address } from "../batch/arena.ts";
import { selectionOf } from "../batch/select.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type Dirt, type Fault, kindsOf } from "../spec/dirty/kinds.ts";
import { type Positions, positionRange } from "./positions.ts";
import { RandomStream } from "./random.ts";

/** A repeated row is the nearest clean one within this many rows before it, or else row 0. */
const MOST_ROWS_BACK = 64;
/** Enough for a row group of a million rows, of which a tenth are dirty. */
const MOST_REMEMBERED = 1 << 17;

export interface DirtyRow {
  /** Its place among the rows that were asked for. */
  slot: number;
  row: number;
  fault: Fault;
  /** For a repeated key: the row that this one repeats. */
  original?: number;
}

/** Tells from the seed and a row's number whether the row is dirty, and how. */
export interface DirtPicker {
  /** A byte for each row, in the scratch arena: 1 if it is clean. */
  cleanFlags(rows: Positions): Address;
  /** The opposite. */
  dirtyFlags(rows: Positions): Address;
  /** In the order of `rows`. */
  dirtyRows(rows: Positions): DirtyRow[];
}

export function createDirtPicker(workspace: Workspace, dirt: Dirt): DirtPicker {
  const { seed, streamPath, share, keepsFirstRow, faults } = dirt;
  const chosen = new RandomStream(workspace, seed, streamPath, "dirty rows");
  const faultStream = new RandomStream(workspace, seed, streamPath, "faults");
  const faultsByKind = kindsOf(dirt).map((kind) => faults.filter((fault) => fault.kind === kind));

  function rowAt({ first, list }: Positions, slot: number): number {
    return list
      ? workspace.uint32At(list, slot * 2) + workspace.uint32At(list, slot * 2 + 1) * 2 ** 32
      : Number(first) + slot;
  }

  function cleanFlags(rows: Positions): Address {
    const flags = chosen.flags(rows, share);
    if (!keepsFirstRow) return flags;
    // A list may hold row 0 anywhere.
    for (let slot = 0; slot < (rows.list ? rows.count : Math.min(rows.count, 1)); slot++)
      if (rowAt(rows, slot) === 0) workspace.bytes[flags + slot] = 1;
    return flags;
  }

  function originalOf(row: number): number {
    const count = Math.min(row, MOST_ROWS_BACK);
    const mark = workspace.scratch.mark();
    const flags = cleanFlags(positionRange(row - count, count));
    let slot = count - 1;
    while (slot >= 0 && workspace.bytes[flags + slot] === 0) slot--;
    workspace.scratch.release(mark);
    return slot < 0 ? 0 : row - count + slot;
  }

  function dirtyFlags(rows: Positions): Address {
    const flags = workspace.scratch.allocate(rows.count);
    workspace.kernels.oppositeFlags(cleanFlags(rows), rows.count, flags);
    return flags;
  }

  function deal(rows: Positions): DirtyRow[] {
    const { indices, count } = selectionOf(workspace, dirtyFlags(rows), rows.count);
    const draws = faultStream.bits32(rows);
    const dirty: DirtyRow[] = [];
    for (let done = 0; done < count; done++) {
      const slot = workspace.uint32At(indices, done);
      const draw = workspace.uint32At(draws, slot);
      // Every kind is as likely as any other, however many columns it suits.
      const ofKind = faultsByKind[draw % faultsByKind.length]!;
      const fault = ofKind[Math.floor(draw / faultsByKind.length) % ofKind.length]!;
      const row = rowAt(rows, slot);
      const followsClean = !rows.list && slot > 0 && dirty.at(-1)?.slot !== slot - 1;
      const isRepeat = fault.cell?.action === "repeat";
      dirty.push({
        slot,
        row,
        fault,
        original: isRepeat ? (followsClean ? row - 1 : originalOf(row)) : undefined,
      });
    }
    return dirty;
  }

  // Writers ask for the same ranges of one column after another.
  const remembered = new Map<string, DirtyRow[]>();
  let rememberedCount = 0;
  return {
    cleanFlags,
    dirtyFlags,
    dirtyRows(rows) {
      if (rows.list) return workspace.scratch.scoped(() => deal(rows));
      const range = `${rows.first}+${rows.count}`;
      const known = remembered.get(range);
      if (known) return known;
      const dirty = workspace.scratch.scoped(() => deal(rows));
      if (rememberedCount > MOST_REMEMBERED) {
        remembered.clear();
        rememberedCount = 0;
      }
      remembered.set(range, dirty);
      rememberedCount += dirty.length + 1;
      return dirty;
    },
  };
}
