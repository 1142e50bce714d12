import type { Arena, Span } from "../../../batch/arena.ts";
import { splitRows } from "../../../batch/row-source.ts";
import { dropNulls } from "../../../batch/select.ts";
import { type LeafVector, sliceVector, spanOf, type Vector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { LeafColumn } from "./columns.ts";
import { encodeHybridBytes, type ShreddedLeaf, shred } from "./levels.ts";
import type { Page, PageMaker } from "./pages.ts";
import { type PageSummary, type Statistics, statisticsOf, summarizePage } from "./statistics.ts";
import { ValueEncoder } from "./value-encoder.ts";

export interface IndexedPage {
  byteLength: number;
  rowCount: number;
  hasValues: boolean;
  statistics?: Statistics;
}

/** What the footer says of a column chunk, wherever it comes to lie. */
export interface ColumnChunkSummary {
  byteLength: number;
  uncompressedLength: number;
  /** 0 without a dictionary page. */
  dictionaryLength: number;
  entryCount: number;
  pageCounts: { pageType: number; encoding: number; count: number }[];
  statistics?: Statistics;
  /** Only for a page index. */
  pages?: IndexedPage[];
}

/**
 * How a leaf's last page was written. Bytes that are likely to reach the file unchanged are made in the output
 * arena, which saves copying them there. A wrong guess changes nothing but the time taken.
 */
export interface LeafHabits {
  /** Compression left the encoded values as they were. */
  isStored: boolean;
  /** Encoding did too. */
  isVerbatim: boolean;
}

/** About the bytes that the values take in a page. */
function weightOf(workspace: Workspace, values: LeafVector): number {
  if (values.kind === "fixed") return values.length * values.width;
  return values.length * 4 + (values.kind === "bytes" ? spanOf(workspace, values).length : 0);
}

/** Writes the pages of one leaf in one row group. */
export class ColumnChunkWriter {
  readonly #workspace: Workspace;
  readonly #column: LeafColumn;
  readonly #maker: PageMaker;
  readonly #encoder: ValueEncoder;
  readonly #rowCount: number;
  readonly #habits: LeafHabits;
  readonly #pages: Page[] = [];
  readonly #summaries: PageSummary[] = [];
  readonly #indexed: IndexedPage[] = [];
  #entryCount = 0;

  constructor(
    workspace: Workspace,
    arena: Arena,
    column: LeafColumn,
    maker: PageMaker,
    habits: LeafHabits,
    rowCount: number,
  ) {
    this.#workspace = workspace;
    this.#column = column;
    this.#maker = maker;
    this.#encoder = new ValueEncoder(workspace, arena, column);
    this.#habits = habits;
    this.#rowCount = rowCount;
  }

  /** Adds this leaf's part of some rows of its top-level column, as one page or, if they are too large, several. */
  add(rows: Vector): void {
    const workspace = this.#workspace;
    const pageCount = workspace.scratch.scoped(() => {
      const leaf = shred(workspace, this.#column.path, rows);
      const values = dropNulls(workspace, leaf.values);
      const needed = Math.min(
        Math.ceil(weightOf(workspace, values) / this.#column.options.pageSize),
        rows.length,
      );
      if (needed <= 1) this.#addPage(leaf, values, rows.length);
      return needed;
    });
    if (pageCount <= 1) return;
    for (const { start, count } of splitRows(
      { start: 0, count: rows.length },
      Math.floor(rows.length / pageCount),
    )) {
      this.add(sliceVector(rows, start, count));
    }
  }

  /** Appends the column chunk's bytes to `spans`. */
  finish(spans: Span[]): ColumnChunkSummary {
    const dictionary = this.#workspace.scratch.scoped(() => {
      const body = this.#encoder.finish();
      return body && this.#maker.dictionary(body.entries, body.entryCount);
    });
    if (dictionary) this.#pages.unshift(dictionary);
    const summary: ColumnChunkSummary = {
      byteLength: 0,
      uncompressedLength: 0,
      dictionaryLength: dictionary?.byteLength ?? 0,
      entryCount: this.#entryCount,
      pageCounts: [],
      statistics: this.#statisticsOf(this.#summaries),
      pages: this.#column.options.writePageIndex ? this.#indexed : undefined,
    };
    for (const { spans: pageSpans, byteLength, uncompressedLength, pageType, encoding } of this.#pages) {
      spans.push(...pageSpans);
      summary.byteLength += byteLength;
      summary.uncompressedLength += uncompressedLength;
      // Pages of one kind follow each other.
      const last = summary.pageCounts.at(-1);
      if (last?.pageType === pageType && last.encoding === encoding) last.count++;
      else summary.pageCounts.push({ pageType, encoding, count: 1 });
    }
    return summary;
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
  ): void {
    const workspace = this.#workspace;
    const habits = this.#habits;
    const { dataPageVersion, writeStatistics, writePageIndex } = this.#column.options;
    const nullCount = entryCount - values.length;
    if (writeStatistics) this.#summaries.push(summarizePage(workspace, this.#column, values, nullCount));

    const encode = () => this.#encoder.encode(values, (values.length / rowCount) * this.#rowCount);
    const { encoding, spans } = habits.isStored
      ? workspace.scratch.divertTo(workspace.output, encode)
      : encode();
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
    };
    const page = dataPageVersion === 1 ? this.#maker.dataV1(content) : this.#maker.dataV2(content);
    this.#pages.push(page);
    this.#entryCount += entryCount;

    habits.isStored = page.spans.at(-1)!.length === spans.at(-1)!.length;
    habits.isVerbatim =
      habits.isStored && nullCount === 0 && values.kind === "fixed" && spans[0]!.address === values.values;
    if (!writePageIndex) return;
    const statistics = this.#statisticsOf(this.#summaries.slice(-1));
    this.#indexed.push({ byteLength: page.byteLength, rowCount, hasValues: values.length > 0, statistics });
  }
}
