import { damaged } from "../../damaged.ts";

type ReadElement<T> = (bytes: Buffer, position: number) => T;

function within(bytes: Buffer, position: number, length: number): number {
  if (position >= 0 && position + length <= bytes.length) return position;
  throw damaged("its metadata refers to bytes outside itself");
}

/** An int64 that is a length or an offset. */
export function countAt(bytes: Buffer, position: number): number {
  const count = bytes.readUint32LE(position) + bytes.readUint32LE(position + 4) * 2 ** 32;
  if (count > Number.MAX_SAFE_INTEGER) throw damaged("its metadata has a negative or impossible length");
  return count;
}

function follow(bytes: Buffer, position: number): number {
  return position + bytes.readUint32LE(within(bytes, position, 4));
}

/**
 * A FlatBuffers table, whose fields are numbered as its .fbs file lists them. Flechette's reader is not used
 * because it believes every offset and length.
 */
export class Table {
  readonly #bytes: Buffer;
  readonly #position: number;
  readonly #vtable: number;

  /** `reference` is where the offset to the table lies; that of the root comes first. */
  constructor(bytes: Buffer, reference = 0) {
    this.#bytes = bytes;
    this.#position = within(bytes, follow(bytes, reference), 4);
    this.#vtable = within(bytes, this.#position - bytes.readInt32LE(this.#position), 2);
  }

  /** The size of all the metadata that the table is a part of. */
  get metadataLength(): number {
    return this.#bytes.length;
  }

  #find(field: number, length: number): number | undefined {
    const entry = 4 + 2 * field;
    if (entry >= this.#bytes.readUint16LE(this.#vtable)) return undefined;
    const offset = this.#bytes.readUint16LE(within(this.#bytes, this.#vtable + entry, 2));
    return offset === 0 ? undefined : within(this.#bytes, this.#position + offset, length);
  }

  integer(field: number, width: 1 | 2 | 4, fallback = 0): number {
    const position = this.#find(field, width);
    return position === undefined ? fallback : this.#bytes.readIntLE(position, width);
  }

  flag(field: number): boolean {
    return this.integer(field, 1) !== 0;
  }

  count(field: number): number {
    const position = this.#find(field, 8);
    return position === undefined ? 0 : countAt(this.#bytes, position);
  }

  id(field: number): bigint {
    const position = this.#find(field, 8);
    return position === undefined ? 0n : this.#bytes.readBigInt64LE(position);
  }

  optionalTable(field: number): Table | undefined {
    const position = this.#find(field, 4);
    return position === undefined ? undefined : new Table(this.#bytes, position);
  }

  table(field: number): Table {
    const table = this.optionalTable(field);
    if (!table) throw damaged("a part of its metadata is missing");
    return table;
  }

  #vector(field: number, stride: number): { start: number; length: number } {
    const position = this.#find(field, 4);
    if (position === undefined) return { start: 0, length: 0 };
    const prefix = within(this.#bytes, follow(this.#bytes, position), 4);
    const length = this.#bytes.readUint32LE(prefix);
    return { start: within(this.#bytes, prefix + 4, length * stride), length };
  }

  text(field: number): string {
    const { start, length } = this.#vector(field, 1);
    return this.#bytes.toString("utf8", start, start + length);
  }

  /** Reads the elements of a vector one by one, as they are asked for. `undefined` past its end. */
  elements<T>(field: number, stride: number, read: ReadElement<T>): (index: number) => T | undefined {
    const { start, length } = this.#vector(field, stride);
    return (index) => (index < length ? read(this.#bytes, start + index * stride) : undefined);
  }

  structs<T>(field: number, stride: number, read: ReadElement<T>): T[] {
    const { start, length } = this.#vector(field, stride);
    const elements: T[] = [];
    for (let index = 0; index < length; index++) elements.push(read(this.#bytes, start + index * stride));
    return elements;
  }

  /** All the metadata as text, but for the elements of any vector that is named. */
  fingerprint(field?: number, stride = 0): string {
    const { start, length } = field === undefined ? { start: 0, length: 0 } : this.#vector(field, stride);
    return this.#bytes.toString("latin1", 0, start) + this.#bytes.toString("latin1", start + length * stride);
  }

  tables(field: number): Table[] {
    return this.structs(field, 4, (bytes, position) => new Table(bytes, position));
  }

  /** A vector of KeyValue. */
  pairs(field: number): Map<string, string> {
    return new Map(this.tables(field).map((pair) => [pair.text(0), pair.text(1)]));
  }
}
