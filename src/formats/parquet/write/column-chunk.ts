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
  /** How many data pages have each encoding. */
  pageCounts: [encoding: number, count: number][];
  statistics?: Statistics;
  /** Only for a page index. */
  pages?: IndexedPage[];
}

interface WrittenPage extends Page {
  rowCount: number;
  entryCount: number;
  hasValues: boolean;
  encoding: number;
  summary?: PageSummary;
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
  readonly #pages: WrittenPage[] = [];

  constructor(workspace: Workspace, arena: Arena, column: LeafColumn, maker: PageMaker, rowCount: number) {
    this.#workspace = workspace;
    this.#column = column;
    this.#maker = maker;
    this.#encoder = new ValueEncoder(workspace, arena, column);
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

  finish(): { spans: Span[]; summary: ColumnChunkSummary } {
    const pages = this.#pages;
    const dictionary = this.#workspace.scratch.scoped(() => {
      const body = this.#encoder.finish();
      return body && this.#maker.dictionary(body.entries, body.entryCount);
    });
    const all = dictionary ? [dictionary, ...pages] : pages;
    const pageCounts = new Map<number, number>();
    for (const { encoding } of pages) pageCounts.set(encoding, (pageCounts.get(encoding) ?? 0) + 1);
    const indexed = (page: WrittenPage): IndexedPage => {
      const { byteLength, rowCount, hasValues } = page;
      return { byteLength, rowCount, hasValues, statistics: this.#statisticsOf([page]) };
    };
    const summary: ColumnChunkSummary = {
      byteLength: all.reduce((sum, page) => sum + page.byteLength, 0),
      uncompressedLength: all.reduce((sum, page) => sum + page.uncompressedLength, 0),
      dictionaryLength: dictionary?.byteLength ?? 0,
      entryCount: pages.reduce((sum, page) => sum + page.entryCount, 0),
      pageCounts: [...pageCounts],
      statistics: this.#statisticsOf(pages),
      pages: this.#column.options.writePageIndex ? pages.map(indexed) : undefined,
    };
    return { spans: all.flatMap((page) => page.spans), summary };
  }

  #statisticsOf(pages: WrittenPage[]): Statistics | undefined {
    if (!this.#column.options.writeStatistics) return undefined;
    return statisticsOf(
      this.#workspace,
      this.#column,
      pages.map((page) => page.summary!),
    );
  }

  #addPage(
    { entryCount, definitions, repetitions }: ShreddedLeaf,
    values: LeafVector,
    rowCount: number,
  ): void {
    const workspace = this.#workspace;
    const { dataPageVersion, writeStatistics } = this.#column.options;
    const nullCount = entryCount - values.length;
    const summary = writeStatistics ? summarizePage(workspace, this.#column, values, nullCount) : undefined;
    const { encoding, spans } = this.#encoder.encode(values, (values.length / rowCount) * this.#rowCount);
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
    this.#pages.push({ ...page, rowCount, entryCount, hasValues: values.length > 0, encoding, summary });
  }
}
