import type { PageHeader } from "#kernels/parquet-read";
import type { Address, Span } from "../../../batch/arena.ts";
import type { FlatVector, LeafVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { damaged } from "../../damaged.ts";
import { PAGE_TYPES } from "../enums.ts";
import type { BufferPool, PooledBuffer } from "./buffer-pool.ts";
import type { GroupContext } from "./chunk-input.ts";
import { hybridDecoder, type PageMemory, type RunDecoder, splitPrefixed } from "./hybrid.ts";
import { type RawPage, skipBytes, type ValueDecoder, type ValueStream } from "./raw-page.ts";
import type { Column } from "./schema.ts";
import { encodingName, usesDictionary, valueDecoder } from "./values.ts";

/** A data page that is decoded bit by bit, since a few bytes of runs may stand for millions of values. */
export class DataPage implements PageMemory {
  readonly workspace: Workspace;
  readonly usesDictionary: boolean;
  /** Must be loaded before values are taken. */
  readonly stream: ValueStream | undefined;
  /** The entries, and the rows that start in the page, that have not been taken. */
  entriesLeft: number;
  rowsLeft: number;
  /** The bytes that it holds, or that one batch may load from its stream. */
  byteLength: number;
  readonly #pool: BufferPool;
  readonly #column: Column;
  readonly #buffers: PooledBuffer[];
  #rest: Span;
  /** The repetition level of the next entry; 0 outside lists. */
  #repetitions: Address = 0;
  readonly #definitions: RunDecoder | undefined;
  readonly #header: PageHeader;
  readonly #dictionary: FlatVector | undefined;
  /** Made late, because a page of nulls may hold nothing to start from. */
  #values: ValueDecoder | undefined;

  constructor({ workspace, pool }: GroupContext, column: Column, page: RawPage, dictionary?: FlatVector) {
    const { header, body } = page;
    this.workspace = workspace;
    this.#pool = pool;
    this.#column = column;
    this.#buffers = page.buffer ? [page.buffer] : [];
    this.#rest = body;
    this.byteLength = page.stream?.pageLength ?? body.length;
    const mostValues = header.entryCount;
    this.entriesLeft = mostValues;
    this.rowsLeft = mostValues;

    const isVersion2 = header.type === PAGE_TYPES.dataV2;
    const repetitions = isVersion2
      ? this.#levelsOfLength(column.slotRepetition, header.repetitionBytes)
      : this.#levelsInEncoding(column.slotRepetition, header.repetitionEncoding);
    this.#definitions = isVersion2
      ? this.#levelsOfLength(column.definition, header.definitionBytes)
      : this.#levelsInEncoding(column.definition, header.definitionEncoding);
    if (repetitions) {
      this.#repetitions = this.allocate(mostValues);
      repetitions(mostValues, this.#repetitions);
      this.rowsLeft = workspace.kernels.countEqualBytes(this.#repetitions, mostValues, 0);
      // Each entry will take this much in a batch.
      this.byteLength += mostValues * (column.width ?? 4);
    }
    this.usesDictionary = usesDictionary(header.encoding);
    this.stream = page.stream;
    this.#header = header;
    this.#dictionary = dictionary;
  }

  // No closure is assigned to a field: V8 would make it in the old generation, and keep the page as long.
  allocate(length: number): Address {
    const buffer = this.#pool.take(length);
    this.#buffers.push(buffer);
    return buffer.address;
  }

  release(): void {
    for (const buffer of this.#buffers) buffer.release();
  }

  /** The entries up to the start of the row that follows the next `rowCount` starts, or to the end of the page. */
  entriesOfRows(rowCount: number): number {
    if (!this.#repetitions) return Math.min(rowCount, this.entriesLeft);
    return this.workspace.kernels.countEntriesOfRows(this.#repetitions, this.entriesLeft, rowCount);
  }

  /** Writes the levels of the next entries, which hold `rowCount` row starts, and gives their values, if any. */
  take(count: number, rowCount: number, definitions: Address, repetitions: Address): LeafVector | undefined {
    const { kernels, bytes } = this.workspace;
    this.entriesLeft -= count;
    this.rowsLeft -= rowCount;
    if (this.#repetitions) {
      bytes.copyWithin(repetitions, this.#repetitions, this.#repetitions + count);
      this.#repetitions += count;
    }
    this.#definitions?.(count, definitions);
    const present = this.#definitions
      ? kernels.countEqualBytes(definitions, count, this.#column.definition)
      : count;
    if (present === 0) return undefined;
    if (this.stream) return this.stream.take(present, (data) => this.#decoderOf(data));
    this.#values ??= this.#decoderOf(this.#rest);
    return this.#values(present);
  }

  #decoderOf(data: Span): ValueDecoder {
    return valueDecoder({
      workspace: this.workspace,
      allocate: (length) => this.allocate(length),
      column: this.#column,
      encoding: this.#header.encoding,
      data,
      mostValues: this.#header.entryCount,
      dictionary: this.#dictionary,
    });
  }

  #levelsOfLength(highest: number, length: number): RunDecoder | undefined {
    const levels = { address: this.#rest.address, length };
    this.#rest = skipBytes(this.#rest, length);
    return highest === 0 ? undefined : hybridDecoder(this, levels, bitWidthOf(highest), 1);
  }

  #levelsInEncoding(highest: number, encoding: number): RunDecoder | undefined {
    if (highest === 0) return undefined;
    const name = encodingName(encoding);
    if (name === "RLE") {
      const [levels, rest] = splitPrefixed(this.workspace, this.#rest);
      this.#rest = rest;
      return hybridDecoder(this, levels, bitWidthOf(highest), 1);
    }
    if (name !== "BIT_PACKED") throw damaged(`a page's levels are in ${name}`);
    const { address } = this.#rest;
    this.#rest = skipBytes(this.#rest, Math.ceil((this.entriesLeft * bitWidthOf(highest)) / 8));
    let next = this.allocate(this.entriesLeft);
    this.workspace.kernels.unpackOldLevels(address, bitWidthOf(highest), this.entriesLeft, next);
    return (count, out) => {
      this.workspace.bytes.copyWithin(out, next, next + count);
      next += count;
    };
  }
}

function bitWidthOf(highest: number): number {
  return 32 - Math.clz32(highest);
}
