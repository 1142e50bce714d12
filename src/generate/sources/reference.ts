import type { Address } from "../../batch/arena.ts";
import { entriesOf } from "../entries.ts";
import { createPicker } from "../picker.ts";
import type { Positions } from "../positions.ts";
import { type SourceContext, shifted, type ValueSource, type ValuesOf } from "../source.ts";

/** A foreign key is the parent's key, made again for a row that is picked. */
export function reference(context: SourceContext, values: ValuesOf<"reference">): ValueSource {
  const { workspace } = context;
  const { key, firstRow, rowCount, orphans } = values;
  const fromFirstRow = shifted(context, context.column(key), BigInt(firstRow));
  const lookUp = entriesOf(context, fromFirstRow, key.values, rowCount + (orphans?.rowCount ?? 0));
  const picker = createPicker(context, BigInt(rowCount), values.distribution);
  const orphaned = context.stream("orphans");
  const missing = context.stream("missing parents");
  const pickRows = (positions: Positions): Address => {
    const rows = picker.indices64(positions);
    if (!orphans) return rows;
    const beyond = missing.uniform64(positions, BigInt(orphans.rowCount), BigInt(rowCount));
    workspace.kernels.substitute64(orphaned.flags(positions, orphans.ratio), beyond, positions.count, rows);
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
