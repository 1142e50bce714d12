import { NO_ORDINAL_BYTE, PairingMode, PairingStateLayout, RowClass } from "#kernels/verify";
import type { Address } from "../../batch/arena.ts";
import { selectionOf } from "../../batch/select.ts";
import type { FixedVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";

const BUCKETS_PER_ROW = 2;

/** The expected rows of some partitions by their keys, in the scratch arena. Each is paired at most once. */
export class RowIndex {
  readonly #workspace: Workspace;
  readonly #rowCount: number;
  readonly #isFree: Address;
  readonly #state: Address;

  constructor(workspace: Workspace, { values: hashes, length: rowCount }: FixedVector) {
    const bucketCount = 2 ** Math.ceil(Math.log2(rowCount * BUCKETS_PER_ROW + 1));
    const buckets = workspace.filled(bucketCount * 4, NO_ORDINAL_BYTE);
    const links = workspace.scratch.allocate(rowCount * 4);
    const isFree = workspace.filled(rowCount, 1);
    const state = { hashes, buckets, bucketMask: bucketCount - 1, links, isFree };
    this.#workspace = workspace;
    this.#rowCount = rowCount;
    this.#isFree = isFree;
    this.#state = workspace.copyInStructs(PairingStateLayout, [state]).address;
    workspace.kernels.indexExpectedRows(this.#state, rowCount, PairingMode.first);
  }

  get guessCount(): number {
    return PairingStateLayout.load(this.#workspace.view, this.#state).guessCount;
  }

  /** Gives the uint32 ordinal of each found row. A joinable row that finds no partner becomes unmatched. */
  pair({ values, length }: FixedVector, classes: Address): Address {
    const { kernels, scratch } = this.#workspace;
    const ordinals = scratch.allocate(length * 4);
    kernels.pairJoinableRows(this.#state, values, classes, length, ordinals);
    return ordinals;
  }

  /** The same, if each found row has a key of its own, which is not null and which one expected row has. */
  pairOneToOne({ values, length }: FixedVector): Address | undefined {
    const workspace = this.#workspace;
    const { kernels } = workspace;
    if (kernels.hasNullKey(values, length)) return undefined;
    const ordinals = workspace.filled(length * 4, NO_ORDINAL_BYTE);
    const pairedCount = kernels.pairFoundRows(this.#state, values, length, PairingMode.only, ordinals);
    return pairedCount === length ? ordinals : undefined;
  }

  /** A `RowClass` byte for each expected row, by which those that were never paired are unmatched. */
  classesOfRest(): Address {
    const workspace = this.#workspace;
    const classes = workspace.filled(this.#rowCount, RowClass.joinable);
    const { indices, count } = selectionOf(workspace, this.#isFree, this.#rowCount);
    workspace.kernels.scatterByte(indices, count, RowClass.unmatched, classes);
    return classes;
  }
}
