import { unpackFlags } from "../decode/flags";
import { largestUint32 } from "../decode/offsets";
import { decompressSnappy } from "../decode/snappy";
import { Memory } from "../memory";
import { gatherFixed } from "../vector/gather";
import { countEqualBytes } from "../vector/masks";
import { GATHERED_PAGE_BYTES, GatheredColumn, GatheredPage, Gathering, PLAIN, RLE } from "./gathering";
import { decodeHybrid, HYBRID_STATE_BYTES, startHybridDecoder } from "./hybrid";
import { DATA_PAGE_V2, DICTIONARY_PAGE, PageHeader } from "./page-header";

/** CompressionCodec in parquet.thrift. */
const SNAPPY = 1;
/** Before each byte array, and before runs that do not fill their page. */
const LENGTH_BYTES: usize = 4;

const RUNS = memory.data(HYBRID_STATE_BYTES, 8);

/** Where one column is decoded to, and how far that has come. */
@unmanaged
export class GatheredOutput {
  definitions!: usize;
  repetitions!: usize;
  /** For byte arrays. */
  offsets!: usize;
  values!: usize;
  capacity!: usize;
  /** Each has room for a uint32 for every entry of the fullest page. */
  indices!: usize;
  places!: usize;
  /** The rest starts as 0. */
  length!: usize;
  dictionary!: usize;
  dictionarySize!: u32;
}

function pageOf(header: PageHeader): GatheredPage {
  return changetype<GatheredPage>(changetype<usize>(header) + offsetof<PageHeader>());
}

function levelBytesOf(header: PageHeader): usize {
  return header.definitionBytes + header.repetitionBytes;
}

/**
 * Chains each column's pages, and gives the compressed ones their places from `bodies` on. Snappy is decompressed
 * there; any other codec is left to the caller. False if a page is damaged.
 */
export function openPages(gatheringAddress: usize, bodies: usize): bool {
  const gathering = changetype<Gathering>(gatheringAddress);
  let free = bodies;
  for (let number = 0; number < gathering.pageCount; number++) {
    const address = gathering.pages + usize(number) * GATHERED_PAGE_BYTES;
    const header = changetype<PageHeader>(address);
    const page = pageOf(header);
    const column = changetype<GatheredColumn>(page.column);
    if (column.firstPage === 0) column.firstPage = address;
    else pageOf(changetype<PageHeader>(column.lastPage)).next = address;
    column.lastPage = address;
    if (header.type !== DICTIONARY_PAGE) column.entryCount += header.entryCount;
    page.next = 0;
    const levelBytes = levelBytesOf(header);
    const length = header.length - levelBytes;
    const input = page.stored + levelBytes;
    page.body = header.isCompressed ? free : input;
    if (!header.isCompressed || length === 0) continue;
    free += length;
    if (gathering.codec !== SNAPPY) continue;
    if (decompressSnappy(input, header.storedLength - levelBytes, page.body, length) !== length) return false;
  }
  return true;
}

function decodeRuns(data: usize, length: usize, bitWidth: u32, count: usize, width: usize, out: usize): bool {
  startHybridDecoder(RUNS, data, length, bitWidth);
  return decodeHybrid(RUNS, count, width, out);
}

function decodeLevels(data: usize, length: usize, highest: i32, count: usize, out: usize): bool {
  return highest === 0 || decodeRuns(data, length, 32 - clz(highest), count, 1, out);
}

/** The end of what follows a length at `cursor`, or 0 if that lies past `end`. */
function endOfPrefixed(cursor: usize, end: usize): usize {
  const content = cursor + LENGTH_BYTES;
  return content > end || load<usize>(cursor) > end - content ? 0 : content + load<usize>(cursor);
}

/** For levels of version 1, and for booleans in RLE. Gives their end, or 0. */
function decodePrefixedLevels(cursor: usize, end: usize, highest: i32, count: usize, out: usize): usize {
  if (highest === 0) return cursor;
  const after = endOfPrefixed(cursor, end);
  const runs = cursor + LENGTH_BYTES;
  return after !== 0 && decodeLevels(runs, after - runs, highest, count, out) ? after : 0;
}

/** Gives the start of the page's values, or 0. */
function decodeAllLevels(
  header: PageHeader,
  column: GatheredColumn,
  definitions: usize,
  repetitions: usize,
): usize {
  const page = pageOf(header);
  const count = header.entryCount;
  if (header.type === DATA_PAGE_V2) {
    const second = page.stored + header.repetitionBytes;
    const areWhole =
      decodeLevels(page.stored, header.repetitionBytes, column.repetition, count, repetitions) &&
      decodeLevels(second, header.definitionBytes, column.definition, count, definitions);
    return areWhole ? page.body : 0;
  }
  const end = page.body + header.length;
  const second = decodePrefixedLevels(page.body, end, column.repetition, count, repetitions);
  return second === 0 ? 0 : decodePrefixedLevels(second, end, column.definition, count, definitions);
}

