import type { PageHeader } from "#kernels/parquet-read";
import type { Span } from "../../../batch/arena.ts";
import { damaged } from "../../damaged.ts";
import { ENCODINGS, PAGE_TYPES } from "../enums.ts";
import type { PooledBuffer } from "./buffer-pool.ts";
import type { ChunkInput, GroupContext } from "./chunk-input.ts";
import { copyPage, type PageCodec, streamCodecOf } from "./codecs.ts";
import type { ColumnChunk } from "./footer.ts";
import { matchesChecksum, parsePageHeader, plainBytesOf } from "./page-header.ts";
import { type RawPage, skipBytes } from "./raw-page.ts";
import type { Column } from "./schema.ts";
import { openStoredPage } from "./stored-page.ts";

const USUAL_HEADER_BYTES = 1 << 8;
/** Old writers put whole values in a header's statistics. */
const LONGEST_HEADER = 1 << 24;
/** A longer page is believed only if the footer agrees. */
const PLAUSIBLE_PAGE_BYTES = 1 << 24;
/** A smaller page is loaded whole, since more reads would cost more than they save. */
const SMALLEST_PAGE_IN_PIECES = 1 << 18;
/** Enough of a page to tell whether it is compressed, and how long its levels are. */
const PAGE_START_BYTES = 64;
const KNOWN_TYPES: number[] = Object.values(PAGE_TYPES);

function isData({ type }: PageHeader): boolean {
  return type === PAGE_TYPES.data || type === PAGE_TYPES.dataV2;
}

/** Checks and decompresses the pages of one column chunk. */
export class PageSource {
  readonly #context: GroupContext;
  readonly #column: Column;
  readonly #chunk: ColumnChunk;
  readonly #input: ChunkInput;
  readonly #codec: PageCodec;

  constructor(
    context: GroupContext,
    column: Column,
    chunk: ColumnChunk,
    input: ChunkInput,
    codec: PageCodec,
  ) {
    this.#context = context;
    this.#column = column;
    this.#chunk = chunk;
    this.#input = input;
    this.#codec = codec;
  }

  /** The next data or dictionary page. */
  async next(): Promise<RawPage> {
    for (;;) {
      const header = await this.#peekHeader();
      this.#input.take(header.headerLength);
      const large = header.length > SMALLEST_PAGE_IN_PIECES ? await this.#openLarge(header) : undefined;
      if (large) return large;
      await this.#input.load(header.storedLength);
      const stored = this.#input.take(header.storedLength);
      this.#verify(header, stored);
      if (!KNOWN_TYPES.includes(header.type)) continue;
      const page = this.#open(header, stored);
      await this.#codec.releaseMemory();
      return page;
    }
  }

  /** The same, if it is small and needs no waiting. Promises would cost more than such a page does. */
  nextIfLoaded(): RawPage | undefined {
    const { address, length } = this.#input.loaded;
    const header = parsePageHeader(this.#context.workspace, address, Math.min(length, LONGEST_HEADER));
    if (!header || header.headerLength + header.storedLength > length) return undefined;
    if (header.length > SMALLEST_PAGE_IN_PIECES) return undefined;
    if (!KNOWN_TYPES.includes(header.type)) return undefined;
    this.#input.take(header.headerLength);
    const stored = this.#input.take(header.storedLength);
    this.#verify(header, stored);
    return this.#open(header, stored);
  }

  /** Goes past whole data pages of up to `most` entries in all, without loading them. Returns their entries. */
  async skipWithin(most: number): Promise<number> {
    let skipped = 0;
    while (skipped < most) {
      const header = await this.#peekHeader();
      if (!isData(header) || skipped + header.entryCount > most) break;
      this.#input.pass(header.headerLength + header.storedLength);
      skipped += header.entryCount;
    }
    return skipped;
  }

  #open(header: PageHeader, stored: Span): RawPage {
    const isInPlace = this.#isInPlace(header, stored);
    const buffer = isInPlace ? this.#input.window?.share() : this.#decompress(header, stored);
    const body = isInPlace ? skipBytes(stored, stored.length - header.length) : buffer!;
    this.#input.trim();
    return { header, body, buffer };
  }

