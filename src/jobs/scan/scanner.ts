import { setImmediate as nextTurn } from "node:timers/promises";
import type { Arena } from "../../batch/arena.ts";
import { createResolver } from "../../batch/resolve.ts";
import { type Selection, take } from "../../batch/select.ts";
import { type Batch, sliceVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { createSelector } from "../../filter/evaluate.ts";
import { mayMatch } from "../../filter/prune.ts";
import type { Split } from "../../formats/reader.ts";
import { type Resolution, resolveSchema } from "../../schema/resolve.ts";
import type { Field } from "../../schema/types.ts";
import { narrowVectors } from "./columns.ts";
import { withoutIds } from "./merge-schemas.ts";
import { fileError, openFile } from "./open-file.ts";
import type { FileOutline, FilePart, Scan, ScanFile } from "./scan.ts";
import { type OpenSource, SOURCES } from "./sources.ts";

interface OpenPart extends OpenSource {
  file: ScanFile;
  resolution: Resolution;
  resolve(batch: Batch): Batch;
}

export interface NumberedSplit extends Split {
  index: number;
}

/** One thread's means to read files under a scan. It keeps its last file open, so close it after use. */
export class Scanner {
  readonly #workspace: Workspace;
  readonly #scan: Scan;
  readonly #checkStopped: () => void;
  readonly #wanted: Field[];
  readonly #select: ((batch: Batch) => Selection) | undefined;
  /** What lasts as long as the open file. */
  readonly #arena: Arena;
  #open: OpenPart | undefined;
  #rowsLeft: number;

  /** `checkStopped` is called between batches, and throws to end the reading. */
  constructor(workspace: Workspace, scan: Scan, checkStopped: () => void) {
    const { filter, readFields, trustsIds, limit = Number.POSITIVE_INFINITY } = scan;
    this.#workspace = workspace;
    this.#scan = scan;
    this.#checkStopped = checkStopped;
    this.#wanted = trustsIds ? readFields : withoutIds(readFields);
    this.#select = filter && createSelector(workspace, filter, readFields);
    this.#arena = workspace.createArena();
    this.#rowsLeft = limit;
  }

  /** The splits of a file that can hold a wanted row. With an outline, the file stays closed. */
  async splitsOf(file: ScanFile, outline?: FileOutline): Promise<NumberedSplit[]> {
    try {
      const { fields, splits } = outline ?? (await this.#turnTo(file)).reader;
      const resolution = this.#resolve(file, fields);
      const numbered = splits.map((split, index) => ({ ...split, index }));
      return numbered.filter((split) => this.#mayMatch(resolution, split));
    } catch (error) {
      throw fileError(file.name, error);
    }
  }

  /** The wanted rows. No batch is empty, and each is valid until the next is asked for. */
  async *read(part: FilePart): AsyncGenerator<Batch> {
    const { scratch } = this.#workspace;
    const mark = scratch.mark();
    if (this.#rowsLeft === 0) return;
    for await (const batch of this.#decode(part)) {
      if (batch.rowCount > 0) yield batch;
      scratch.release(mark);
      // Signals and messages arrive, and native codecs free their memory, only when the event loop turns.
      await nextTurn();
      this.#checkStopped();
      if (this.#rowsLeft === 0) return;
    }
  }

  close(): void {
    this.#open?.close();
    this.#open = undefined;
    this.#arena.reset();
  }

  async *#decode({ file, splits }: FilePart): AsyncGenerator<Batch> {
    try {
      const open = await this.#turnTo(file);
      for (const split of splits ?? open.reader.splits.keys()) {
        if (!splits && !this.#mayMatch(open.resolution, open.reader.splits[split]!)) continue;
        for await (const batch of open.reader.read(split, open.resolution.projection)) {
          yield this.#cut(open.resolve(batch));
        }
      }
    } catch (error) {
      throw fileError(file.name, error);
    }
  }

  #resolve({ constants }: ScanFile, fields: Field[]): Resolution {
    return resolveSchema(fields, this.#wanted, { nameMapping: this.#scan.nameMapping, constants });
  }

  #mayMatch(resolution: Resolution, split: Split): boolean {
    const { filter } = this.#scan;
    return !filter || mayMatch(filter, resolution, split);
  }

  /** Applies the filter and the limit. */
  #cut(batch: Batch): Batch {
    const { fields, readFields } = this.#scan;
    const selection = this.#select?.(batch);
    const rowCount = Math.min(selection?.count ?? batch.rowCount, this.#rowsLeft);
    this.#rowsLeft -= rowCount;
    if (rowCount === 0) return { rowCount, columns: [] };
    const columns = selection ? narrowVectors(batch.columns, readFields, fields) : batch.columns;
    if (rowCount === batch.rowCount) return { rowCount, columns };
    const taken = columns.map((vector) =>
      selection
        ? take(this.#workspace, vector, { ...selection, count: rowCount })
        : sliceVector(vector, 0, rowCount),
    );
    return { rowCount, columns: taken };
  }

  async #openReader(file: ScanFile): Promise<OpenSource> {
    const workspace = this.#workspace;
    if (!("source" in file)) return openFile(workspace, file, this.#scan.text);
    const { openSource } = await SOURCES[file.kind]();
    return openSource(workspace, file.source as never);
  }

  async #turnTo(file: ScanFile): Promise<OpenPart> {
    if (this.#open?.file.name === file.name) return this.#open;
    this.close();
    const workspace = this.#workspace;
    const { reader, close } = await this.#openReader(file);
    try {
      const resolution = this.#resolve(file, reader.fields);
      const resolve = workspace.constants.divertTo(this.#arena, () => createResolver(workspace, resolution));
      this.#open = { file, reader, resolution, resolve, close };
      return this.#open;
    } catch (error) {
      close();
      throw error;
    }
  }
}
