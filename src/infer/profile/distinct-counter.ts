import { DistinctEntryLayout, DistinctTableLayout } from "#kernels/profile";
import type { Address, Arena } from "../../batch/arena.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { FEW_VALUES } from "./sketch.ts";

const BUCKET_BYTES_PER_ENTRY = 8;

/** One in `2 ** level` of the distinct values, chosen by their hashes, each with its exact count. */
export interface DistinctEntries {
  level: number;
  entries: Uint8Array;
}

export interface DistinctSample {
  level: number;
  /** Plain arrays, since a wide table has a million of these values. */
  hashes: BigUint64Array;
  counts: number[];
}

/** Counts a bounded sample of distinct values. The kernel tells how. */
export class DistinctCounter {
  readonly #workspace: Workspace;
  readonly #address: Address;

  constructor(workspace: Workspace, arena: Arena, capacity: number) {
    const entries = arena.allocate((capacity + 1) * DistinctEntryLayout.byteLength);
    const buckets = workspace.filled(capacity * BUCKET_BYTES_PER_ENTRY, 0, arena);
    this.#workspace = workspace;
    this.#address = workspace.copyInStructs(
      DistinctTableLayout,
      [{ entries, buckets, capacity }],
      arena,
    ).address;
  }

  get #table() {
    return DistinctTableLayout.load(this.#workspace.view, this.#address);
  }

  /** Gives the slots of the values that were not seen before, until `FEW_VALUES` distinct ones are known. */
  add(hashes: Address, count: number): number[] {
    const workspace = this.#workspace;
    const sizeBefore = this.#table.size;
    const slots = workspace.scratch.allocate(FEW_VALUES * 4);
    workspace.kernels.countDistinctHashes(this.#address, hashes, count, slots, FEW_VALUES);
    const { size, level } = this.#table;
    if (level > 0 || size > FEW_VALUES) return [];
    return Array.from({ length: size - sizeBefore }, (_, index) =>
      workspace.uint32At(slots, sizeBefore + index),
    );
  }

  merge({ level, entries }: DistinctEntries): void {
    const workspace = this.#workspace;
    const count = entries.length / DistinctEntryLayout.byteLength;
    workspace.scratch.scoped(() =>
      workspace.kernels.mergeDistinctEntries(this.#address, workspace.copyIn(entries).address, count, level),
    );
  }

  /** Empties the table. It keeps its level, which that of all rows cannot be below. */
  drain(): DistinctEntries {
    const workspace = this.#workspace;
    const table = this.#table;
    const length = table.size * DistinctEntryLayout.byteLength;
    workspace.bytes.fill(0, table.buckets, table.buckets + table.capacity * BUCKET_BYTES_PER_ENTRY);
    DistinctTableLayout.store(workspace.view, this.#address, { ...table, size: 0 });
    return { level: table.level, entries: workspace.copyOut({ address: table.entries, length }) };
  }

  toSample(): DistinctSample {
    const { entries, size, level } = this.#table;
    const { view } = this.#workspace;
    const hashes = new BigUint64Array(size);
    const counts: number[] = [];
    for (let index = 0; index < size; index++) {
      const { hash, count } = DistinctEntryLayout.load(
        view,
        entries + index * DistinctEntryLayout.byteLength,
      );
      hashes[index] = hash;
      counts.push(Number(count));
    }
    return { level, hashes, counts };
  }
}
