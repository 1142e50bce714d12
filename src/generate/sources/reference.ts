import type { Address } from "../../batch/arena.ts";
import { intersectValidity } from "../../batch/vector.ts";
import { referableRows } from "../../spec/values/derived.ts";
import { createParentFollower } from "../changes/parents.ts";
import { entriesOf, type LookUp } from "../entries.ts";
import { createGroupFinder } from "../groups.ts";
import { createPicker } from "../picker.ts";
import { type Positions, positionList, stepPositions } from "../positions.ts";
import { type SourceContext, shifted, type ValueSource, type ValuesOf } from "../source.ts";
import { steppedIntegers } from "./sequence.ts";

function fromEarlierRows(context: SourceContext, values: ValuesOf<"reference">, lookUp: LookUp): ValueSource {
  const { workspace } = context;
  const random = context.stream("values");
  return {
    at(positions, outerValidity) {
      const { count } = positions;
      const rows = stepPositions(workspace, positions, -BigInt(values.firstRow), 1n);
      const parents = random.bits64(positions);
      const hasParent = workspace.scratch.allocate(count);
      workspace.kernels.pickEarlierRows(rows, count, BigInt(values.rowCount), parents, hasParent);
      const validity = values.tree!.hasNullRoot
        ? intersectValidity(workspace, outerValidity, hasParent, count)
        : outerValidity;
      return lookUp(parents, count, validity);
    },
  };
}

/** A foreign key is the parent's key, made again for a row that is picked. */
export function reference(context: SourceContext, values: ValuesOf<"reference">): ValueSource {
  const { workspace } = context;
  const { key, firstRow, rowCount, orphans } = values;
  const fromFirstRow = shifted(context, context.column(key), BigInt(firstRow));
  const lookUp = entriesOf(context, fromFirstRow, key.values, referableRows(values));
  if (values.tree) return fromEarlierRows(context, values, lookUp);
  if (values.groups) {
    const deal = createGroupFinder(context, values.groups, rowCount);
    return { at: (positions, validity) => lookUp(deal(positions).parents, positions.count, validity) };
  }
  const picker = createPicker(context, BigInt(rowCount), values.distribution);
  const orphaned = context.stream("orphans");
  const missing = context.stream("missing parents");
  const follow = values.changing && createParentFollower(context, values.changing);
  const pickRows = (positions: Positions): Address => {
    const rows = picker.indices64(positions);
    if (orphans) {
      const beyond = missing.uniform64(positions, BigInt(orphans.rowCount), BigInt(rowCount));
      workspace.kernels.substitute64(orphaned.flags(positions, orphans.ratio), beyond, positions.count, rows);
    }
    follow?.(positions, rows);
    return rows;
  };
  return {
    at: (positions, validity) => lookUp(pickRows(positions), positions.count, validity),
    numbered: () => ({
      count: BigInt(rowCount),
      at: (indices, { count }, validity) => lookUp(indices, count, validity),
    }),
  };
}

export function companion(context: SourceContext, { column }: ValuesOf<"companion">): ValueSource {
  return { at: context.column(column).at };
}

export function groupNumbers(
  context: SourceContext,
  { groups, step }: ValuesOf<"groupNumbers">,
): ValueSource {
  const deal = createGroupFinder(context, groups);
  return {
    at: (positions, validity) =>
      steppedIntegers(context, positionList(deal(positions).indices, positions.count), validity, {
        start: step,
        step,
      }),
  };
}
