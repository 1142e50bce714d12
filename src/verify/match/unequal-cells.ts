import type { Address } from "../../batch/arena.ts";
import { clearNulls } from "../../batch/expand.ts";
import { literalAt } from "../../batch/literals.ts";
import { flatten, type Selection, take } from "../../batch/select.ts";
import { type FlatVector, fixedVector, type LeafVector, sequence, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type DataType, isNested } from "../../schema/types.ts";
import { type ColumnPair, foundTypeOf, openColumn } from "../cells/columns.ts";
import { hashAlike } from "../cells/conform.ts";
import { hashValues } from "../cells/hash.ts";
import { identityTestOf } from "../cells/identical.ts";
import { differInMeaning } from "../cells/values.ts";
import { createExcuser } from "../losses/excuse.ts";
import { type DeclaredLoss, LOSSES, lossesAt, lossText } from "../losses/registry.ts";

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
  const flatLosses = isNested(type) ? [] : lossesAt(accepted, [], type);

  /** The slots among `slots` whose found hashes are not those given, which are one for each of `slots`. */
  function unequalAmong(slots: Selection, hashes: Address, foundHashes: Address): Selection {
    const indices = scratch.allocate(slots.count * 4);
    const count = kernels.selectUnequalHashes(hashes, foundHashes, slots.indices, slots.count, indices);
    return {
      indices: take(workspace, fixedVector(slots.indices, 4, slots.count), { indices, count }).values,
      count,
    };
  }

  /** Whether a loss that gives this other type can have given the found values just as they are stored. */
  function isFoundAs(result: DataType): boolean {
    const isAlike = result.kind === foundType.kind && hashAlike(result, foundType);
    return isAlike && !isUnparsed && !differInMeaning(result, foundType);
  }

  function flatOf(vector: Vector): FlatVector {
    return clearNulls(workspace, flatten(workspace, vector as LeafVector));
  }

  /** The slots among `left` that a loss's kernels do not excuse, if it has any for these values. */
  function unexcusedBy(
    { name, argument }: DeclaredLoss,
    cells: Cells,
    left: Selection,
    foundHashes: Address,
  ): Selection | undefined {
    const { inBulk, restoreInBulk } = LOSSES.get(name)!;
    const expected = () => take(workspace, cells.expected, left);
    const isPlain = !isUnparsed && !isNested(foundType);
    const restored =
      isPlain && restoreInBulk?.(workspace, { type: foundType, vector: flatOf(cells.found) }, type);
    if (restored)
      return unequalAmong(
        left,
        hashValues(workspace, type, expected()),
        hashValues(workspace, type, restored),
      );
    const result = inBulk?.(workspace, { type, vector: flatOf(expected()) }, argument, foundType);
    if (!result || (result.type !== type && !isFoundAs(result.type))) return undefined;
    const found = result.type === type ? foundHashes : hashValues(workspace, foundType, cells.found);
    return unequalAmong(left, hashValues(workspace, result.type, result.vector), found);
  }

  /** Most cells hold the usual result of one loss, which kernels can tell. Gives the others. */
  function excuseInBulk(
    cells: Cells,
    unequal: Selection,
    foundHashes: Address,
    count: CountExcuses,
  ): Selection {
    let left = unequal;
    for (const loss of flatLosses) {
      if (left.count === 0) break;
      const rest = unexcusedBy(loss, cells, left, foundHashes) ?? left;
      if (rest.count < left.count) count(lossText(loss), left.count - rest.count);
      left = rest;
    }
    return left;
  }

  function excuseOneByOne(
    cells: Cells,
    { indices, count: unequalCount }: Selection,
    count: CountExcuses,
  ): Selection {
    // A loss that is accepted for several fields counts once in a cell.
    const texts = accepted.map(lossText);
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
