import { type Arena, type Span, totalLength } from "../../../batch/arena.ts";
import { splitRows } from "../../../batch/row-range.ts";
import { dropNulls } from "../../../batch/select.ts";
import { type LeafVector, sliceVector, type Vector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { BloomFilterBuilder } from "./bloom-filter.ts";
import { hasBloomFilter, type LeafColumn } from "./columns.ts";
import { encodeHybridBytes, type ShreddedLeaf, shred, splitEntries } from "./levels.ts";
import { type IndexedPage, type PageIndex, pageIndexOf } from "./page-index.ts";
import { type PageCount, PageList } from "./page-list.ts";
import type { PageMaker } from "./pages.ts";
import {
  mergeSummaries,
  type PageSummary,
  type Statistics,
  statisticsOf,
  summarizePage,
} from "./statistics.ts";
import { ValueEncoder } from "./value-encoder.ts";

/** Pages' summaries are merged into one once there are this many. */
const MOST_SUMMARIES = 64;

/** What the footer says of a column chunk, wherever it comes to lie. */
export interface ColumnChunkSummary {
  byteLength: number;
  uncompressedLength: number;
  /** 0 without a dictionary page. */
  dictionaryLength: number;
  entryCount: number;
  pageCounts: PageCount[];
  statistics?: Statistics;
  pageIndex?: PageIndex;
  /** 0 without a Bloom filter. */
  bloomFilterLength: number;
}

/** A column chunk of a row group without rows. */
export function emptyChunk(workspace: Workspace, column: LeafColumn): ColumnChunkSummary {
  const pageIndex = column.options.writePageIndex ? pageIndexOf(workspace, column, []) : undefined;
  return {
    byteLength: 0,
    uncompressedLength: 0,
    dictionaryLength: 0,
    entryCount: 0,
    pageCounts: [],
    pageIndex,
    bloomFilterLength: 0,
  };
}

/**
 * How a leaf's last page was written. Bytes that are likely to reach the file unchanged are made in the output
 * arena, which saves copying them there. A wrong guess changes nothing but the time taken.
 */
export interface LastPageHints {
  /** Compression left the encoded values as they were. */
  isStored: boolean;
  /** Encoding, too, left the vector's bytes as they were. */
  isVerbatim: boolean;
}

/** Writes the pages of one leaf in one row group. */
export class ColumnChunkWriter {
  readonly #workspace: Workspace;
  readonly #column: LeafColumn;
  readonly #maker: PageMaker;
  readonly #encoder: ValueEncoder;
  readonly #rowCount: number;
  readonly #hints: LastPageHints;
  readonly #pages: PageList;
  readonly #bloomFilter?: BloomFilterBuilder;
  #summaries: PageSummary[] = [];
  readonly #indexed: IndexedPage[] = [];
  #entryCount = 0;

  constructor(
    workspace: Workspace,
    arena: Arena,
    column: LeafColumn,
    maker: PageMaker,
    hints: LastPageHints,
    rowCount: number,
  ) {
    this.#workspace = workspace;
    this.#column = column;
    this.#maker = maker;
    this.#encoder = new ValueEncoder(workspace, arena, column);
    this.#pages = new PageList(workspace);
    if (hasBloomFilter(column)) this.#bloomFilter = new BloomFilterBuilder(workspace, arena, column);
    this.#hints = hints;
    this.#rowCount = rowCount;
  }

  /** Adds this leaf's part of some rows of its top-level column, as one page or, if they are too large, several. */
  add(rows: Vector): void {
    const workspace = this.#workspace;
    const { pageSize, maxPageRows = rows.length, maxPageValues } = this.#column.options;
    if (rows.length > maxPageRows) {
      this.#addSlices(rows, maxPageRows);
      return;
    }
    const pageCount = workspace.scratch.scoped(() => {
      const leaf = shred(workspace, this.#column.path, rows);
      const values = dropNulls(workspace, leaf.values);
      const expectedCount = (values.length / rows.length) * this.#rowCount;
      const weight = this.#encoder.weigh(values, expectedCount);
      const needed = Math.min(Math.ceil(weight / pageSize), rows.length);
      if (needed > 1) return needed;
      if (!maxPageValues) this.#addPage(leaf, values, rows.length, expectedCount);
      else {
        // Only pages of version 2 and the page index count rows, and neither goes with this option.
        for (const piece of splitEntries(workspace, leaf, values, maxPageValues))
          workspace.scratch.scoped(() => this.#addPage(piece, piece.values, 0, expectedCount));
      }
      return needed;
    });
    if (pageCount > 1) this.#addSlices(rows, Math.floor(rows.length / pageCount));
  }

  /** Appends the column chunk's bytes to `spans`, and those of its Bloom filter to `filters`. */
  finish(spans: Span[], filters: Span[]): ColumnChunkSummary {
    const dictionary = this.#workspace.scratch.scoped(() => {
      const body = this.#encoder.finish();
      return body && this.#maker.dictionary(body.entries, body.entryCount);
    });
    const pages = this.#pages;
    if (dictionary) spans.push(...dictionary.spans);
    for (const span of pages.spans) spans.push(span);
    const dictionaryCounts = dictionary
      ? [{ pageType: dictionary.pageType, encoding: dictionary.encoding, count: 1 }]
      : [];
    const dictionaryLength = dictionary?.byteLength ?? 0;
    const filter = this.#bloomFilter?.finish() ?? [];
    filters.push(...filter);
    return {
      byteLength: dictionaryLength + pages.byteLength,
      uncompressedLength: (dictionary?.uncompressedLength ?? 0) + pages.uncompressedLength,
      dictionaryLength,
      entryCount: this.#entryCount,
      pageCounts: [...dictionaryCounts, ...pages.counts],
      statistics: this.#statisticsOf(this.#summaries),
      pageIndex: this.#column.options.writePageIndex
        ? pageIndexOf(this.#workspace, this.#column, this.#indexed)
        : undefined,
      bloomFilterLength: totalLength(filter),
    };
  }

  #addSlices(rows: Vector, sliceRows: number): void {
    for (const { start, count } of splitRows({ start: 0, count: rows.length }, sliceRows))
      this.add(sliceVector(rows, start, count));
  }

  #statisticsOf(pages: PageSummary[]): Statistics | undefined {
    return this.#column.options.writeStatistics
      ? statisticsOf(this.#workspace, this.#column, pages)
      : undefined;
  }

  #addPage(
    { entryCount, definitions, repetitions }: ShreddedLeaf,
    values: LeafVector,
    rowCount: number,
    expectedCount: number,
  ): void {
    const workspace = this.#workspace;
    const hints = this.#hints;
    const { dataPageVersion, writeStatistics, writePageIndex, writePageStatistics } = this.#column.options;
    const nullCount = entryCount - values.length;
    this.#bloomFilter?.add(values);

    const mark = workspace.output.mark();
    const encode = () => this.#encoder.encode(values, expectedCount);
    const encoded = hints.isStored ? workspace.scratch.divertTo(workspace.output, encode) : encode();
    const { encoding, spans } = encoded;
    if (this.#summaries.length === MOST_SUMMARIES)
      this.#summaries = [mergeSummaries(workspace, this.#column, this.#summaries)];
    if (writeStatistics)
      this.#summaries.push(summarizePage(workspace, this.#column, encoded.values, nullCount));
    const statistics =
      writePageIndex || writePageStatistics ? this.#statisticsOf(this.#summaries.slice(-1)) : undefined;
    const encodeLevels = (levels: ShreddedLeaf["definitions"]): Span | undefined =>
      levels.greatest > 0
        ? encodeHybridBytes(workspace, levels, entryCount, dataPageVersion === 1)
        : undefined;
    const content = {
      rowCount,
      entryCount,
      nullCount,
      encoding,
      repetitions: encodeLevels(repetitions),
      definitions: encodeLevels(definitions),
      values: spans,
      statistics: writePageStatistics ? statistics : undefined,
    };
    const page = dataPageVersion === 1 ? this.#maker.dataV1(content) : this.#maker.dataV2(content);
    this.#pages.add(page, mark);
    this.#entryCount += entryCount;

    hints.isStored = page.spans.at(-1)!.length === spans.at(-1)!.length;
    hints.isVerbatim =
      hints.isStored && nullCount === 0 && values.kind === "fixed" && spans[0]!.address === values.values;
    if (!writePageIndex) return;
    const summary = this.#summaries.at(-1);
    this.#indexed.push({
      byteLength: page.byteLength,
      rowCount,
      hasValues: values.length > 0,
      statistics,
      summary,
    });
  }
}
