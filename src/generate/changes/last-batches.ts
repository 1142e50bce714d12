import type { Address } from "../../batch/arena.ts";
import { sequence } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { positionList, stepPositions } from "../positions.ts";
import type { ChangeModel, RowVersions } from "./model.ts";

/**
 * A uint32 for each version that the table holds after the batch `first`: the last batch up to `last` after which it
 * still does. A version that is gone never returns, so the batches are bisected.
 */
export function findLastBatches(
  workspace: Workspace,
  model: ChangeModel,
  held: RowVersions,
  first: number,
  last: number,
): Address {
  const { kernels, scratch } = workspace;
  const copyOf = (values: Address) => stepPositions(workspace, positionList(values, held.count), 0n, 1n);
  const [rows, versions, slots] = [
    copyOf(held.rows),
    copyOf(held.versions),
    sequence(workspace, 1, held.count),
  ];
  const lastBatches = scratch.allocate(held.count * 4);

  function bisect(start: number, count: number, low: number, high: number): void {
    if (low === high || count === 0) {
      kernels.fillSlots(slots + start * 4, count, low, lastBatches);
      return;
    }
    const middle = Math.ceil((low + high) / 2);
    const replaced = scratch.scoped(() => {
      const own = positionList(rows + start * 8, count);
      const [latest, isPresent] = [model.versionsAsOf(middle, own).versions, model.presence(middle, own)];
      return kernels.moveReplacedFirst(
        own.list,
        versions + start * 8,
        slots + start * 4,
        latest,
        isPresent,
        count,
      );
    });
    bisect(start, replaced, low, middle - 1);
    bisect(start + replaced, count - replaced, middle, high);
  }

  bisect(0, held.count, first, last);
  return lastBatches;
}
