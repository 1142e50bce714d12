import type { RowRange } from "../../../batch/row-range.ts";
import type { Handler } from "../../../threads/handlers.ts";
import { Parcels } from "../../../threads/parcels.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import { openRows, type RowPlan } from "../../../write/row-plan.ts";
import type { TableColumn } from "../catalog.ts";
import { columnEncoderOf, wireColumns } from "./encode-column.ts";

const COLUMN_COUNT_BYTES = 2;

/** Gives a parcel of rows in COPY's binary format. `columns` has one for each field of `rows`. */
export async function openHandler(
  context: ThreadContext,
  { rows, columns }: { rows: RowPlan; columns: TableColumn[] },
): Promise<Handler<RowRange, Uint8Array>> {
  const { workspace } = context;
  const { scratch, kernels } = workspace;
  const source = await openRows(context, rows);
  const encoders = rows.fields.map(({ type }, index) => columnEncoderOf(type, columns[index]!)!);
  const parcels = new Parcels();
  return async ({ start, count }) =>
    scratch.scoped(() => {
      const vectors = encoders.map((encode, index) => encode(workspace, source.read(index, start, count)));
      const { address, capacity } = wireColumns(workspace, vectors);
      const span = scratch.fill(capacity + count * COLUMN_COUNT_BYTES, (out) =>
        kernels.joinPostgresRows(address, vectors.length, count, out),
      );
      return parcels.pack([workspace.viewOf(span)], span.length);
    });
}
