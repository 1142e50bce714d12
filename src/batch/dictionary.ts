import { DictionaryStateLayout } from "#kernels/vector";
import type { Address, Arena } from "./arena.ts";
import { flatten, take } from "./select.ts";
import {
  ALL_VALID,
  type DictionaryVector,
  type FlatVector,
  flatArguments,
  type LeafVector,
  sliceVector,
  spanOf,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

export interface DictionaryLimits {
  entries: number;
  bytes: number;
}

const SAMPLE_SIZE = 1024;
/** A dictionary pays if each entry is used this often. */
const USES_PER_ENTRY = 4;
const GROWTH = 4;
/**
 * A hash collision costs a mispredicted branch, so dictionaries in this range of sizes get more buckets. Smaller
 * ones do not, since a wide table has thousands of them.
 */
const ROOMY_TABLE = { above: 255, upTo: 1 << 14 };

interface Table {
  state: Address;
  offsets: Address;
  data: Address;
  room: DictionaryLimits;
}

function allocateTable(workspace: Workspace, arena: Arena, room: DictionaryLimits): Table {
  const isRoomy = room.entries > ROOMY_TABLE.above && room.entries <= ROOMY_TABLE.upTo;
  const bucketBits = Math.ceil(Math.log2(room.entries + 1)) + (isRoomy ? 3 : 1);
  const buckets = workspace.filled(4 * 2 ** bucketBits, 0, arena);
  const offsets = arena.allocate((room.entries + 1) * 4);
  const data = arena.allocate(room.bytes);
  workspace.view.setUint32(offsets, 0);
  const fields = { buckets, bucketBits, offsets, data, mostEntries: room.entries, mostBytes: room.bytes };
  const state = workspace.copyInStructs(DictionaryStateLayout, [fields], arena).address;
  return { state, offsets, data, room };
}

/** Gathers the distinct values of several vectors, in the order in which they first come. */
export class DictionaryBuilder {
  readonly #workspace: Workspace;
  readonly #arena: Arena;
  readonly #width: number | undefined;
  readonly #limits: DictionaryLimits;
  #table: Table;
  /** Where the entries of the last source dictionary lie in this one; no table if at the same indices. */
  #known?: { dictionary: FlatVector; translation?: Address };

  /** It starts with so much `room`, and takes more from the arena as entries come, up to the limits. */
  constructor(
    workspace: Workspace,
    arena: Arena,
    width: number | undefined,
    limits: DictionaryLimits,
    room = limits,
  ) {
    this.#workspace = workspace;
    this.#arena = arena;
    this.#width = width;
    this.#limits = limits;
    this.#table = allocateTable(workspace, arena, room);
  }

  get size(): number {
    return DictionaryStateLayout.load(this.#workspace.view, this.#table.state).entryCount;
  }

  get entries(): FlatVector {
    const length = this.size;
    const { offsets, data } = this.#table;
    if (this.#width !== undefined)
      return { kind: "fixed", width: this.#width, length, validity: ALL_VALID, values: data };
    return { kind: "bytes", length, validity: ALL_VALID, offsets, data };
  }

  /** A uint32 index for each slot of a vector without nulls, or `undefined` once the limits are reached. */
  add(vector: LeafVector): Address | undefined {
    const { kernels, scratch } = this.#workspace;
    if (vector.kind !== "dictionary") return this.#intern(vector, scratch);

    const { dictionary, indices, length } = vector;
    if (dictionary.isForeign) {
      if (!this.#internUsed(vector)) return undefined;
    } else if (this.#known?.dictionary !== dictionary) {
      const wasEmpty = this.size === 0;
      const translation = this.#intern(dictionary, this.#arena);
      if (translation === undefined) return undefined;
      this.#known =
        wasEmpty && this.size === dictionary.length ? { dictionary } : { dictionary, translation };
    }
    const { translation } = this.#known!;
    if (translation === undefined) return indices;
    const translated = scratch.allocate(length * 4);
    kernels.gatherFixed(translation, 4, indices, length, translated);
    return translated;
  }

  /** Adds the entries that the resolved values would, in the same order, but hashes each only once. */
  #internUsed({ dictionary, indices, length }: DictionaryVector): boolean {
    const workspace = this.#workspace;
    const { kernels, scratch } = workspace;
    if (this.#known?.dictionary !== dictionary) {
      this.#known = { dictionary, translation: workspace.filled(dictionary.length * 4, 0xff, this.#arena) };
    }
    const translation = this.#known.translation!;
    const fresh = scratch.allocate(Math.min(length, dictionary.length) * 4);
    const count = kernels.listFreshEntries(indices, length, translation, fresh);
    const own = this.#intern(take(workspace, dictionary, { indices: fresh, count }), scratch);
    if (own !== undefined) kernels.scatter32(own, fresh, count, translation);
    return own !== undefined;
  }

  #intern(vector: FlatVector, arena: Arena): Address | undefined {
    const indices = arena.allocate(vector.length * 4);
    while (!this.#tryToIntern(vector, indices)) {
      if (!this.#grow()) return undefined;
    }
    return indices;
  }

  #tryToIntern(vector: FlatVector, indices: Address): boolean {
    const { kernels } = this.#workspace;
    return Boolean(kernels.internValues(this.#table.state, ...flatArguments(vector), vector.length, indices));
  }

  /** Moves the entries, at the same indices, to a table with more of the room that ran out. */
  #grow(): boolean {
    const { room } = this.#table;
    const { entries } = this;
    const lacking = entries.length === room.entries ? "entries" : "bytes";
    if (room[lacking] >= this.#limits[lacking]) return false;
    const more = Math.min(room[lacking] * GROWTH, this.#limits[lacking]);
    this.#table = allocateTable(this.#workspace, this.#arena, { ...room, [lacking]: more });
    return this.#tryToIntern(entries, this.#workspace.scratch.allocate(entries.length * 4));
  }
}

/** Whether a source dictionary is small enough to be taken whole, used or not, for so many values. */
export function isWorthKeeping(dictionary: FlatVector, valueCount: number): boolean {
  return dictionary.length * USES_PER_ENTRY <= valueCount;
}

/**
 * Doubled rows would look like repeated values, yet not make a dictionary pay, so the sample then takes every other
 * one.
 */
function sampleOf(workspace: Workspace, vector: LeafVector, hasDoubledRows: boolean): LeafVector {
  if (!hasDoubledRows || vector.length < 2 * SAMPLE_SIZE)
    return sliceVector(vector, 0, Math.min(vector.length, SAMPLE_SIZE));
  const indices = workspace.scratch.allocate(SAMPLE_SIZE * 4);
  workspace.kernels.fillSequence32(0, 2, SAMPLE_SIZE, indices);
  return take(workspace, vector, { indices, count: SAMPLE_SIZE });
}

/** Judges from the start of a vector without nulls whether `valueCount` values like these want a dictionary. */
export function looksRepetitive(
  workspace: Workspace,
  vector: LeafVector,
  valueCount: number,
  hasDoubledRows = false,
): boolean {
  if (vector.length === 0) return false;
  return workspace.scratch.scoped(() => {
    const sample = flatten(workspace, sampleOf(workspace, vector, hasDoubledRows));
    // What a sample would show of the most entries that pay. The builder gives up once it has more.
    const mostEntries = valueCount / USES_PER_ENTRY;
    const entries = Math.floor(mostEntries * (1 - Math.exp(-sample.length / mostEntries)));
    const limits = { entries, bytes: spanOf(workspace, sample).length };
    return new DictionaryBuilder(workspace, workspace.scratch, undefined, limits).add(sample) !== undefined;
  });
}
