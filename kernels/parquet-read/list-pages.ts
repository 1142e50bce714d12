import { Memory } from "../memory";
import {
  GATHERED_PAGE_BYTES,
  GatheredColumn,
  GatheredPage,
  Gathering,
  PLAIN,
  PLAIN_DICTIONARY,
  RLE,
  RLE_DICTIONARY,
} from "./gathering";
import { DATA_PAGE, DATA_PAGE_V2, DICTIONARY_PAGE, PageHeader, readPageHeader } from "./page-header";
import { indexThriftStruct, LIST, STRUCT } from "./thrift";
import { ThriftIndex } from "./thrift-fields";

// The numbers of fields are those of parquet.thrift.

/** "PAR1", read as a number. */
const MAGIC: u32 = 0x31524150;
const MAGIC_BYTES: usize = 4;
const TRAILER_BYTES: usize = 8;
const UNCOMPRESSED = 0;
/** An entry's two levels and its offset. */
const ENTRY_OVERHEAD: usize = 6;

/** The gathering as it would be with the file that is being listed. */
const DRAFT = memory.data(offsetof<Gathering>(), 8);

function equals(first: usize, firstLength: usize, second: usize, secondLength: usize): bool {
  return Memory.compare(first, firstLength, second, secondLength) === 0;
}

function isSound(header: PageHeader, codec: i32): bool {
  const levelBytes = header.definitionBytes + header.repetitionBytes;
  const counts = header.length | header.storedLength | header.entryCount | header.encoding;
  if ((counts | header.definitionBytes | header.repetitionBytes | levelBytes) < 0) return false;
  if (codec === UNCOMPRESSED) header.isCompressed = 0;
  if (!header.isCompressed && header.storedLength !== header.length) return false;
  return levelBytes <= min(header.length, header.storedLength);
}

/** Whether `decodeGathered` knows this data page's encodings. */
function hasUsualEncodings(header: PageHeader, column: GatheredColumn): bool {
  if (header.type === DATA_PAGE) {
    if (column.repetition > 0 && header.repetitionEncoding !== RLE) return false;
    if (column.definition > 0 && header.definitionEncoding !== RLE) return false;
  }
  const encoding = header.encoding;
  if (column.isBoolean) return encoding === PLAIN || encoding === RLE;
  return encoding === PLAIN || encoding === PLAIN_DICTIONARY || encoding === RLE_DICTIONARY;
}

/** `index` is free room for that of a header. */
function listChunk(
  draft: Gathering,
  column: GatheredColumn,
  start: usize,
  end: usize,
  entryCount: i32,
  rowCount: i32,
  index: usize,
): bool {
  const capacity = draft.indexCapacity - u32((index - draft.index) >> 2);
  for (let cursor = start, left = entryCount; left > 0; ) {
    if (draft.pageCount === draft.mostPages) return false;
    const address = draft.pages + usize(draft.pageCount++) * GATHERED_PAGE_BYTES;
    if (u32(readPageHeader(cursor, end - cursor, index, capacity, address)) > capacity) return false;
    const header = changetype<PageHeader>(address);
    const page = changetype<GatheredPage>(address + offsetof<PageHeader>());
    page.column = changetype<usize>(column);
    page.chunkRows = cursor === start ? rowCount : 0;
    page.stored = cursor + header.headerLength;
    if (!isSound(header, draft.codec) || usize(header.storedLength) > end - page.stored) return false;
    if (header.type === DATA_PAGE || header.type === DATA_PAGE_V2) {
      if (header.entryCount === 0 || header.entryCount > left || !hasUsualEncodings(header, column))
        return false;
      left -= header.entryCount;
    } else if (header.type !== DICTIONARY_PAGE || cursor !== start) return false;
    draft.byteCount += f64(header.length) + f64(header.entryCount) * f64(column.width + ENTRY_OVERHEAD);
    draft.mostEntries = max(draft.mostEntries, header.entryCount);
    draft.hasChecksums |= header.hasChecksum;
    cursor = page.stored + header.storedLength;
  }
  return draft.byteCount <= draft.mostBytes;
}

/** Some writers state 0 for a page that they did not write. */
function startOfPages(index: usize, metadata: usize): i32 {
  const data = ThriftIndex.countOf(index, metadata, 9);
  const dictionary = ThriftIndex.countOf(index, metadata, 11);
  return dictionary > 0 && (data === 0 || dictionary < data) ? dictionary : data;
}

function endOfRange(index: usize, struct: usize, offsetField: u32, lengthField: u32): i64 {
  const offset = ThriftIndex.countOf(index, struct, offsetField);
  return offset > 0 ? i64(offset) + ThriftIndex.countOf(index, struct, lengthField) : 0;
}

/** The end of a ColumnChunk's pages, page index and Bloom filter. */
function endOfChunk(index: usize, chunk: usize): i64 {
  const metadata = ThriftIndex.findAs(index, chunk, 3, STRUCT);
  if (metadata === 0) return 0;
  const pages = i64(startOfPages(index, metadata)) + ThriftIndex.countOf(index, metadata, 7);
  const pageIndex = max(endOfRange(index, chunk, 4, 5), endOfRange(index, chunk, 6, 7));
  return max(max(pages, pageIndex), endOfRange(index, metadata, 14, 15));
}

