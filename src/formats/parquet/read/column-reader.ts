import { sumBy } from "../../../base/sum.ts";
import { appendVectors } from "../../../batch/append.ts";
import type { Address } from "../../../batch/arena.ts";
import { vectorOfBytes } from "../../../batch/literals.ts";
import { type FlatVector, type LeafVector, spanOf } from "../../../batch/vector.ts";
import { widthOf } from "../../../schema/layout.ts";
import { damaged } from "../../damaged.ts";
import { PAGE_TYPES } from "../enums.ts";
import type { GroupContext } from "./chunk-input.ts";
import { DataPage } from "./data-page.ts";
import { toLogical } from "./logical.ts";
import type { PageSource } from "./pages.ts";
import type { RawPage } from "./raw-page.ts";
import type { Column } from "./schema.ts";
import { plainDecoder } from "./values.ts";

/** Some rows of a column as Parquet stores them, until its reader buffers more. Levels that a column lacks are 0. */
export interface Entries {
  count: number;
  definitions: Address;
  repetitions: Address;
  /** Without nulls. */
  values: LeafVector;
}

/** A batch ends early where a dictionary's entries, written out, would take more than this. */
const EXPANDED_BYTES = 1 << 24;

/** Reads one column chunk: `buffer` loads pages, and `take` decodes them. */
export class ColumnReader {
  readonly column: Column;
  readonly #context: GroupContext;
  readonly #source: PageSource;
  readonly #pages: DataPage[] = [];
  /** Pages that are fully decoded, but to whose memory the last batch may still point. */
  readonly #spent: DataPage[] = [];
  #unloadedEntries: number;
  #bufferedRows = 0;
  #bufferedBytes = 0;
  #dictionary: FlatVector | undefined;
  #mostRows = Infinity;

  constructor(context: GroupContext, column: Column, source: PageSource, entryCount: number) {
    this.column = column;
    this.#context = context;
    this.#source = source;
    this.#unloadedEntries = entryCount;
  }

  get isExhausted(): boolean {
    return this.#unloadedEntries === 0 && this.#pages.length === 0;
  }

