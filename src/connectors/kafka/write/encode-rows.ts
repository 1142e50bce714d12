import { totalLength } from "../../../batch/arena.ts";
import type { RowRange } from "../../../batch/row-range.ts";
import { createLineSpoiler } from "../../../formats/dirty-lines.ts";
import type { Handler } from "../../../threads/handlers.ts";
import { Parcels } from "../../../threads/parcels.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import { openRows, type TablePlan } from "../../../write/row-plan.ts";
import { loadBatchCompressor } from "../compression.ts";
import { asEvents, type MessageSettings, messageCells, messagesOf } from "../messages.ts";
import type { KafkaCodec, OutgoingBatch } from "../record-batch.ts";
import { type Batching, encodeBatches } from "./encode.ts";

export interface EncodeSetup extends MessageSettings, Batching {
  table: TablePlan;
  codec: KafkaCodec;
}

export interface EncodedRows {
  /** The batches' records, back to back. */
  parcel: Uint8Array;
  batches: { partition: number; recordCount: number; byteLength: number }[];
}

export function unpackBatches({ parcel, batches }: EncodedRows, codec: KafkaCodec): OutgoingBatch[] {
  let offset = parcel.byteOffset;
  return batches.map(({ partition, recordCount, byteLength }) => {
    const records = Buffer.from(parcel.buffer, offset, byteLength);
    offset += byteLength;
    return { partition, recordCount, codec, records };
  });
}

export async function openHandler(
  context: ThreadContext,
  setup: EncodeSetup,
): Promise<Handler<RowRange, EncodedRows>> {
  const { workspace } = context;
  const rows = await openRows(context, setup.table);
  const { keyedOperations } = setup.table;
  const events = keyedOperations && (await openRows(context, keyedOperations));
  const compress = await loadBatchCompressor(workspace, setup.codec);
  const spoil = createLineSpoiler(workspace, setup.fields, setup.table.dirt, (fields, batch) =>
    messageCells(workspace, setup, fields, batch),
  );
  const parcels = new Parcels();
  return async ({ start, count }) => {
    const encoded = workspace.scratch.scoped(() => {
      const columns = setup.fields.map((_, column) => rows.read(column, start, count));
      const batch = { rowCount: count, columns };
      let messages = messagesOf(workspace, setup, batch);
      if (events) {
        const keyed = keyedOperations.fields.map((_, column) => events.read(column, start, count));
        messages = asEvents(workspace, setup, messages, keyedOperations.fields[0]!, keyed);
      }
      if (spoil) messages.values = spoil(messages.values, batch, start, workspace.scratch);
      return encodeBatches(workspace, messages, start, setup, compress);
    });
    const allSpans = encoded.flatMap(({ spans }) => spans);
    const views = allSpans.map((span) => workspace.viewOf(span));
    const parcel = parcels.pack(views, totalLength(allSpans));
    workspace.output.reset();
    return {
      parcel,
      batches: encoded.map(({ spans, ...batch }) => ({ ...batch, byteLength: totalLength(spans) })),
    };
  };
}
