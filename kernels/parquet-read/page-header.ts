import { FALSE, indexThriftStruct, STRUCT } from "./thrift";
import { ThriftIndex } from "./thrift-fields";

// PageType, and the fields of PageHeader that hold each type's own header, in parquet.thrift.
export const DATA_PAGE = 0;
export const DICTIONARY_PAGE = 2;
export const DATA_PAGE_V2 = 3;
const DATA_FIELD = 5;
const DICTIONARY_FIELD = 7;
const DATA_V2_FIELD = 8;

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

function readDetails(index: usize, header: PageHeader): void {
  const type = header.type;
  if (type !== DATA_PAGE && type !== DICTIONARY_PAGE && type !== DATA_PAGE_V2) return;
  const field = type === DATA_PAGE ? DATA_FIELD : type === DICTIONARY_PAGE ? DICTIONARY_FIELD : DATA_V2_FIELD;
  const details = ThriftIndex.findAs(index, index, field, STRUCT);
  header.entryCount = -1;
  if (details === 0) return;
  header.entryCount = ThriftIndex.countOf(index, details, 1);
  if (type === DATA_PAGE) {
    header.encoding = ThriftIndex.countOf(index, details, 2);
    header.definitionEncoding = ThriftIndex.countOf(index, details, 3);
    header.repetitionEncoding = ThriftIndex.countOf(index, details, 4);
  } else if (type === DATA_PAGE_V2) {
    header.encoding = ThriftIndex.countOf(index, details, 4);
    header.definitionBytes = ThriftIndex.countOf(index, details, 5);
    header.repetitionBytes = ThriftIndex.countOf(index, details, 6);
    header.isCompressed = i32(ThriftIndex.findAs(index, details, 7, FALSE) === 0);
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
  header.type = ThriftIndex.countOf(index, index, 1);
  header.length = ThriftIndex.countOf(index, index, 2);
  header.storedLength = ThriftIndex.countOf(index, index, 3);
  const checksum = ThriftIndex.find(index, index, 4);
  header.hasChecksum = i32(checksum !== 0);
  if (checksum !== 0) header.checksum = load<i32>(checksum, 4);
  header.isCompressed = 1;
  readDetails(index, header);
  return wordCount;
}