  /** Other encodings than PLAIN keep their values in several places, or make small pages. */
  async #openLarge(header: PageHeader): Promise<RawPage | undefined> {
    const column = this.#column;
    const { type, length, storedLength } = header;
    const codec = streamCodecOf(this.#chunk.codec);
    if (!codec || !isData(header) || column.physicalType === "BOOLEAN") return undefined;
    const inRuns = (highest: number, encoding: number) =>
      type === PAGE_TYPES.dataV2 || highest === 0 || encoding === ENCODINGS.rle;
    const isPlain =
      header.encoding === ENCODINGS.plain &&
      inRuns(column.definition, header.definitionEncoding) &&
      inRuns(column.slotRepetition, header.repetitionEncoding);
    if (!isPlain) return undefined;
    this.#checkLength(length);
    const stored = await this.#openStored(header);
    if (stored) return { header, ...stored };
    if (length <= this.#context.mostPageBytes) return undefined;
    const { openLargePage } = await import("./large-page.ts");
    return openLargePage(this.#context, column, header, this.#input.pass(storedLength), codec);
  }

  /** For values of one width that are not compressed, have no checksum, and are not loaded yet. */
  async #openStored(header: PageHeader) {
    const { width, definition, slotRepetition } = this.#column;
    const { address, length: loadedLength } = this.#input.loaded;
    const { length, storedLength } = header;
    if (width === undefined || slotRepetition > 0 || header.hasChecksum) return undefined;
    if (loadedLength < PAGE_START_BYTES || loadedLength >= storedLength) return undefined;
    if (!this.#isInPlace(header, { address, length: storedLength })) return undefined;
    const framing = storedLength - length;
    const prefixed = definition > 0 ? 4 + this.#context.workspace.uint32At(address + framing, 0) : 0;
    const levelBytes = header.type === PAGE_TYPES.dataV2 ? plainBytesOf(header) : prefixed;
    const offset = this.#input.pass(storedLength).offset + framing;
    return openStoredPage(this.#context, { offset, byteLength: length }, levelBytes, width);
  }

  #checkLength(length: number): void {
    if (length > Math.max(this.#chunk.uncompressedLength, PLAUSIBLE_PAGE_BYTES)) {
      throw damaged("a page states more bytes than its column has");
    }
  }

  async #peekHeader(): Promise<PageHeader> {
    const input = this.#input;
    for (let length = USUAL_HEADER_BYTES; length <= LONGEST_HEADER; length *= 16) {
      await input.load(Math.min(length, input.remaining));
      const { loaded } = input;
      const header = parsePageHeader(
        this.#context.workspace,
        loaded.address,
        Math.min(length, loaded.length),
      );
      if (header) return header;
      if (length >= input.remaining) break;
    }
    throw damaged("a page is missing, or its header cannot be parsed");
  }

  #verify(header: PageHeader, stored: Span): void {
    if (!matchesChecksum(this.#context.workspace, header, stored))
      throw damaged("a page does not match its checksum");
  }

  /** Whether the body can be decoded where it lies, at the end of the stored bytes. */
  #isInPlace(header: PageHeader, stored: Span): boolean {
    const { length } = header;
    if (!header.isCompressed) return stored.length === length;
    if (plainBytesOf(header) > 0 && stored.length !== length) return false;
    return this.#codec.endsWithContent?.(stored, length) ?? false;
  }

  #decompress(header: PageHeader, stored: Span): PooledBuffer {
    const { workspace, pool } = this.#context;
    this.#checkLength(header.length);
    const body = pool.take(header.length);
    const plainBytes = plainBytesOf(header);
    const input = skipBytes(stored, plainBytes);
    const target = skipBytes(body, plainBytes);
    if (plainBytes > 0) copyPage(workspace, { address: stored.address, length: plainBytes }, body);
    const written = input.length > 0 && target.length > 0 ? this.#codec.decompressInto(input, target) : 0;
    if (written !== target.length) throw damaged("a page is shorter than it states");
    return body;
  }
}