  /** In a list, the last row may go on in the next page. */
  get #wholeRows(): number {
    return this.#bufferedRows - Number(this.column.slotRepetition > 0 && this.#unloadedEntries > 0);
  }

  /** Loads pages for `wanted` rows, or fewer if they pass `byteLimit`. Returns the rows to take, at least 1. */
  async buffer(wanted: number, byteLimit: number): Promise<number> {
    for (let page = this.#spent.pop(); page; page = this.#spent.pop()) {
      page.release();
      if (page.stream && this.#context.streams.delete(page.stream)) await page.stream.close();
    }
    while (this.#lacksRows(wanted, byteLimit))
      this.#accept(this.#source.nextIfLoaded() ?? (await this.#source.next()));
    const rowCount = this.#rowsToTake(wanted);
    if (this.#context.streams.size === 0) return rowCount;
    for (const { page, entries } of this.#sharesOf(rowCount)) {
      await page.stream?.load(entries, entries === page.entriesLeft);
    }
    return rowCount;
  }

  /** As much of `buffer` as needs no waiting. Gives `undefined` if that has yet to be called. */
  bufferIfLoaded(wanted: number, byteLimit: number): number | undefined {
    if (this.#context.streams.size > 0) return undefined;
    while (this.#spent.length > 0) this.#spent.pop()!.release();
    while (this.#lacksRows(wanted, byteLimit)) {
      const page = this.#source.nextIfLoaded();
      if (!page) return undefined;
      this.#accept(page);
    }
    return this.#rowsToTake(wanted);
  }

  /** Goes past rows of a column outside lists. Only the pages at the two ends are decoded, `step` rows at a time. */
  async skip(rowCount: number, step: number): Promise<void> {
    for (let left = rowCount; left > 0; ) {
      if (this.#pages.length === 0) {
        const skipped = await this.#source.skipWithin(left);
        this.#unloadedEntries -= skipped;
        left -= skipped;
        if (left === 0) return;
      }
      const rows = await this.buffer(Math.min(left, step), 0);
      this.#context.workspace.scratch.scoped(() => this.take(rows));
      left -= rows;
    }
  }

  take(rowCount: number): Entries {
    const { workspace } = this.#context;
    const shares = this.#sharesOf(rowCount);
    const count = sumBy(shares, (share) => share.entries);
    const definitions = this.column.definition && workspace.scratch.allocate(count);
    const repetitions = this.column.slotRepetition && workspace.scratch.allocate(count);
    const pieces: LeafVector[] = [];
    let done = 0;
    for (const { page, entries, rows } of shares) {
      const piece = page.take(entries, rows, definitions + done, repetitions + done);
      if (piece) pieces.push(piece.kind === "dictionary" ? piece : toLogical(workspace, this.column, piece));
      done += entries;
    }
    if (repetitions && workspace.bytes[repetitions] !== 0) throw damaged("the column starts inside a row");
    this.#bufferedRows -= rowCount;
    while (this.#pages[0]?.entriesLeft === 0) {
      const page = this.#pages.shift()!;
      this.#bufferedBytes -= page.byteLength;
      this.#spent.push(page);
    }
    if (pieces.length === 0) pieces.push(vectorOfBytes(workspace, [], widthOf(this.column.type)));
    const values = pieces.length === 1 ? pieces[0]! : (appendVectors(workspace, pieces) as LeafVector);
    return { count, definitions, repetitions, values };
  }

  #lacksRows(wanted: number, byteLimit: number): boolean {
    const rows = this.#wholeRows;
    if (rows >= 1 && (rows >= wanted || this.#bufferedBytes >= byteLimit)) return false;
    if (this.#unloadedEntries === 0) throw damaged("the column has fewer rows than its row group");
    return true;
  }

  #rowsToTake(wanted: number): number {
    return Math.min(wanted, this.#wholeRows, this.#rowsOfOneKind(), this.#mostRows);
  }

  #accept(page: RawPage): void {
    if (page.header.type === PAGE_TYPES.dictionary) this.#setDictionary(page);
    else this.#addPage(page);
  }

  #sharesOf(rowCount: number): { page: DataPage; entries: number; rows: number }[] {
    const shares = [];
    let left = rowCount;
    for (const page of this.#pages) {
      const share = { page, entries: page.entriesOfRows(left), rows: Math.min(left, page.rowsLeft) };
      if (share.entries > 0) shares.push(share);
      if (share.entries < page.entriesLeft) break;
      left -= share.rows;
    }
    return shares;
  }

  /** A batch ends where the writer gave up its dictionary, so that the rows before keep it. */
  #rowsOfOneKind(): number {
    let rows = 0;
    for (const page of this.#pages) {
      if (rows > 0 && page.usesDictionary !== this.#pages[0]!.usesDictionary) break;
      rows += page.rowsLeft;
    }
    return rows;
  }

  #addPage(raw: RawPage): void {
    this.#unloadedEntries -= raw.header.entryCount;
    if (this.#unloadedEntries < 0) throw damaged("the column has more values than it states");
    const page = new DataPage(this.#context, this.column, raw, this.#dictionary);
    if (page.entriesLeft === 0) {
      page.release();
      return;
    }
    this.#pages.push(page);
    this.#bufferedRows += page.rowsLeft;
    this.#bufferedBytes += page.byteLength;
  }

  #setDictionary({ header, body, buffer }: RawPage): void {
    const { workspace, arena } = this.#context;
    const { column } = this;
    if (this.#dictionary) throw damaged("the column has two dictionaries");
    const mostValues = header.entryCount;
    const dictionary = workspace.scratch.divertTo(arena, () => {
      const allocate = (length: number): Address => workspace.scratch.allocate(length);
      const stored = plainDecoder({ workspace, allocate, column, data: body, mostValues })(mostValues);
      return toLogical(workspace, column, stored as FlatVector);
    });
    const liesInPage = dictionary.kind === "fixed" && dictionary.values === body.address;
    if (!liesInPage) buffer?.release();
    const entryBytes = Math.max(spanOf(workspace, dictionary).length / Math.max(mostValues, 1), 1);
    this.#mostRows = Math.ceil(EXPANDED_BYTES / entryBytes);
    this.#dictionary = dictionary;
  }
}
