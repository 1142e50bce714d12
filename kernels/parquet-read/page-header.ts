import { BYTE, ENTRY_WORDS, FALSE, INT64, indexThriftStruct, LIST, STRUCT, TYPE_BITS } from "./thrift";

// PageType, and the fields of PageHeader that hold each type's own header, in parquet.thrift.
const DATA_PAGE = 0;
const DICTIONARY_PAGE = 2;
const DATA_PAGE_V2 = 3;
const DATA_FIELD = 5;
const DICTIONARY_FIELD = 7;
const DATA_V2_FIELD = 8;

const ENTRY_BYTES: usize = ENTRY_WORDS << 2;
/** The root's entry, which is no field of any struct. */
const MISSING: usize = 0;

/** What the headers of all types of page say. A number that the type lacks is 0; one that is damaged is negative. */
@unmanaged
export class PageHeader {
  headerLength!: i32;
  type!: i32;
  length!: i32;
  storedLength!: i32;
  checksum!: i32;
  /** Values and nulls. */
  entryCount!: i32;
  encoding!: i32;
  /** Version 1 states how its levels are encoded, and version 2 how long they are. */
  definitionEncoding!: i32;
  repetitionEncoding!: i32;
  definitionBytes!: i32;
  repetitionBytes!: i32;
  /** These two are 1 or 0. */
  hasChecksum!: i32;
  isCompressed!: i32;
}

function typeAt(entry: usize): u32 {
  return load<u32>(entry) & ((1 << TYPE_BITS) - 1);
}

function endOf(index: usize, entry: usize): usize {
  return typeAt(entry) >= LIST ? index + (load<usize>(entry, 4) << 2) : entry + ENTRY_BYTES;
}

/** The address of a field's entry. */
function find(index: usize, struct: usize, id: u32): usize {
  for (
    let entry = struct + ENTRY_BYTES, end = endOf(index, struct);
    entry < end;
    entry = endOf(index, entry)
  ) {
    if (load<u32>(entry) >> TYPE_BITS === id) return entry;
  }
  return MISSING;
}

function countOf(index: usize, struct: usize, id: u32): i32 {
  const entry = find(index, struct, id);
  if (entry === MISSING || typeAt(entry) < BYTE || typeAt(entry) > INT64) return -1;
  return load<u64>(entry, 4) <= u64(i32.MAX_VALUE) ? load<i32>(entry, 4) : -1;
}

function readDetails(index: usize, header: PageHeader): void {
  const type = header.type;
  if (type !== DATA_PAGE && type !== DICTIONARY_PAGE && type !== DATA_PAGE_V2) return;
  const field = type === DATA_PAGE ? DATA_FIELD : type === DICTIONARY_PAGE ? DICTIONARY_FIELD : DATA_V2_FIELD;
  const details = find(index, index, field);
  header.entryCount = -1;
  if (details === MISSING || typeAt(details) !== STRUCT) return;
  header.entryCount = countOf(index, details, 1);
  if (type === DATA_PAGE) {
    header.encoding = countOf(index, details, 2);
    header.definitionEncoding = countOf(index, details, 3);
    header.repetitionEncoding = countOf(index, details, 4);
  } else if (type === DATA_PAGE_V2) {
    header.encoding = countOf(index, details, 4);
    header.definitionBytes = countOf(index, details, 5);
    header.repetitionBytes = countOf(index, details, 6);
    const flag = find(index, details, 7);
    header.isCompressed = i32(flag === MISSING || typeAt(flag) !== FALSE);
  }
}

/** As `indexThriftStruct`. If the index fits, it also fills in a `PageHeader` at `out`. */
export function readPageHeader(input: usize, length: usize, index: usize, capacity: u32, out: usize): i32 {
  const wordCount = indexThriftStruct(input, length, index, capacity);
  if (u32(wordCount) > capacity) return wordCount;
  for (let offset: usize = 0; offset < offsetof<PageHeader>(); offset += 16)
    v128.store(out + offset, i32x4.splat(0));
  const header = changetype<PageHeader>(out);
  header.headerLength = load<i32>(index, 8);
  header.type = countOf(index, index, 1);
  header.length = countOf(index, index, 2);
  header.storedLength = countOf(index, index, 3);
  const checksum = find(index, index, 4);
  header.hasChecksum = i32(checksum !== MISSING);
  if (checksum !== MISSING) header.checksum = load<i32>(checksum, 4);
  header.isCompressed = 1;
  readDetails(index, header);
  return wordCount;
}
