import { crc32 } from "node:zlib";
import type { PageHeader } from "#kernels/parquet-read";
import { type FlatVector, spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { readRange } from "../../../storage/input-file.ts";
import {
  decompressedParts,
  type Parts,
  type StoredBytes,
  type StreamCodec,
  sourceOfParts,
  storedParts,
} from "../../compressed-parts.ts";
import { damaged } from "../../damaged.ts";
import { InputWindow } from "../../input-window.ts";
import { PAGE_TYPES } from "../enums.ts";
import type { GroupContext } from "./chunk-input.ts";
import { plainBytesOf } from "./page-header.ts";
import type { RawPage, ValueStream } from "./raw-page.ts";
import type { Column } from "./schema.ts";

const READ_AHEAD_BYTES = 1 << 18;
const PREFIX_BYTES = 4;

function wrongLength(): Error {
  return damaged("a page has another length than it states");
}

/** The PLAIN values of a page that is too large to be held whole. */
function streamOf(
  workspace: Workspace,
  { width }: Column,
  window: InputWindow,
  pageLength: number,
): ValueStream {
  const holds = (count: number) =>
    width !== undefined || workspace.kernels.holdsByteArrays(window.address, window.length, count);
  return {
    pageLength,
    async load(count, areLast) {
      const least = count * (width ?? PREFIX_BYTES);
      if (window.length < least) await window.extendTo(least + READ_AHEAD_BYTES);
      // A codec's checksum comes at the end.
      while (!window.isLast && (areLast || !holds(count))) {
        await window.extendTo(window.length * 2 + READ_AHEAD_BYTES);
      }
    },
    take(count, decoderOf) {
      const values = decoderOf(window)(count) as FlatVector;
      const prefixes = width === undefined ? count * PREFIX_BYTES : 0;
      window.skip(prefixes + spanOf(workspace, values).length);
      return values;
    },
    close: () => window.close(),
  };
}

async function verify(stored: StoredBytes, stated: number): Promise<void> {
  let checksum = 0;
  for await (const part of storedParts(stored)) checksum = crc32(part, checksum);
  if ((checksum | 0) !== stated) throw damaged("a page does not match its checksum");
}

/** The page's content, which must have the length that is stated. Version 2 never compresses its levels. */
async function* contentOf(
  workspace: Workspace,
  { file, offset, byteLength }: StoredBytes,
  codec: StreamCodec | "none",
  plainBytes: number,
  length: number,
): Parts {
  if (plainBytes > Math.min(byteLength, length)) throw wrongLength();
  yield await readRange(file, offset, plainBytes);
  const rest = { file, offset: offset + plainBytes, byteLength: byteLength - plainBytes };
  let left = length - plainBytes;
  for await (const part of decompressedParts(workspace, rest, codec, left)) {
    left -= part.length;
    if (left < 0) break;
    yield part;
  }
  if (left !== 0) throw wrongLength();
}

/** Version 1 has each kind of level after its length. */
async function lengthOfLevels(window: InputWindow, column: Column, pageLength: number): Promise<number> {
  let length = 0;
  for (const highest of [column.slotRepetition, column.definition]) {
    if (highest === 0) continue;
    await window.extendTo(length + PREFIX_BYTES);
    if (window.length < length + PREFIX_BYTES) throw wrongLength();
    length += PREFIX_BYTES + window.bytes.readUint32LE(length);
    if (length > pageLength) throw wrongLength();
  }
  return length;
}

/** Loads a data page's levels, and leaves its values to be streamed. */
export async function openLargePage(
  { workspace, pool, streams }: GroupContext,
  column: Column,
  header: PageHeader,
  stored: StoredBytes,
  codec: StreamCodec | "none",
): Promise<RawPage> {
  if (header.hasChecksum) await verify(stored, header.checksum);
  const { length } = header;
  const isVersion2 = header.type === PAGE_TYPES.dataV2;
  const plainBytes = plainBytesOf(header);
  const ownCodec = header.isCompressed ? codec : "none";
  const source = sourceOfParts(contentOf(workspace, stored, ownCodec, plainBytes, length));
  const window = new InputWindow(workspace, source);
  const stream = streamOf(workspace, column, window, length);
  streams.add(stream);
  const levelBytes = isVersion2 ? plainBytes : await lengthOfLevels(window, column, length);
  await window.extendTo(levelBytes);
  const buffer = pool.take(levelBytes);
  workspace.bytes.copyWithin(buffer.address, window.address, window.address + levelBytes);
  window.skip(levelBytes);
  return { header, body: buffer, buffer, stream };
}