function listColumn(
  draft: Gathering,
  column: GatheredColumn,
  file: usize,
  dataLength: usize,
  chunk: usize,
  rowCount: i32,
): bool {
  const index = draft.index;
  const metadata = ThriftIndex.findAs(index, chunk, 3, STRUCT);
  // Its pages may lie in another file, or be encrypted.
  if (metadata === 0 || ThriftIndex.find(index, chunk, 1) || ThriftIndex.find(index, chunk, 8)) return false;
  if (ThriftIndex.countOf(index, metadata, 4) !== draft.codec) return false;
  const entryCount = ThriftIndex.countOf(index, metadata, 5);
  if (column.repetition === 0 ? entryCount !== rowCount : entryCount < rowCount) return false;
  const offset = startOfPages(index, metadata);
  const length = ThriftIndex.countOf(index, metadata, 7);
  if ((offset | length | ThriftIndex.countOf(index, metadata, 6)) < 0) return false;
  if (usize(offset) + usize(length) > dataLength) return false;
  const start = file + offset;
  return listChunk(
    draft,
    column,
    start,
    start + length,
    entryCount,
    rowCount,
    ThriftIndex.after(index, index),
  );
}

/** Gives the end of all that the group lists, or -1 if it is refused. */
function listGroup(draft: Gathering, file: usize, dataLength: usize, group: usize): i64 {
  const index = draft.index;
  if (ThriftIndex.typeAt(group) !== STRUCT) return -1;
  const rowCount = ThriftIndex.countOf(index, group, 3);
  const chunks = ThriftIndex.findAs(index, group, 1, LIST);
  if (rowCount <= 0 || rowCount > draft.mostRows - draft.rowCount || chunks === 0) return -1;
  const end = ThriftIndex.after(index, chunks);
  let listed = 0;
  let position = 0;
  let dataEnd: i64 = 0;
  for (let chunk = ThriftIndex.firstIn(chunks); chunk < end; chunk = ThriftIndex.after(index, chunk)) {
    if (ThriftIndex.typeAt(chunk) !== STRUCT) return -1;
    const column = changetype<GatheredColumn>(draft.columns + usize(listed) * offsetof<GatheredColumn>());
    if (listed < draft.columnCount && column.index === position) {
      if (!listColumn(draft, column, file, dataLength, chunk, rowCount)) return -1;
      listed++;
    }
    dataEnd = max(dataEnd, endOfChunk(index, chunk));
    position++;
  }
  draft.rowCount += rowCount;
  return position === draft.chunkCount && listed === draft.columnCount ? dataEnd : -1;
}

/** Indexes a footer, and gives the entry of its row groups; or 0, if it differs from the gathering's in other fields. */
function findGroups(gathering: Gathering, footer: usize, length: usize): usize {
  const index = gathering.index;
  const capacity = gathering.indexCapacity;
  if (u32(indexThriftStruct(footer, length, index, capacity)) > capacity) return 0;
  const schema = ThriftIndex.findAs(index, index, 2, LIST);
  const rowCount = ThriftIndex.find(index, index, 3);
  const groups = ThriftIndex.findAs(index, index, 4, LIST);
  if (schema === 0 || rowCount !== ThriftIndex.after(index, schema)) return 0;
  if (groups === 0 || groups !== ThriftIndex.after(index, rowCount)) return 0;
  const end = ThriftIndex.byteEndOf(groups);
  const isAlike =
    equals(footer, ThriftIndex.byteEndOf(schema), gathering.start, gathering.startLength) &&
    equals(footer + end, length - end, gathering.end, gathering.endLength);
  return isAlike ? groups : 0;
}

/** Adds the pages of a whole file to a `Gathering`, and gives its rows. Gives -1, and adds nothing, if it is refused. */
export function listPages(gathering: usize, file: usize, length: usize): i32 {
  if (length < MAGIC_BYTES + TRAILER_BYTES) return -1;
  if (load<u32>(file) !== MAGIC || load<u32>(file + length - MAGIC_BYTES) !== MAGIC) return -1;
  const footerLength = load<usize>(file + length - TRAILER_BYTES);
  if (footerLength > length - MAGIC_BYTES - TRAILER_BYTES) return -1;
  const dataLength = length - TRAILER_BYTES - footerLength;
  memory.copy(DRAFT, gathering, offsetof<Gathering>());
  const draft = changetype<Gathering>(DRAFT);
  const groups = findGroups(draft, file + dataLength, footerLength);
  if (groups === 0) return -1;
  const index = draft.index;
  const end = ThriftIndex.after(index, groups);
  let dataEnd: i64 = MAGIC_BYTES;
  for (let group = ThriftIndex.firstIn(groups); group < end; group = ThriftIndex.after(index, group)) {
    const groupEnd = listGroup(draft, file, dataLength, group);
    if (groupEnd < 0) return -1;
    dataEnd = max(dataEnd, groupEnd);
  }
  const rowCount = draft.rowCount - changetype<Gathering>(gathering).rowCount;
  if (rowCount !== ThriftIndex.countOf(index, index, 3)) return -1;
  // A wider gap before the footer is worth a note, or shows files that were joined end to end.
  if (dataEnd + footerLength < i64(dataLength)) return -1;
  memory.copy(gathering, DRAFT, offsetof<Gathering>());
  return rowCount;
}
