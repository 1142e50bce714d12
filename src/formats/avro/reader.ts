import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { type Arena, SLACK_BYTES, type Span } from "../../batch/arena.ts";
import type { Batch } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Decompressor, loadDecompressor } from "../../codecs/decompressor.ts";
import type { Field } from "../../schema/types.ts";
import { type InputFile, readRange } from "../../storage/input-file.ts";
import { damaged, orUndefined } from "../damaged.ts";
import { HybridCalendar, NO_HYBRID_CALENDAR } from "../hybrid-calendar.ts";
import { InputWindow, sourceOfFile } from "../input-window.ts";
import type { FileDetails, OpenReader } from "../reader.ts";
import { SchemaMemo } from "../schema-memo.ts";
import { CHECKSUM_BYTES, CODEC_KEY, CODEC_NAMES, SCHEMA_KEY } from "./container.ts";
import { BATCH_INPUT_BYTES, DatumDecoder, type Run } from "./read/decoder.ts";
import { type Block, ContainerReader, type Header } from "./read/framing.ts";
import { rebaseVectors } from "./read/rebase.ts";
import { storedFieldsOf } from "./read/schema.ts";
import { unrollRecursion } from "./read/unroll.ts";

const SPLIT_BYTES = 16 << 20;
/** Some writers end a block after every row. */
const MOST_BLOCKS_AT_ONCE = 4096;
/** A block that holds more is decoded through a window, however few bytes it takes in the file. With its slack, it fills an arena's block. */
const MOST_UNPACKED_BYTES = (16 << 20) - SLACK_BYTES;

async function readHeader(workspace: Workspace, file: InputFile): Promise<Header> {
  const window = new InputWindow(workspace, sourceOfFile(file, 0));
  try {
    return await new ContainerReader(window, file.size).header();
  } finally {
    await window.close();
  }
}

function unpackSnappy(workspace: Workspace, decompressor: Decompressor, body: Span, arena: Arena): Span {
  const compressed = { address: body.address, length: Math.max(body.length - CHECKSUM_BYTES, 0) };
  const datums = decompressor.decompress(compressed, MOST_UNPACKED_BYTES, arena);
  if (crc32(workspace.viewOf(datums)) === workspace.view.getUint32(body.address + compressed.length))
    return datums;
  throw damaged("a block does not match its checksum");
}

function propertiesOf({ metadata, codec }: Header): Record<string, string> {
  const others = [...metadata]
    .filter(([key]) => key !== SCHEMA_KEY && key !== CODEC_KEY)
    .map(([key, value]) => [key, value.toString(isUtf8(value) ? "utf8" : "hex")]);
  return { ...Object.fromEntries(others), codec: CODEC_NAMES[codec] };
}

export const openReader: OpenReader = async (workspace, file, options, memo = new SchemaMemo()) => {
  const header = await readHeader(workspace, file);
  const { codec, sync, syncOffset } = header;
  const stated = memo.recall(`avro ${header.schema}`, () => {
    const stored = storedFieldsOf(header.schema);
    return { stored, fields: stored.map(({ field }) => field) };
  });
  const stored = unrollRecursion(stated.stored, options.fields);
  const fields = stored === stated.stored ? stated.fields : stored.map(({ field }) => field);
  const calendar = options.keepsCalendar
    ? NO_HYBRID_CALENDAR
    : new HybridCalendar((key) => header.metadata.get(key)?.toString());
  const decompressor = codec === "none" ? undefined : await loadDecompressor(workspace, codec);
  const starts = Array.from(
    { length: Math.ceil((file.size - syncOffset) / SPLIT_BYTES) },
    (_, split) => syncOffset + split * SPLIT_BYTES,
  );

  async function* blocksBetween(start: number, end: number): AsyncGenerator<Block> {
    file.expect?.([{ offset: start, byteLength: end - start }]);
    for (let next: number | undefined = start; next !== undefined; ) {
      const window: InputWindow = new InputWindow(workspace, sourceOfFile(file, next), next);
      next = undefined;
      try {
        for await (const block of new ContainerReader(window, file.size).blocks(sync, end)) {
          if (!block.body) next = await markerAfter(block);
          yield block;
        }
      } finally {
        await window.close();
      }
    }
  }

  async function markerAfter({ offset, byteLength }: Block): Promise<number> {
    const marker = await readRange(file, offset + byteLength, sync.length);
    if (!marker.equals(sync)) throw damaged(`the block at byte ${offset} does not end with the sync marker`);
    return offset + byteLength;
  }

  /** `undefined` for a block that is too large or damaged. Decoding it through a window tells which. */
  function unpack(body: Span, arena: Arena): Span | undefined {
    if (!decompressor) return workspace.copy(body, arena);
    return orUndefined(() =>
      codec === "snappy"
        ? unpackSnappy(workspace, decompressor, body, arena)
        : decompressor.decompress(body, MOST_UNPACKED_BYTES, arena),
    );
  }

  async function* read(split: number, projection: Field[]): AsyncGenerator<Batch> {
    const arena = workspace.createArena();
    try {
      const decoder = new DatumDecoder(workspace, stored, projection, arena);
      const mark = arena.mark();
      let runs: Run[] = [];
      let byteLength = 0;
      for await (const block of blocksBetween(starts[split]!, starts[split + 1] ?? file.size)) {
        const { rowCount, body } = block;
        const datums = body && unpack(body, arena);
        if (datums) {
          const { address, length } = datums;
          runs.push({ address, length, rowCount });
          byteLength += length;
          if (byteLength < BATCH_INPUT_BYTES / 4 && runs.length < MOST_BLOCKS_AT_ONCE) continue;
        }
        yield* decoder.decode(runs);
        arena.release(mark);
        if (!datums) {
          const { readLargeBlock } = await import("./read/large-block.ts");
          yield* readLargeBlock(workspace, decoder, codec, { file, ...block }, rowCount);
        }
        runs = [];
        byteLength = 0;
        await decompressor?.releaseMemory();
      }
      yield* decoder.decode(runs);
    } finally {
      arena.reset();
    }
  }

  async function* readRebased(split: number, projection: Field[]): AsyncGenerator<Batch> {
    for await (const batch of read(split, projection)) {
      rebaseVectors(workspace, calendar, projection, batch.columns);
      yield batch;
    }
  }

  async function details(): Promise<FileDetails> {
    const parts: FileDetails["parts"] = [];
    for await (const { rowCount, byteLength } of blocksBetween(syncOffset, file.size)) {
      parts.push({ rowCount, byteLength });
    }
    return { properties: propertiesOf(header), partName: "block", parts };
  }

  return {
    fields,
    splits: starts.map((start) => ({ byteLength: Math.min(SPLIT_BYTES, file.size - start) })),
    read: calendar.applies ? readRebased : read,
    details,
    notes: calendar.notes,
  };
};
