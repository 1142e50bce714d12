import { PRIORITY_STEP } from "#kernels/profile";
import { literalOfSpan } from "../../batch/literals.ts";
import { type FlatVector, spanOf } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Literal, PrimitiveType } from "../../schema/types.ts";
import { MOST_SAMPLED_BYTES } from "./sketch.ts";

// Each row has a pseudo-random priority, and a sample is the rows up to a limit. The limit falls by fixed steps until
// they fit, so the sample ends the same however the rows were shared among threads.

const LIMIT_STEP = 0.75;
const HIGHEST_PRIORITY = 2 ** 32 - 1;

/** Rows as they travel between threads. Value `i` has the bytes from `offsets[i]` to `offsets[i + 1]`. */
export interface SampledRows {
  limit: number;
  priorities: Uint32Array;
  offsets: Uint32Array;
  bytes: Uint8Array;
}

/** A bounded sample of a field's values, which stay bytes until they are needed. */
export class RowSample {
  readonly #workspace: Workspace;
  readonly #priorities: Uint32Array;
  readonly #offsets: Uint32Array;
  #bytes = new Uint8Array();
  #count = 0;
  /** The first so many rows have been drained. They still count against the capacity. */
  #drainedCount = 0;
  #limit = HIGHEST_PRIORITY;

  constructor(workspace: Workspace, capacity: number) {
    this.#workspace = workspace;
    this.#priorities = new Uint32Array(capacity);
    this.#offsets = new Uint32Array(capacity + 1);
  }

  /** Slot 0 has the priority `first`, and each further one `PRIORITY_STEP` more. */
  add(values: FlatVector, first: number): void {
    const workspace = this.#workspace;
    const slots = workspace.scratch.allocate(values.length * 4);
    const count = this.#makeRoom(() =>
      workspace.kernels.sampleSlots(first, values.length, this.#limit, slots),
    );
    const memory = workspace.bytes;
    for (let index = 0; index < count; index++) {
      const slot = workspace.uint32At(slots, index);
      const { address, length } = spanOf(workspace, values, slot, 1);
      const priority = first + Math.imul(slot, PRIORITY_STEP);
      this.#append(priority, memory, address, address + Math.min(length, MOST_SAMPLED_BYTES));
    }
  }

  merge({ limit, priorities, offsets, bytes }: SampledRows): void {
    if (limit < this.#limit) this.#cut(limit);
    this.#makeRoom(() => priorities.reduce((count, priority) => count + Number(priority <= this.#limit), 0));
    for (let row = 0; row < priorities.length; row++)
      if (priorities[row]! <= this.#limit)
        this.#append(priorities[row]!, bytes, offsets[row]!, offsets[row + 1]!);
  }

  /** The rows that have come since the last call. */
  drain(): SampledRows {
    const [first, end] = [this.#drainedCount, this.#count];
    const offsets = this.#offsets.slice(first, end + 1);
    const bytes = this.#bytes.slice(0, offsets.at(-1));
    this.#offsets.fill(0, 0, end + 1);
    this.#drainedCount = end;
    return { limit: this.#limit, priorities: this.#priorities.slice(first, end), offsets, bytes };
  }

  /** In row order. */
  values(type: PrimitiveType): Literal[] {
    const workspace = this.#workspace;
    const offsets = this.#offsets;
    return workspace.scratch.scoped(() => {
      const { address } = workspace.copyIn(this.#bytes.subarray(0, offsets[this.#count]));
      const values: Literal[] = [];
      for (let row = 0; row < this.#count; row++) {
        const span = { address: address + offsets[row]!, length: offsets[row + 1]! - offsets[row]! };
        values.push(literalOfSpan(workspace, type, span));
      }
      return values;
    });
  }

  /** Lowers the limit until the new rows within it fit, and gives their count. */
  #makeRoom(countNewRows: () => number): number {
    let count = countNewRows();
    while (this.#count + count > this.#priorities.length) {
      this.#cut(Math.floor(this.#limit * LIMIT_STEP));
      count = countNewRows();
    }
    return count;
  }

  #cut(limit: number): void {
    const [priorities, offsets, count, drainedCount] = [
      this.#priorities,
      this.#offsets,
      this.#count,
      this.#drainedCount,
    ];
    this.#limit = limit;
    this.#count = 0;
    this.#drainedCount = 0;
    for (let row = 0, start = 0; row < count; row++) {
      const end = offsets[row + 1]!;
      if (priorities[row]! <= limit) {
        this.#append(priorities[row]!, this.#bytes, start, end);
        if (row < drainedCount) this.#drainedCount++;
      }
      start = end;
    }
  }

  #append(priority: number, source: Uint8Array, start: number, end: number): void {
    let target = this.#offsets[this.#count]!;
    if (target + end - start > this.#bytes.length) {
      const larger = new Uint8Array(2 * (target + MOST_SAMPLED_BYTES));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    const bytes = this.#bytes;
    // Most values are too short to repay a call of `set`.
    for (let position = start; position < end; position++) bytes[target++] = source[position]!;
    this.#priorities[this.#count++] = priority;
    this.#offsets[this.#count] = target;
  }
}
