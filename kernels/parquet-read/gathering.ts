import { PageHeader } from "./page-header";

// Small files of one schema are decoded together: `listPages` enters each file's pages in a table, `openPages`
// decompresses them, and `decodeGathered` makes one run of each column. None says what is wrong with a file. They
// only refuse it, as they do any that is out of the ordinary, and leave it to the reader of single files.

// Encoding in parquet.thrift.
export const PLAIN = 0;
export const PLAIN_DICTIONARY = 2;
export const RLE = 3;
export const RLE_DICTIONARY = 8;

/** One wanted column. */
@unmanaged
export class GatheredColumn {
  /** Its position in each row group. They must ascend. */
  index!: i32;
  /** 0 for byte arrays. */
  width!: usize;
  isBoolean!: i32;
  /** The highest levels. */
  definition!: i32;
  repetition!: i32;
  /** `openPages` fills in these three, and `decodeGathered` the last. */
  firstPage!: usize;
  lastPage!: usize;
  entryCount!: i32;
  valueCount!: i32;
}

/** It lies right behind its `PageHeader`. */
@unmanaged
export class GatheredPage {
  /** The address of its `GatheredColumn`. */
  column!: usize;
  /** The rows of the chunk that it starts, or else 0. */
  chunkRows!: i32;
  /** What follows the header in the file. */
  stored!: usize;
  /** The page decompressed, without the levels of version 2. */
  body!: usize;
  /** The header of its column's next page, or 0. */
  next!: usize;
}

export const GATHERED_PAGE_BYTES: usize = offsetof<PageHeader>() + offsetof<GatheredPage>();

@unmanaged
export class Gathering {
  /** What each footer must start with, before its count of rows, and end with, after its row groups. */
  start!: usize;
  startLength!: usize;
  end!: usize;
  endLength!: usize;
  codec!: i32;
  /** The chunks in each row group. */
  chunkCount!: i32;
  columns!: usize;
  columnCount!: i32;
  /** Room for the index of a footer or a page header, in words. */
  index!: usize;
  indexCapacity!: u32;
  pages!: usize;
  mostPages!: i32;
  mostRows!: i32;
  /** Of the pages once they are decompressed, and of their entries once they are decoded. */
  mostBytes!: f64;
  /** The rest is of the files that were accepted. */
  pageCount!: i32;
  rowCount!: i32;
  byteCount!: f64;
  /** Those of the fullest page. */
  mostEntries!: i32;
  hasChecksums!: i32;
}
