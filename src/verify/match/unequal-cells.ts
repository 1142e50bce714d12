import type { Address } from "../../batch/arena.ts";
import { clearNulls } from "../../batch/expand.ts";
import { literalAt } from "../../batch/literals.ts";
import { flatten, type Selection, take } from "../../batch/select.ts";
import { fixedVector, type LeafVector, sequence, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { isNested } from "../../schema/types.ts";
import { type ColumnPair, foundTypeOf, openColumn } from "../cells/columns.ts";
import { createConformer } from "../cells/conform.ts";
import { hashValues } from "../cells/hash.ts";
import { identityTestOf } from "../cells/identical.ts";
import { createExcuser } from "../losses/excuse.ts";
import { type DeclaredLoss, LOSSES, lossesAt, lossText } from "../losses/registry.ts";
import { usualResultOf } from "../losses/usual-result.ts";

/** One column's values in the same rows. */
export interface Cells {
  expected: Vector;
  found: Vector;
}

/** Is told how many cells a loss has excused. */
type CountExcuses = (loss: string, count: number) => void;

const NONE: Selection = { indices: 0, count: 0 };

/** Prepares one thread to find the cells of a column that differ by more than its accepted losses. */
export function openCellComparer(workspace: Workspace, pair: ColumnPair) {
  const { kernels, scratch } = workspace;
  const { accepted, isUnparsed } = pair;
  const { type } = pair.expected;
  const foundType = foundTypeOf(pair);
  const column = openColumn(workspace, pair);
  const areIdentical = identityTestOf(workspace, type, column.type);
  const excusesOf = createExcuser(type, accepted);
  // A loss that is accepted for several fields counts once in a cell.
  const texts = accepted.map(lossText);
  const kernelLosses = [...new Set(texts)]
    .map((text) => accepted.filter((_, place) => texts[place] === text))
    .filter(([loss]) => LOSSES.get(loss!.name)!.inBulk ?? LOSSES.get(loss!.name)!.restoreInBulk);

  /** The slots among `slots` whose found hashes are not those given, which are one for each of `slots`. */
  function unequalAmong(slots: Selection, hashes: Address, foundHashes: Address): Selection {
    const indices = scratch.allocate(slots.count * 4);
    const count = kernels.selectUnequalHashes(hashes, foundHashes, slots.indices, slots.count, indices);
    return {
      indices: take(workspace, fixedVector(slots.indices, 4, slots.count), { indices, count }).values,
      count,
    };
  }

  /** The found values in the expected type, if kernels can take back this loss of the type. */
  function restoredBy(losses: DeclaredLoss[], found: Vector): Vector | undefined {
    const [loss] = isUnparsed || isNested(type) || isNested(foundType) ? [] : lossesAt(losses, [], type);
    const restore = loss && LOSSES.get(loss.name)!.restoreInBulk;
    return restore?.(
      workspace,
      { type: foundType, vector: clearNulls(workspace, flatten(workspace, found as LeafVector)) },
      type,
    );
  }

  /** The slots among `left` that the kernels of one loss do not excuse. */
  function unexcusedBy(
    losses: DeclaredLoss[],
    cells: Cells,
    left: Selection,
    foundHashes: Address,
  ): Selection {
    const expected = { type, vector: take(workspace, cells.expected, left) };
    const restored = restoredBy(losses, cells.found);
    if (restored)
      return unequalAmong(
        left,
        hashValues(workspace, type, expected.vector),
        hashValues(workspace, type, restored),
      );
    const result = usualResultOf(workspace, losses, expected, isUnparsed ? undefined : foundType);
    if (result === expected) return left;
    const hashes = hashValues(workspace, result.type, result.vector);
    if (result.type === type) return unequalAmong(left, hashes, foundHashes);
    const conformer = createConformer(workspace, result.type, foundType);
    return unequalAmong(left, hashes, hashValues(workspace, conformer.type, conformer.apply(cells.found)));
  }

  /** Most cells hold the usual result of one loss, which kernels can tell. Gives the others. */
  function excuseInBulk(
    cells: Cells,
    unequal: Selection,
    foundHashes: Address,
    count: CountExcuses,
  ): Selection {
    let left = unequal;
    for (const losses of kernelLosses) {
      if (left.count === 0) break;
      const rest = unexcusedBy(losses, cells, left, foundHashes);
      if (rest.count < left.count) count(lossText(losses[0]!), left.count - rest.count);
      left = rest;
    }
    return left;
  }

  function excuseOneByOne(
    cells: Cells,
    { indices, count: unequalCount }: Selection,
    count: CountExcuses,
  ): Selection {
    const counts = texts.map(() => 0);
    const lastSlots = texts.map(() => -1);
    const places = new Map(accepted.map((loss, place) => [loss, texts.indexOf(texts[place]!)]));
    let leftCount = 0;
    for (let done = 0; done < unequalCount; done++) {
      const slot = workspace.uint32At(indices, done);
      const expected = { type, literal: literalAt(workspace, type, cells.expected, slot) };
      const excuses = excusesOf(expected, column.valueAt(cells.found, slot)) ?? [];
      if (excuses.length === 0) workspace.view.setUint32(indices + 4 * leftCount++, slot, true);
      for (const loss of excuses) {
        const place = places.get(loss)!;
        if (lastSlots[place] !== slot) counts[place]!++;
        lastSlots[place] = slot;
      }
    }
    for (const [place, excused] of counts.entries()) if (excused > 0) count(texts[place]!, excused);
    return { indices, count: leftCount };
  }

  function differing(cells: Cells, count: CountExcuses): Selection {
    const conformed = column.apply(cells.found);
    if (scratch.scoped(() => areIdentical?.(cells.expected, conformed))) return NONE;
    const { length } = conformed;
    const foundHashes = hashValues(workspace, column.type, conformed);
    const all = { indices: sequence(workspace, 1, length), count: length };
    const unequal = unequalAmong(all, hashValues(workspace, type, cells.expected), foundHashes);
    if (accepted.length === 0 || unequal.count === 0) return unequal;
    return excuseOneByOne(cells, excuseInBulk(cells, unequal, foundHashes, count), count);
  }

  return { differing, valueAt: column.valueAt };
}
