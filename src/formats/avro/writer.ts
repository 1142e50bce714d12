import { createHash } from "node:crypto";
import type { Span } from "../../batch/arena.ts";
import { type RowRange, splitRows } from "../../batch/row-range.ts";
import { type RowSource, rowsWithin, widened } from "../../batch/row-source.ts";
import { spanOf } from "../../batch/vector.ts";
import { loadCompressors } from "../../codecs/compressor.ts";
import type { CreateWriter } from "../format.ts";
import { SYNC_BYTES } from "./container.ts";
import { encodeDatums } from "./write/datums.ts";
import { blockOf, type Container, headerOf } from "./write/framing.ts";
import { schemaTextOf } from "./write/schema-text.ts";

// All four count the values' bytes in memory, which is close to what they take in a file.
const DEFAULT_BLOCK_BYTES = 512 << 10;
const BATCH_BYTES = 512 << 10;
const CHUNK_BYTES = 2 << 20;
/** Less than usual, since it also sizes the blocks, which readers hold whole. */
const LEAST_COLUMN_BYTES = 1 << 10;
/** Keeps the list of a chunk's parts short where blocks are tiny. */
const MOST_BLOCKS_PER_CHUNK = 256;

/** The schema goes in too, so that a file which holds another file as a value does not hold its own marker. */
function syncMarkerOf(seed: bigint, schema: string): Uint8Array {
  return createHash("sha256").update(`${seed} ${schema}`).digest().subarray(0, SYNC_BYTES);
}

export const createWriter: CreateWriter = async (
  workspace,
  { name, seed, fields, sizes, options, connect },
) => {
  const budget = (bytes: number) => widened(bytes, fields.length, LEAST_COLUMN_BYTES);
  const { compression = "snappy", blockSize = budget(DEFAULT_BLOCK_BYTES), ...form } = options.avro ?? {};
  const schema = schemaTextOf(name, fields, form, connect);
  const container: Container = { schema, codec: compression, sync: syncMarkerOf(seed, schema) };
  const startCompressor = await loadCompressors(workspace, compression);
  const batchRows = rowsWithin(budget(BATCH_BYTES), sizes);
  const blockRows = rowsWithin(blockSize, sizes);
  const chunkBlocks = Math.min(Math.ceil(rowsWithin(CHUNK_BYTES, sizes) / blockRows), MOST_BLOCKS_PER_CHUNK);
  const uncompressed = workspace.createArena();
  let header: Uint8Array | undefined;

  function encodeBatch(rows: RowSource, { start, count }: RowRange): Span {
    return workspace.scratch.scoped(() => {
      const columns = fields.map((_, column) => rows.read(column, start, count));
      return spanOf(
        workspace,
        encodeDatums(workspace, fields, { rowCount: count, columns }, uncompressed, form),
      );
    });
  }

  return {
    extension: ".avro",
    planChunks: (rows) => splitRows(rows, blockRows * chunkBlocks),
    encode(rows, chunk) {
      const compress = startCompressor();
      const spans = [...splitRows(chunk, blockRows)].flatMap((block) =>
        uncompressed.scoped(() => {
          const parts = Array.from(splitRows(block, batchRows), (batch) => encodeBatch(rows, batch));
          return blockOf(workspace, container, compress, block.count, parts);
        }),
      );
      return { spans, summary: undefined };
    },
    startFile() {
      header ??= headerOf(workspace, container);
      return { header, add() {}, footer: () => new Uint8Array() };
    },
  };
};
