import { ChildClockLayout } from "#kernels/changes";
import type { Address } from "../../batch/arena.ts";
import type { ChangingParent } from "../../spec/changes/changes.ts";
import { countsOf } from "../../spec/changes/timeline.ts";
import { listPositions, type Positions } from "../positions.ts";
import type { SourceContext } from "../source.ts";
import { storeStructs, storeTimeline } from "./timeline.ts";

/** Changes a foreign key's uint64 picks among the initial parents into parents that exist in each position's batch. */
export function createParentFollower(
  context: SourceContext,
  { parent, child, updateBase, stride }: ChangingParent,
): (positions: Positions, parents: Address) => void {
  const { workspace } = context;
  const timeline = storeTimeline(workspace, context.seed, parent);
  const { inserts, events, late } = countsOf(child);
  const clock = storeStructs(workspace, ChildClockLayout, [
    {
      stride: BigInt(stride),
      firstInsert: BigInt(child.firstRow + child.initialRows),
      inserts: BigInt(inserts),
      firstUpdate: BigInt(updateBase + child.initialRows),
      eventsPerRound: BigInt(events),
      delay: BigInt(late > 0),
    },
  ]);
  const random = context.stream("later parents");
  return (positions, parents) => {
    const list = listPositions(workspace, positions);
    workspace.kernels.followParents(
      timeline,
      clock,
      list,
      random.bits64(positions),
      positions.count,
      parents,
    );
  };
}
