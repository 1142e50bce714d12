import { badInput, type LakeproofError, unsupported } from "../../../base/error.ts";
import type { Arena, Span } from "../../../batch/arena.ts";
import { vectorOfBytes } from "../../../batch/literals.ts";
import { widened } from "../../../batch/row-source.ts";
import type { Batch, FlatVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { typeName } from "../../../schema/type-syntax.ts";
import type { Field } from "../../../schema/types.ts";
import { damaged } from "../../damaged.ts";
import { BatchLayout, bytesOfVectors, type ChildSlots, type Failure } from "./layout.ts";
import { fewestBytes, planFields, type Step } from "./plan.ts";
import type { StoredField } from "./schema.ts";

/** Datums that lie back to back and fill a span, such as those of a block. */
export interface Run extends Span {
  rowCount: number;
}

export const BATCH_INPUT_BYTES = 1 << 20;
const BATCH_ROWS = 16_384;
/** A null takes a byte in a file and its full width in memory, so a batch's input does not bound its vectors. */
const BATCH_VECTOR_BYTES = 32 << 20;
const ROW_VECTOR_MEGABYTES = 512;
/** A first guess. */
const ENTRIES_PER_ROW = 4;

export function wrongLength(): LakeproofError {
  return damaged("the rows of a block do not take the bytes that it states");
}

function errorOf({ step, kind }: Failure): LakeproofError {
  if (kind === "tooDeep") {
    return unsupported(`A value of ${step.path} nests too deep to be skipped, or the file is damaged.`);
  }
  const cause =
    kind === "misfit"
      ? `is not a valid ${typeName(step.stored.field.type)}`
      : kind === "pastEnd"
        ? "runs past the end of its block"
        : "chooses a branch that its union lacks";
  return badInput(
    `A value of ${step.path} ${cause}. The file is damaged, or its data does not follow its schema.`,
  );
}

/** How many rows of each leading run make a batch. */
function rowsOfBatch(runs: Run[], rowLimit: number, byteLimit: number): number[] {
  const counts: number[] = [];
  let rowsLeft = rowLimit;
  let bytesLeft = byteLimit;
  for (const { rowCount, length } of runs) {
    const count = Math.min(rowCount, rowsLeft, Math.ceil((rowCount * bytesLeft) / Math.max(length, 1)));
    counts.push(count);
    rowsLeft -= count;
    bytesLeft -= length;
    if (count < rowCount || rowsLeft === 0 || bytesLeft <= 0) break;
  }
  return counts;
}

/** Decodes datums into vectors. It knows nothing of the container that they came in. */
export class DatumDecoder {
  readonly #workspace: Workspace;
  readonly #steps: Step[];
  readonly #fewestRowBytes: number;
  readonly #dictionaries = new Map<Step, FlatVector>();
  /** How many entries each list gets room for. A batch that needs more is decoded again. */
  readonly #capacities = new Map<Step, number>();
  #rowLimit = BATCH_ROWS;

  /** The symbols of enums stay in `arena`. */
  constructor(workspace: Workspace, fields: StoredField[], projection: Field[], arena: Arena) {
    this.#workspace = workspace;
    this.#steps = planFields(fields, projection);
    this.#fewestRowBytes = fewestBytes(fields);
    this.#addDictionaries(this.#steps, arena);
  }

  /** The runs must stay in memory until the last batch is taken. */
  *decode(runs: Run[]): Generator<Batch> {
    if (runs.some((run) => run.rowCount * this.#fewestRowBytes > run.length)) throw wrongLength();
    const { scratch } = this.#workspace;
    let rest = runs;
    while (rest.length > 0) {
      const mark = scratch.mark();
      const decoded = this.#decodeBatch(rest);
      if (!decoded) scratch.release(mark);
      else if (decoded.batch.rowCount > 0) yield decoded.batch;
      rest = decoded?.rest ?? rest;
    }
  }

  /**
   * Decodes up to `mostRows` datums from the start of `input`, which may end inside one unless it `isWhole`.
   * `undefined` if it ends inside the first.
   */
  decodeLeading(
    input: Span,
    mostRows: number,
    isWhole: boolean,
  ): { batch: Batch; byteLength: number } | undefined {
    const { scratch } = this.#workspace;
    const mark = scratch.mark();
    const mostInInput = Math.ceil((input.length + 1) / this.#fewestRowBytes);
    for (let wanted = Math.min(mostRows, mostInInput); wanted > 0; scratch.release(mark)) {
      const rowCount = Math.min(wanted, this.#rowLimit);
      const layout = this.#layOut(rowCount);
      if (!layout) continue;
      const cursor = layout.append(input, rowCount);
      if (cursor !== 0) {
        const batch = { rowCount, columns: layout.columns(this.#dictionaries) };
        return { batch, byteLength: cursor - input.address };
      }
      const failure = layout.failure();
      if (failure.kind === "pastEnd" && !isWhole) wanted = Math.floor(rowCount / 2);
      else this.#makeRoom(failure);
    }
    return undefined;
  }

  #addDictionaries(steps: Step[], arena: Arena): void {
    for (const step of steps.filter(({ isWanted }) => isWanted)) {
      const { storage } = step.stored;
      this.#addDictionaries(step.children, arena);
      if (storage.kind !== "enum") continue;
      // A dictionary is never empty.
      const symbols = storage.symbols.length > 0 ? storage.symbols : [""];
      const texts = symbols.map((symbol) => Buffer.from(symbol));
      this.#dictionaries.set(step, vectorOfBytes(this.#workspace, texts, undefined, arena));
    }
  }

  /** `undefined` if the batch has to be tried again, with the sizes that this attempt has changed. */
  #decodeBatch(runs: Run[]): { batch: Batch; rest: Run[] } | undefined {
    const counts = rowsOfBatch(runs, this.#rowLimit, widened(BATCH_INPUT_BYTES, this.#steps.length));
    const rowCount = counts.reduce((sum, count) => sum + count, 0);
    const layout = this.#layOut(rowCount);
    if (!layout) return undefined;
    const rest = runs.slice(counts.length);
    for (const [index, count] of counts.entries()) {
      const run = runs[index]!;
      const cursor = layout.append(run, count);
      if (cursor === 0) {
        this.#makeRoom(layout.failure());
        return undefined;
      }
      const length = run.address + run.length - cursor;
      if (count < run.rowCount) rest.unshift({ address: cursor, length, rowCount: run.rowCount - count });
      else if (length > 0) throw wrongLength();
    }
    return { batch: { rowCount, columns: layout.columns(this.#dictionaries) }, rest };
  }

  #layOut(rowCount: number): BatchLayout | undefined {
    const childSlots: ChildSlots = (step, slotCount) =>
      step.decoding === "entries" ? (this.#capacities.get(step) ?? rowCount * ENTRIES_PER_ROW) : slotCount;
    if (!this.#admit(rowCount, bytesOfVectors(this.#steps, rowCount, childSlots))) return undefined;
    return new BatchLayout(this.#workspace, this.#steps, rowCount, childSlots);
  }

  /** Throws unless the failure is a lack of room. */
  #makeRoom(failure: Failure): void {
    if (failure.kind !== "needsRoom") throw errorOf(failure);
    this.#capacities.set(failure.step, failure.entryCount * 2);
  }

  /** Whether a batch is small enough. If not, later ones have half the rows. */
  #admit(rowCount: number, vectorBytes: number): boolean {
    if (vectorBytes <= (rowCount > 1 ? BATCH_VECTOR_BYTES : ROW_VECTOR_MEGABYTES << 20)) return true;
    if (rowCount <= 1) {
      throw unsupported(
        `One row needs over ${ROW_VECTOR_MEGABYTES} MB of memory. The file is damaged, or its rows are too large.`,
      );
    }
    this.#rowLimit = Math.ceil(rowCount / 2);
    this.#capacities.clear();
    return false;
  }
}