/** Stores the address of each PLAIN byte array. False if they do not end by `end`. */
function locateByteArrays(data: usize, end: usize, count: usize, places: usize): bool {
  for (let slot: usize = 0, cursor = data; slot < count; slot++) {
    store<usize>(places + (slot << 2), cursor);
    cursor = inline.always(endOfPrefixed(cursor, end));
    if (cursor === 0) return false;
  }
  return true;
}

function appendByteArrays(output: GatheredOutput, places: usize, count: usize, first: usize): bool {
  const offsets = output.offsets + (first << 2);
  const values = output.values;
  const capacity = output.capacity;
  let total = output.length;
  for (let slot: usize = 0; slot < count; slot++) {
    const place = load<usize>(places + (slot << 2));
    const length = load<usize>(place);
    if (length > capacity - total) return false;
    Memory.copyAmply(values + total, place + LENGTH_BYTES, length);
    total += length;
    store<u32>(offsets + (slot << 2), total, 4);
  }
  output.length = total;
  return true;
}

function appendCoded(
  output: GatheredOutput,
  column: GatheredColumn,
  data: usize,
  end: usize,
  count: usize,
): bool {
  const indices = output.indices;
  const bitWidth = u32(load<u8>(data));
  if (data >= end || bitWidth > 32 || !decodeRuns(data + 1, end - data - 1, bitWidth, count, 4, indices))
    return false;
  if (largestUint32(indices, count) >= f64(output.dictionarySize)) return false;
  const width = column.width;
  if (width > 0) {
    gatherFixed(output.dictionary, width, indices, count, output.values + column.valueCount * width);
    return true;
  }
  gatherFixed(output.places, 4, indices, count, indices);
  return appendByteArrays(output, indices, count, column.valueCount);
}

function appendPlain(
  output: GatheredOutput,
  column: GatheredColumn,
  data: usize,
  end: usize,
  count: usize,
): bool {
  const width = column.width;
  if (width === 0) {
    const places = output.indices;
    return (
      locateByteArrays(data, end, count, places) && appendByteArrays(output, places, count, column.valueCount)
    );
  }
  const out = output.values + column.valueCount * width;
  if ((column.isBoolean ? (count + 7) >> 3 : count * width) > end - data) return false;
  if (column.isBoolean) unpackFlags(data, count, false, out);
  else memory.copy(out, data, count * width);
  return true;
}

function openDictionary(output: GatheredOutput, column: GatheredColumn, header: PageHeader): bool {
  const body = pageOf(header).body;
  const size = usize(header.entryCount);
  output.dictionary = body;
  output.dictionarySize = size;
  if (column.width === 0) return locateByteArrays(body, body + header.length, size, output.places);
  return !column.isBoolean && size * column.width <= usize(header.length);
}

function appendValues(
  output: GatheredOutput,
  column: GatheredColumn,
  header: PageHeader,
  data: usize,
  count: i32,
): bool {
  const end = pageOf(header).body + header.length - levelBytesOf(header);
  if (header.encoding === PLAIN) return appendPlain(output, column, data, end, count);
  if (header.encoding !== RLE) return appendCoded(output, column, data, end, count);
  const flags = output.values + column.valueCount;
  if (decodePrefixedLevels(data, end, 1, count, flags) === 0) return false;
  return countEqualBytes(flags, count, 0) + countEqualBytes(flags, count, 1) === count;
}

/** Decodes all pages of a `GatheredColumn` into a `GatheredOutput`, with dictionaries resolved. False if one is refused. */
export function decodeGathered(columnAddress: usize, outputAddress: usize): bool {
  const column = changetype<GatheredColumn>(columnAddress);
  const output = changetype<GatheredOutput>(outputAddress);
  if (column.width === 0) store<u32>(output.offsets, 0);
  let entriesDone = 0;
  let rowsLeft = 0;
  let startsChunk = false;
  for (let next = column.firstPage; next !== 0; next = pageOf(changetype<PageHeader>(next)).next) {
    const header = changetype<PageHeader>(next);
    if (pageOf(header).chunkRows > 0) {
      if (rowsLeft !== 0) return false;
      rowsLeft = pageOf(header).chunkRows;
      startsChunk = true;
      output.dictionarySize = 0;
    }
    if (header.type === DICTIONARY_PAGE) {
      if (!openDictionary(output, column, header)) return false;
      continue;
    }
    const count = header.entryCount;
    const definitions = output.definitions + entriesDone;
    const repetitions = output.repetitions + entriesDone;
    const data = decodeAllLevels(header, column, definitions, repetitions);
    if (data === 0 || (startsChunk && column.repetition > 0 && load<u8>(repetitions) !== 0)) return false;
    const present =
      column.definition > 0 ? countEqualBytes(definitions, count, u8(column.definition)) : count;
    if (present > 0 && !appendValues(output, column, header, data, present)) return false;
    column.valueCount += present;
    entriesDone += count;
    rowsLeft -= column.repetition > 0 ? countEqualBytes(repetitions, count, 0) : count;
    startsChunk = false;
  }
  return rowsLeft === 0;
}
