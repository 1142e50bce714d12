import { type Span, totalLength } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Compressor } from "../../../codecs/compressor.ts";
import { ENCODINGS, PAGE_TYPES } from "../enums.ts";
import type { LeafColumn } from "./columns.ts";
import { type Statistics, writeStatistics } from "./statistics.ts";
import type { ThriftWriter } from "./thrift.ts";

/** What making pages needs, and all columns share. */
export interface PageTools {
  workspace: Workspace;
  thrift: ThriftWriter;
}

/** A header and a body in the output arena. */
export interface Page {
  spans: Span[];
  byteLength: number;
  uncompressedLength: number;
  pageType: number;
  encoding: number;
}

export type Checksum = (bytes: Uint8Array, previous: number) => number;

export interface DataPage {
  rowCount: number;
  entryCount: number;
  nullCount: number;
  encoding: number;
  /** Each is missing where the column has none. */
  repetitions?: Span;
  definitions?: Span;
  values: Span[];
  /** For the header. */
  statistics?: Statistics;
}

function levelsOf({ repetitions, definitions }: DataPage): Span[] {
  return [repetitions, definitions].filter((span) => span !== undefined);
}

/** Compresses and frames the pages of one column chunk. */
export class PageMaker {
  readonly #tools: PageTools;
  readonly #column: LeafColumn;
  readonly #startStream: () => Compressor;
  readonly #checksum?: Checksum;
  /** By encoding, since what suits indices does not suit the plain pages that may follow them. */
  readonly #compressors: Compressor[] = [];

  constructor(tools: PageTools, column: LeafColumn, startStream: () => Compressor, checksum?: Checksum) {
    this.#tools = tools;
    this.#column = column;
    this.#startStream = startStream;
    this.#checksum = checksum;
  }

  dictionary(entries: Span, entryCount: number): Page {
    const body = this.#startStream()([entries]);
    const encoding = ENCODINGS[this.#column.options.usePlainDictionaryTag ? "plain_dictionary" : "plain"];
    return this.#frame(PAGE_TYPES.dictionary, encoding, entries.length, body, (thrift) =>
      thrift.begin(7).i32(1, entryCount).i32(2, encoding),
    );
  }

  dataV1(page: DataPage): Page {
    const { entryCount, encoding } = page;
    const parts = levelsOf(page).concat(page.values);
    return this.#frame(
      PAGE_TYPES.data,
      encoding,
      totalLength(parts),
      this.#compress(encoding, parts),
      (thrift) => {
        thrift.begin(5).i32(1, entryCount).i32(2, encoding).i32(3, ENCODINGS.rle).i32(4, ENCODINGS.rle);
        if (page.statistics) writeStatistics(thrift, 5, this.#column, page.statistics);
      },
    );
  }

  dataV2(page: DataPage): Page {
    const { rowCount, entryCount, nullCount, encoding, repetitions, definitions, values } = page;
    const toOutput = (span: Span): Span => this.#tools.workspace.toOutput(span);
    const levels = levelsOf(page).map(toOutput);
    const form = this.#column.options.v2Compression;
    const hasValues = totalLength(values) > 0;
    // Some readers fail on compressed data that is empty, so only these two forms have any.
    const isCompressed = form === "always" || form === "implied" || (hasValues && form !== "never");
    const stored = isCompressed
      ? this.#compress(encoding, values)
      : values.filter(({ length }) => length > 0).map(toOutput);
    const body = levels.concat(stored);
    return this.#frame(
      PAGE_TYPES.dataV2,
      encoding,
      totalLength(levels) + totalLength(values),
      body,
      (thrift) => {
        thrift.begin(8).i32(1, entryCount).i32(2, nullCount).i32(3, rowCount).i32(4, encoding);
        thrift
          .i32(5, definitions?.length ?? 0)
          .i32(6, repetitions?.length ?? 0)
          .bool(7, form === "implied" ? undefined : isCompressed || form === "marked_if_empty");
        if (page.statistics) writeStatistics(thrift, 8, this.#column, page.statistics);
      },
    );
  }

  #compress(encoding: number, parts: Span[]): Span[] {
    this.#compressors[encoding] ??= this.#startStream();
    return this.#compressors[encoding](parts);
  }

  #crcOf(body: Span[]): number | undefined {
    const checksum = this.#checksum;
    if (!checksum) return undefined;
    const views = body.filter((span) => span.length > 0).map((span) => this.#tools.workspace.viewOf(span));
    return views.reduce((crc, view) => checksum(view, crc), 0) | 0;
  }

  /** `beginDetails` opens and fills the header's struct for this type of page. */
  #frame(
    pageType: number,
    encoding: number,
    rawLength: number,
    body: Span[],
    beginDetails: (thrift: ThriftWriter) => void,
  ): Page {
    const { workspace, thrift } = this.#tools;
    const bodyLength = totalLength(body);
    beginDetails(thrift.i32(1, pageType).i32(2, rawLength).i32(3, bodyLength).i32(4, this.#crcOf(body)));
    const header = workspace.copyIn(thrift.end().finish(), workspace.output);
    return {
      spans: [header, ...body],
      byteLength: header.length + bodyLength,
      uncompressedLength: header.length + rawLength,
      pageType,
      encoding,
    };
  }
}
