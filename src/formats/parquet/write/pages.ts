import type { Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { type Compressor, totalLength } from "../../../codecs/compressor.ts";
import { ENCODINGS, PAGE_TYPES } from "../enums.ts";
import { bool, child, i32, type Struct, struct, type ThriftField } from "./thrift.ts";

/** What making pages needs, and all columns share. */
export interface PageTools {
  workspace: Workspace;
  serialize(value: Struct): Uint8Array;
}

/** A header and a body in the output arena. */
export interface Page {
  spans: Span[];
  byteLength: number;
  uncompressedLength: number;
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
}

/** Compresses and frames the pages of one column chunk. */
export class PageMaker {
  readonly #tools: PageTools;
  readonly #startStream: () => Compressor;
  readonly #checksum?: Checksum;
  /** By encoding, since what suits indices does not suit the plain pages that may follow them. */
  readonly #compressors: Compressor[] = [];

  constructor(tools: PageTools, startStream: () => Compressor, checksum?: Checksum) {
    this.#tools = tools;
    this.#startStream = startStream;
    this.#checksum = checksum;
  }

  dictionary(entries: Span, entryCount: number): Page {
    const details = child(7, struct(i32(1, entryCount), i32(2, ENCODINGS.plain)));
    return this.#frame(PAGE_TYPES.dictionary, entries.length, this.#startStream()([entries]), details);
  }

  dataV1({ entryCount, encoding, repetitions, definitions, values }: DataPage): Page {
    const parts = [repetitions ?? [], definitions ?? [], values].flat();
    const details = child(
      5,
      struct(i32(1, entryCount), i32(2, encoding), i32(3, ENCODINGS.rle), i32(4, ENCODINGS.rle)),
    );
    return this.#frame(PAGE_TYPES.data, totalLength(parts), this.#compress(encoding, parts), details);
  }

  dataV2({ rowCount, entryCount, nullCount, encoding, repetitions, definitions, values }: DataPage): Page {
    const { workspace } = this.#tools;
    const levels = [repetitions ?? [], definitions ?? []]
      .flat()
      .map((span) => workspace.copy(span, workspace.output));
    // Some readers cannot decompress nothing.
    const hasValues = totalLength(values) > 0;
    const header = struct(
      i32(1, entryCount),
      i32(2, nullCount),
      i32(3, rowCount),
      i32(4, encoding),
      i32(5, definitions?.length ?? 0),
      i32(6, repetitions?.length ?? 0),
      bool(7, hasValues),
    );
    const body = hasValues ? [...levels, ...this.#compress(encoding, values)] : levels;
    return this.#frame(PAGE_TYPES.dataV2, totalLength(levels) + totalLength(values), body, child(8, header));
  }

  #compress(encoding: number, parts: Span[]): Span[] {
    this.#compressors[encoding] ??= this.#startStream();
    return this.#compressors[encoding](parts);
  }

  #frame(pageType: number, uncompressedLength: number, body: Span[], details: ThriftField): Page {
    const { workspace, serialize } = this.#tools;
    const checksum = this.#checksum;
    const crc =
      checksum &&
      body.reduce((sum, span) => (span.length ? checksum(workspace.viewOf(span), sum) : sum), 0) | 0;
    const bodyLength = totalLength(body);
    const fields = struct(
      i32(1, pageType),
      i32(2, uncompressedLength),
      i32(3, bodyLength),
      i32(4, crc),
      details,
    );
    const header = workspace.copyIn(serialize(fields), workspace.output);
    return {
      spans: [header, ...body],
      byteLength: header.length + bodyLength,
      uncompressedLength: header.length + uncompressedLength,
    };
  }
}
