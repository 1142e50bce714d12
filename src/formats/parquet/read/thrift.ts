import {
  BINARY,
  BYTE,
  ENTRY_WORDS,
  FALSE,
  INT64,
  LIST,
  STRUCT,
  TRUE,
  TYPE_BITS,
} from "#kernels/parquet-read";
import type { Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { damaged } from "../../damaged.ts";

// A kernel turns Thrift's compact protocol into an index, so that only the values which are asked for become objects.
const TYPE_MASK = (1 << TYPE_BITS) - 1;
/** The root's entry, which is no field of any struct. */
const MISSING = 0;

export function badNumber(): Error {
  return damaged("its metadata lacks a number or has a negative one");
}

function entryAfter(index: Int32Array, entry: number): number {
  return (index[entry]! & TYPE_MASK) >= LIST ? index[entry + 1]! : entry + ENTRY_WORDS;
}

function integerAt(index: Int32Array, entry: number): number | undefined {
  const type = index[entry]! & TYPE_MASK;
  if (type < BYTE || type > INT64) return undefined;
  const low = index[entry + 1]!;
  const high = index[entry + 2]!;
  if (high === low >> 31) return low;
  const value = high * 2 ** 32 + (low >>> 0);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** A Thrift struct, by the field numbers of parquet.thrift. As in Thrift, a field of the wrong type counts as missing. */
export class Struct {
  readonly #index: Int32Array;
  readonly #entry: number;
  readonly #encoded: Buffer | undefined;

  constructor(index: Int32Array, entry: number, encoded: Buffer | undefined) {
    this.#index = index;
    this.#entry = entry;
    this.#encoded = encoded;
  }

  #find(id: number): number {
    const index = this.#index;
    const end = index[this.#entry + 1]!;
    for (let entry = this.#entry + ENTRY_WORDS; entry < end; entry = entryAfter(index, entry)) {
      if (index[entry]! >> TYPE_BITS === id) return entry;
    }
    return MISSING;
  }

  #findAs(id: number, type: number): number {
    const entry = this.#find(id);
    return this.#typeAt(entry) === type ? entry : MISSING;
  }

  #typeAt(entry: number): number {
    return this.#index[entry]! & TYPE_MASK;
  }

  has(id: number): boolean {
    return this.#find(id) !== MISSING;
  }

  integer(id: number): number | undefined {
    return integerAt(this.#index, this.#find(id));
  }

  /** A required number that cannot be negative. */
  count(id: number): number {
    const value = this.integer(id);
    if (value === undefined || value < 0) throw badNumber();
    return value;
  }

  flag(id: number): boolean | undefined {
    const type = this.#typeAt(this.#find(id));
    return type === TRUE || type === FALSE ? type === TRUE : undefined;
  }

  bytes(id: number): Buffer | undefined {
    return this.#bytesAt(this.#find(id));
  }

  #bytesAt(entry: number): Buffer | undefined {
    if (this.#typeAt(entry) !== BINARY) return undefined;
    const start = this.#index[entry + 1]!;
    return this.#encoded?.subarray(start, start + this.#index[entry + 2]!);
  }

  text(id: number): string | undefined {
    return this.bytes(id)?.toString();
  }

  optionalChild(id: number): Struct | undefined {
    const entry = this.#findAs(id, STRUCT);
    return entry === MISSING ? undefined : new Struct(this.#index, entry, this.#encoded);
  }

  child(id: number): Struct {
    const child = this.optionalChild(id);
    if (!child) throw damaged("a part of its metadata is missing");
    return child;
  }

  #elements(id: number): number[] {
    const index = this.#index;
    const list = this.#findAs(id, LIST);
    const end = list === MISSING ? 0 : index[list + 1]!;
    const entries: number[] = [];
    for (let entry = list + ENTRY_WORDS; entry < end; entry = entryAfter(index, entry)) entries.push(entry);
    return entries;
  }

  children(id: number): Struct[] {
    const entries = this.#elements(id);
    if (entries.length > 0 && this.#typeAt(entries[0]!) !== STRUCT) return [];
    return entries.map((entry) => new Struct(this.#index, entry, this.#encoded));
  }

  /**
   * Its bytes up to the end of the list `before`, and those after the list `last`. The first part holds them all if
   * another field than `between` lies between the two.
   */
  bytesAround(before: number, between: number, last: number): [Buffer, Buffer] {
    const index = this.#index;
    const encoded = this.#encoded!;
    const first = this.#findAs(before, LIST);
    const second = this.#find(between);
    const third = this.#findAs(last, LIST);
    const areInTurn =
      first !== MISSING && entryAfter(index, first) === second && entryAfter(index, second) === third;
    if (!areInTurn) return [encoded, Buffer.alloc(0)];
    return [encoded.subarray(0, index[first + 2]), encoded.subarray(index[third + 2])];
  }

  binaries(id: number): Buffer[] {
    return this.#elements(id).flatMap((entry) => this.#bytesAt(entry) ?? []);
  }

  flags(id: number): boolean[] {
    return this.integers(id).map((byte) => byte === TRUE);
  }

  integers(id: number): number[] {
    return this.#elements(id).flatMap((entry) => integerAt(this.#index, entry) ?? []);
  }
}

function indexOf(workspace: Workspace, input: Span, capacity: number): Int32Array | undefined {
  const { scratch, kernels } = workspace;
  const mark = scratch.mark();
  const address = scratch.allocate(capacity * 4);
  const wordCount = kernels.indexThriftStruct(input.address, input.length, address, capacity);
  scratch.release(mark);
  if (wordCount < 0) return undefined;
  if (wordCount > capacity) return indexOf(workspace, input, wordCount);
  // Node takes small buffers from a pool.
  const { buffer, byteOffset } = Buffer.from(workspace.viewOf({ address, length: wordCount * 4 }));
  return new Int32Array(buffer, byteOffset, wordCount);
}

/**
 * The struct at the start of `input`, or `undefined` if that does not hold a whole one. Its binaries are views of
 * `encoded`, a lasting copy of the input, and are missing without one.
 */
export function parseStruct(
  workspace: Workspace,
  input: Span,
  encoded?: Buffer,
): { struct: Struct; length: number } | undefined {
  // Most footers have an entry for every three or four bytes.
  const index = indexOf(workspace, input, input.length + ENTRY_WORDS);
  return index && { struct: new Struct(index, 0, encoded), length: index[2]! };
}
