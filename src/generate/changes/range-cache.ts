import type { Address } from "../../batch/arena.ts";
import type { RowRange } from "../../batch/row-range.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Positions, positionRange } from "../positions.ts";

const BLOCK = 1 << 10;
/** Half a million positions, which is more than most row groups have. */
const MOST_BLOCKS = 1 << 9;

/** Arrays with an entry of a fixed width for each position. */
type Arrays<Name extends string> = Record<Name, Address>;

/** With `isBorrowed`, the arrays need not be copies, so they are only to be read, and only until the next call. */
export type FindArrays<Name extends string> = <Wanted extends Name>(
  positions: Positions,
  names: Wanted[],
  options?: { isBorrowed: boolean },
) => Arrays<Wanted>;

function arraysOf<Name extends string>(names: Name[], addressOf: (name: Name) => Address): Arrays<Name> {
  return Object.fromEntries(names.map((name) => [name, addressOf(name)])) as Arrays<Name>;
}

/**
 * Keeps what `compute` gives for ranges of positions within `whole`, since a writer asks for the same rows again for
 * each column. Gives copies of the named arrays, in the scratch arena.
 */
export function cacheRanges<Name extends string>(
  workspace: Workspace,
  whole: RowRange,
  widths: Record<Name, number>,
  compute: (positions: Positions) => Arrays<Name>,
): FindArrays<Name> {
  const { scratch, constants } = workspace;
  const allNames = Object.keys(widths) as Name[];
  const keptBlocks = new Array<number>(Math.min(Math.ceil(whole.count / BLOCK), MOST_BLOCKS)).fill(-1);
  const allocate = <Wanted extends Name>(names: Wanted[], count: number, arena = scratch) =>
    arraysOf(names, (name) => arena.allocate(count * widths[name]));
  const kept = allocate(allNames, keptBlocks.length * BLOCK, constants);

  function copy<Wanted extends Name>(
    names: Wanted[],
    from: Arrays<Wanted>,
    source: RowRange,
    to: Arrays<Wanted>,
    at: number,
  ) {
    for (const name of names) {
      const width = widths[name];
      const start = from[name] + source.start * width;
      workspace.bytes.copyWithin(to[name] + at * width, start, start + source.count * width);
    }
  }

  /** Where the block's entries start in the kept arrays. */
  function load(block: number): number {
    const slot = block % keptBlocks.length;
    if (keptBlocks[slot] !== block) {
      keptBlocks[slot] = block;
      const count = Math.min(BLOCK, whole.count - block * BLOCK);
      const positions = positionRange(whole.start + block * BLOCK, count);
      scratch.scoped(() => copy(allNames, compute(positions), { start: 0, count }, kept, slot * BLOCK));
    }
    return slot * BLOCK;
  }

  return (positions, names, options) => {
    if (positions.list) return compute(positions);
    const first = Number(positions.first) - whole.start;
    const start = first % (keptBlocks.length * BLOCK);
    if (options?.isBorrowed && start + positions.count <= keptBlocks.length * BLOCK) {
      for (let block = Math.floor(first / BLOCK); block * BLOCK < first + positions.count; block++)
        load(block);
      return arraysOf(names, (name) => kept[name] + start * widths[name]);
    }
    const out = allocate(names, positions.count);
    for (let done = 0; done < positions.count; ) {
      const within = (first + done) % BLOCK;
      const count = Math.min(BLOCK - within, positions.count - done);
      copy(names, kept, { start: load(Math.floor((first + done) / BLOCK)) + within, count }, out, done);
      done += count;
    }
    return out;
  };
}
