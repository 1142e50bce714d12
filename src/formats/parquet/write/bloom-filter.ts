import { sumBy } from "../../../base/sum.ts";
import type { Address, Arena, Span } from "../../../batch/arena.ts";
import { flatten } from "../../../batch/select.ts";
import { flatArguments, type LeafVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { LeafColumn } from "./columns.ts";
import { toPhysical } from "./physical.ts";
import { ThriftWriter } from "./thrift.ts";

// BloomFilter.md in parquet-format, and `BloomFilterHeader` in parquet.thrift.

const DEFAULT_FPP = 0.01;
const BLOCK_BYTES = 32;
/** Arrow and parquet-java read no larger one. */
const MOST_BYTES = 1 << 27;
const BITS_PER_VALUE = 8;
const HASH_BYTES = 8;
/** Some blocks get more than their share of values, which the formula for an even spread leaves out. */
const UNEVEN_SPREAD = 1.25;

/** A power of two, which Arrow's reader demands. */
function bytesFor(distinctCount: number, fpp: number): number {
  const bits = (BITS_PER_VALUE * distinctCount * UNEVEN_SPREAD) / -Math.log1p(-(fpp ** (1 / BITS_PER_VALUE)));
  return Math.min(2 ** Math.ceil(Math.log2(Math.max(bits / 8, BLOCK_BYTES))), MOST_BYTES);
}

/** Keeps the hashes of a column chunk's values, since the filter's size depends on how many are distinct. */
export class BloomFilterBuilder {
  readonly #workspace: Workspace;
  readonly #arena: Arena;
  readonly #column: LeafColumn;
  readonly #batches: { hashes: Address; count: number }[] = [];

  /** The arena must last until the column chunk is finished. */
  constructor(workspace: Workspace, arena: Arena, column: LeafColumn) {
    this.#workspace = workspace;
    this.#arena = arena;
    this.#column = column;
  }

  /** `values` has no nulls. */
  add(values: LeafVector): void {
    const workspace = this.#workspace;
    const count = values.length;
    const hashes = this.#arena.allocate(count * HASH_BYTES);
    const stored = toPhysical(workspace, this.#column, flatten(workspace, values));
    workspace.kernels.hashForParquetFilter(...flatArguments(stored), count, hashes);
    this.#batches.push({ hashes, count });
  }

  /** The header and the bits, in the output arena. */
  finish(): Span[] {
    const workspace = this.#workspace;
    const { bloomFilterFpp = DEFAULT_FPP } = this.#column.options;
    // A filter with room for all the values counts the distinct ones, but for its few false positives.
    const roomy = bytesFor(
      sumBy(this.#batches, ({ count }) => count),
      DEFAULT_FPP,
    );
    const { distinctCount } = workspace.scratch.scoped(() => this.#fill(roomy, workspace.scratch));
    const { bits } = this.#fill(bytesFor(distinctCount, bloomFilterFpp), workspace.output);
    const header = new ThriftWriter().i32(1, bits.length);
    // The algorithm, the hash and the compression: split blocks, xxHash and none.
    for (const id of [2, 3, 4]) header.begin(id).begin(1).end().end();
    return [workspace.copyIn(header.finish(), workspace.output), bits];
  }

  #fill(length: number, arena: Arena): { bits: Span; distinctCount: number } {
    const workspace = this.#workspace;
    const address = workspace.filled(length, 0, arena);
    const distinctCount = sumBy(this.#batches, ({ hashes, count }) =>
      workspace.kernels.addToParquetFilter(hashes, count, address, length),
    );
    return { bits: { address, length }, distinctCount };
  }
}
