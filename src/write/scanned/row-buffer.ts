import { appendCoded, appendVectors, copyFlat } from "../../batch/append.ts";
import type { Arena } from "../../batch/arena.ts";
import type { RowSource } from "../../batch/row-source.ts";
import { dropNulls, flatten } from "../../batch/select.ts";
import {
  type Batch,
  type Dictionary,
  type DictionaryVector,
  OFFSET_BYTES,
  sliceVector,
  type Vector,
} from "../../batch/vector.ts";
import { sliceBatch, weighVector } from "../../batch/weigh.ts";
import type { Workspace } from "../../batch/workspace.ts";

interface HeldBatch extends Batch {
  /** The number of its first row in the buffer. */
  start: number;
}

/** Fewer values are hashed sooner than their dictionary is copied and joined to others. */
const FEWEST_CODED_ROWS = 512;
const RESOLVING = { keepsDictionaries: false };

/** What the vector weighs once it is resolved, when its null slots of text are empty. */
function weighResolved(workspace: Workspace, vector: DictionaryVector): number {
  if (vector.dictionary.kind === "fixed") return weighVector(workspace, vector);
  const values = dropNulls(workspace, vector);
  return weighVector(workspace, values) + (vector.length - values.length) * OFFSET_BYTES;
}

/** Rows that are kept until there are enough for a row group. Writers pull them in any order. */
export class RowBuffer implements RowSource {
  rowCount = 0;
  byteLength = 0;
  readonly #workspace: Workspace;
  #batches: HeldBatch[] = [];
  /** The copies in the arena, by their sources. */
  readonly #dictionaries = new Map<Dictionary, Dictionary>();
  #arena: Arena;
  #spare: Arena;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#arena = workspace.createArena();
    this.#spare = workspace.createArena();
  }

  /** Copies the rows. */
  add({ rowCount, columns: sources }: Batch): void {
    const columns = sources.map((vector) => this.#workspace.scratch.scoped(() => this.#hold(vector)));
    this.#batches.push({ start: this.rowCount, rowCount, columns });
    this.rowCount += rowCount;
  }

  /** Without dictionaries, which may hold rows that were filtered out. */
  read(column: number, start: number, count: number): Vector {
    const workspace = this.#workspace;
    const parts = this.#partsOf(column, start, count);
    if (parts.length !== 1) return appendVectors(workspace, parts, workspace.scratch, RESOLVING);
    const only = parts[0]!;
    return only.kind === "dictionary" ? flatten(workspace, only) : only;
  }

  readCoded(column: number, start: number, count: number): Vector {
    const parts = this.#partsOf(column, start, count);
    const isCoded = parts.every((part) => part.kind === "dictionary");
    return isCoded ? appendCoded(this.#workspace, parts) : this.read(column, start, count);
  }

  /** Forgets the first rows. The rest are numbered from 0 again. */
  drop(count: number): void {
    const rest = this.#within(count, this.rowCount - count);
    [this.#arena, this.#spare] = [this.#spare, this.#arena];
    this.#batches = [];
    this.#dictionaries.clear();
    this.rowCount = 0;
    this.byteLength = 0;
    for (const { batch, from, length } of rest) this.add(sliceBatch(batch, from, length));
    this.#spare.reset();
  }

  /** A column's dictionary is kept if that at most doubles the memory that the rows take. */
  #hold(vector: Vector): Vector {
    const workspace = this.#workspace;
    if (
      vector.kind === "dictionary" &&
      (vector.length >= FEWEST_CODED_ROWS || this.#dictionaries.has(vector.dictionary))
    ) {
      const weight = weighResolved(workspace, vector);
      const source = vector.dictionary;
      if (!this.#dictionaries.has(source) && weighVector(workspace, source) <= weight) {
        this.#dictionaries.set(source, { ...copyFlat(workspace, source, this.#arena), isForeign: true });
      }
      const dictionary = this.#dictionaries.get(source);
      if (dictionary) {
        this.byteLength += weight;
        return appendVectors(workspace, [{ ...vector, dictionary }], this.#arena);
      }
    }
    const copy = appendVectors(workspace, [vector], this.#arena, RESOLVING);
    this.byteLength += weighVector(workspace, copy);
    return copy;
  }

  #partsOf(column: number, start: number, count: number): Vector[] {
    return this.#within(start, count).map(({ batch, from, length }) =>
      sliceVector(batch.columns[column]!, from, length),
    );
  }

  #within(start: number, count: number): { batch: Batch; from: number; length: number }[] {
    const end = start + count;
    return this.#batches
      .filter((batch) => batch.start < end && batch.start + batch.rowCount > start)
      .map((batch) => {
        const from = Math.max(start - batch.start, 0);
        return { batch, from, length: Math.min(end - batch.start, batch.rowCount) - from };
      });
  }
}
