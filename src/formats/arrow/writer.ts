import type { CompressionType_ } from "@uwdata/flechette";
import { splitRows } from "../../batch/row-range.ts";
import { type ColumnSize, rowsWithin } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { loadCompressors } from "../../codecs/compressor.ts";
import { isNested } from "../../schema/types.ts";
import type { FormatWriter, WriteSettings } from "../format.ts";
import { CODECS } from "./conventions.ts";
import { BodyWriter } from "./write/body.ts";
import { type BatchSummary, frameMaker, recordBatchMessage } from "./write/messages.ts";
import { arrowFieldOf } from "./write/schema.ts";

const DEFAULT_BATCH_ROWS = 1 << 15;
const DEFAULT_BATCH_BYTES = 1 << 23;
/** A record batch is held in memory whole, so this caps any. */
const MOST_BATCH_BYTES = 1 << 26;

function batchRowsOf(sizes: ColumnSize[], wanted?: number): number {
  const bytes = wanted === undefined ? DEFAULT_BATCH_BYTES : MOST_BATCH_BYTES;
  return Math.min(wanted ?? DEFAULT_BATCH_ROWS, rowsWithin(bytes, sizes));
}

export async function createWriter(
  workspace: Workspace,
  { fields, sizes, options }: WriteSettings,
): Promise<FormatWriter<BatchSummary>> {
  const { layout = "file", compression = "none", batchSize } = options.arrow ?? {};
  const codec = CODECS.find(({ option }) => option === compression);
  const codecId = codec && (CODECS.indexOf(codec) as CompressionType_);
  const compress = codec && (await loadCompressors(workspace, codec.name))();
  const { scratch, output } = workspace;
  const schema = { fields: fields.map(arrowFieldOf) };
  return {
    extension: layout === "file" ? ".arrow" : ".arrows",
    planChunks: (rows) => splitRows(rows, batchRowsOf(sizes, batchSize)),
    encode(rows, { start, count }) {
      const body = new BodyWriter(workspace, compress);
      for (const [column, field] of fields.entries()) {
        const read = () => rows.read(column, start, count);
        // A leaf's uncompressed buffers go to the file as they are, so they are made where they need no copying.
        const isVerbatim = !compress && !isNested(field.type);
        scratch.scoped(() => body.add(field, isVerbatim ? scratch.divertTo(output, read) : read()));
      }
      const message = workspace.copyIn(recordBatchMessage(body, codecId), output);
      return { spans: [message, ...body.spans], summary: { metadataLength: message.length } };
    },
    startFile: frameMaker(schema, layout),
  };
}
