import { setImmediate as nextTurn } from "node:timers/promises";
import { badInput } from "../base/error.ts";
import { sumBy } from "../base/sum.ts";
import type { Address, Arena } from "../batch/arena.ts";
import { createResolver } from "../batch/resolve.ts";
import { selectionOf, take } from "../batch/select.ts";
import { ALL_VALID, type Batch, intersectValidity, sliceVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { PartAudit } from "../filter/audit/audit.ts";
import type { Auditor } from "../filter/audit/auditor.ts";
import { createRowTest } from "../filter/evaluate.ts";
import { mayMatch } from "../filter/prune.ts";
import { fileError } from "../formats/file-error.ts";
import type { Split } from "../formats/reader.ts";
import { SchemaMemo } from "../formats/schema-memo.ts";
import { type Resolution, resolveSchema } from "../schema/resolve.ts";
import type { Field } from "../schema/types.ts";
import type { ThreadContext } from "../threads/recipe.ts";
import { narrowVectors } from "./columns.ts";
import { filesToGather, gatherFiles, shareConstants } from "./gather.ts";
import { withoutIds } from "./merge-schemas.ts";
import { type Note, notesOn } from "./notes.ts";
import { isRemote, openingPartsAhead } from "./open-ahead.ts";
import { openFile } from "./open-file.ts";
import { RangeReader } from "./range-reader.ts";
import type {
  DeleteMasks,
  FileDeletes,
  FileOutline,
  FilePart,
  OpenSource,
  RowMask,
  Scan,
  ScanFile,
  StoredFile,
} from "./scan.ts";
import { Sieve } from "./sieve.ts";
import { Backoff } from "./small-files.ts";

/** A smaller split has too few pages for a sieve to pay. */
const SMALLEST_SIFTED_SPLIT = 1 << 18;
const NO_ROWS: Batch = { rowCount: 0, columns: [] };

interface OpenPart extends OpenSource {
  file: ScanFile;
  resolution: Resolution;
  resolve(batch: Batch): Batch;
  mask?: RowMask;
  ranges: RangeReader;
  sieve?: Sieve;
}

/** A resolution, with what it was made from. */
interface Resolved extends Pick<StoredFile, "constants" | "identities"> {
  fields: Field[];
  resolution: Resolution;
}

function deletesOf(file: ScanFile): FileDeletes | undefined {
  return "path" in file ? file.deletes : undefined;
}

function isSameFile(first: ScanFile, second: ScanFile): boolean {
  return first.name === second.name && deletesOf(first)?.sequenceNumber === deletesOf(second)?.sequenceNumber;
}

export interface NumberedSplit extends Split {
  index: number;
}

/** One thread's means to read files under a scan. It keeps its last file open, so close it after use. */
export class Scanner {
  /** An entry for each audited part that was read to its end, until the caller takes it. */
  readonly audits: PartAudit[] = [];
  /** The files that the last batch of `readAll` came from. */
  sources: ScanFile[] = [];
  readonly #context: ThreadContext;
  readonly #workspace: Workspace;
  readonly #scan: Scan;
  readonly #wanted: Field[];
  readonly #test: ((batch: Batch) => Address) | undefined;
  /** What lasts as long as the open file. */
  readonly #arena: Arena;
  /** The values that the resolver fills in. */
  readonly #defaults: Arena;
  readonly #memo = new SchemaMemo();
  #open: OpenPart | undefined;
  #last: Resolved | undefined;
  #resolver: Pick<OpenPart, "resolution" | "resolve"> | undefined;
  #masks: DeleteMasks | undefined;
  #rowsLeft: number;

  constructor(context: ThreadContext, scan: Scan) {
    const { workspace } = context;
    const { filter, readFields, trustsIds, limit = Number.POSITIVE_INFINITY } = scan;
    this.#context = context;
    this.#workspace = workspace;
    this.#scan = scan;
    this.#wanted = trustsIds ? readFields : withoutIds(readFields);
    this.#test = filter && createRowTest(workspace, filter, readFields);
    this.#arena = workspace.createArena();
    this.#defaults = workspace.createArena();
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
      await this.#pause();
      if (this.#rowsLeft === 0) return;
    }
  }

  /** As `read`, for one part after another. Small files may share a batch. The readers' notes go into `notes`. */
  async *readAll(parts: FilePart[], notes?: Note[]): AsyncGenerator<Batch> {
    const backoff = new Backoff();
    let position = 0;
    let doneCount = 0;
    for (const part of openingPartsAhead(parts)) {
      if (this.#rowsLeft === 0) return;
      if (position++ < doneCount) continue;
      this.sources = [part.file];
      yield* this.read(part);
      const open = this.#open!;
      notes?.push(...notesOn(part.file.name, open.reader.notes));
      // A limit opens no file before its rows are needed, and an audit needs each file's own reader.
      if (this.#scan.limit !== undefined || part.isAudited) continue;
      if (!open.reader.gather || !("path" in open.file) || !backoff.isDue()) continue;
      const isPruned = open.reader.splits.some((split) => !this.#mayMatch(open.resolution, split));
      for (doneCount = position; ; ) {
        const files = filesToGather(open.file, parts, doneCount, isPruned);
        const count = files.length > 0 ? yield* this.#gather(open, files) : 0;
        if (count === 0) break;
        doneCount += count;
        await this.#pause();
      }
      backoff.record(doneCount > position);
    }
  }

  close(): void {
    this.#closeFile();
    this.#dropResolver();
    this.#masks?.close();
  }

  #closeFile(): void {
    this.#open?.ranges.close();
    this.#open?.sieve?.close();
    this.#open?.close();
    this.#open = undefined;
    this.#arena.reset();
  }

  /** Signals and messages arrive, and native codecs free their memory, only when the event loop turns. */
  async #pause(): Promise<void> {
    await nextTurn();
    this.#context.throwIfStopped();
  }

  /** Reads some of the first `files` with the reader of another, and gives their number. */
  async *#gather({ reader, resolution }: OpenPart, files: StoredFile[]): AsyncGenerator<Batch, number> {
    const workspace = this.#workspace;
    const mark = workspace.scratch.mark();
    let count = 0;
    // Other constants replace its resolver.
    this.#closeFile();
    try {
      const gatherer = reader.gather!(resolution.projection);
      for (const run of gatherer ? await gatherFiles(workspace, gatherer, files) : []) {
        const resolve = this.#resolverOf(this.#resolve(run.files[0]!, reader.fields));
        const batch = run.batch.rowCount > 0 ? this.#cut(resolve(run.batch)) : NO_ROWS;
        this.sources = run.files;
        if (batch.rowCount > 0) yield batch;
        count += run.files.length;
      }
    } catch {
      // The file at fault is read alone in its turn, and fails with its name.
    }
    workspace.scratch.release(mark);
    return count;
  }

  async *#decode({ file, splits, rows, isAudited, maySkipRows }: FilePart): AsyncGenerator<Batch> {
    try {
      const open = await this.#turnTo(file);
      const deletes = deletesOf(file);
      const chosen = splits && new Set(splits);
      const auditor = isAudited ? await this.#openAuditor(file, open) : undefined;
      let firstRow = 0;
      for (const [index, split] of open.reader.splits.entries()) {
        if (chosen ? !chosen.has(index) : !auditor && !this.#mayMatch(open.resolution, split)) {
          firstRow += split.rowCount ?? 0;
          continue;
        }
        if (deletes) open.mask ??= await this.#maskOf(deletes, open, auditor && this.audits);
        await auditor?.startSplit(index);
        const splitStart = firstRow;
        const sieve = maySkipRows ? this.#sieveFor(open, split) : undefined;
        for await (const range of sieve?.rangesIn(index, rows ?? { start: 0, count: split.rowCount! }) ?? [
          rows,
        ]) {
          if (range?.count === 0) {
            yield NO_ROWS;
            continue;
          }
          firstRow = splitStart + (range?.start ?? 0);
          const batches = range
            ? open.ranges.read(index, range)
            : open.reader.read(index, open.resolution.projection);
          for await (const stored of batches) {
            const batch = open.resolve(stored);
            const liveRows = open.mask?.(batch, firstRow);
            auditor?.add(stored, batch, liveRows);
            yield this.#cut(batch, liveRows);
            firstRow += batch.rowCount;
          }
        }
        if (sieve) firstRow = splitStart + split.rowCount!;
      }
      if (auditor) this.audits.push(auditor.finish());
    } catch (error) {
      throw fileError(file.name, error);
    }
  }

  /** A remote file fetches ahead for one reader at a time. */
  #sieveFor(open: OpenPart, { isDivisible, byteLength }: Split): Sieve | undefined {
    const { filter } = this.#scan;
    if (!filter || !isDivisible || byteLength < SMALLEST_SIFTED_SPLIT || isRemote(open.file))
      return undefined;
    const workspace = this.#workspace;
    open.sieve ??= workspace.constants.divertTo(
      this.#arena,
      () => new Sieve(workspace, open.reader, open.resolution, filter),
    );
    return open.sieve.isUseful ? open.sieve : undefined;
  }

  async #maskOf(deletes: FileDeletes, { reader }: OpenPart, audits?: PartAudit[]): Promise<RowMask> {
    this.#masks ??= await this.#context.open(this.#scan.masks!);
    const rowCount = sumBy(reader.splits, (split) => split.rowCount ?? 0);
    return this.#masks.maskOf(deletes, { scan: this.#scan, arena: this.#arena, rowCount, audits });
  }

  async #openAuditor(
    { name, claims }: Pick<StoredFile, "name" | "claims">,
    open: OpenPart,
  ): Promise<Auditor> {
    const { Auditor } = await import("../filter/audit/auditor.ts");
    const { reader, resolution, byteLength } = open;
    return Auditor.open(this.#workspace, { name, claims, reader, resolution, byteLength });
  }

  #resolve({ constants, identities }: Partial<StoredFile>, fields: Field[]): Resolution {
    const last = this.#last;
    if (last?.fields === fields && shareConstants(last, { constants, identities })) {
      return last.resolution;
    }
    const { nameMapping, storedNames, widensNumbers, missingIdsMessage } = this.#scan;
    if (missingIdsMessage && fields.some(({ id }) => id === undefined)) {
      throw badInput(missingIdsMessage);
    }
    const options = { nameMapping, storedNames, widensNumbers, constants, identities };
    const resolution = resolveSchema(fields, this.#wanted, options);
    this.#last = { fields, constants, identities, resolution };
    return resolution;
  }

  #resolverOf(resolution: Resolution): OpenPart["resolve"] {
    if (this.#resolver?.resolution === resolution) return this.#resolver.resolve;
    const workspace = this.#workspace;
    this.#dropResolver();
    const resolve = workspace.constants.divertTo(this.#defaults, () => createResolver(workspace, resolution));
    this.#resolver = { resolution, resolve };
    return resolve;
  }

  #dropResolver(): void {
    this.#resolver = undefined;
    this.#defaults.reset();
  }

  #mayMatch(resolution: Resolution, split: Split): boolean {
    const { filter } = this.#scan;
    return !filter || mayMatch(filter, resolution, split);
  }

  /** Applies the deletes, the filter and the limit. */
  #cut(batch: Batch, liveRows: Address = ALL_VALID): Batch {
    const { fields, readFields } = this.#scan;
    const passing = this.#test?.(batch) ?? ALL_VALID;
    const kept = intersectValidity(this.#workspace, liveRows, passing, batch.rowCount);
    const selection = kept === ALL_VALID ? undefined : selectionOf(this.#workspace, kept, batch.rowCount);
    const rowCount = Math.min(selection?.count ?? batch.rowCount, this.#rowsLeft);
    this.#rowsLeft -= rowCount;
    if (rowCount === 0) return NO_ROWS;
    const columns = readFields === fields ? batch.columns : narrowVectors(batch.columns, readFields, fields);
    if (rowCount === batch.rowCount) return { rowCount, columns };
    const taken = columns.map((vector) =>
      selection
        ? take(this.#workspace, vector, { ...selection, count: rowCount })
        : sliceVector(vector, 0, rowCount),
    );
    return { rowCount, columns: taken };
  }

  async #turnTo(file: ScanFile): Promise<OpenPart> {
    if (this.#open && isSameFile(this.#open.file, file)) return this.#open;
    this.#closeFile();
    const workspace = this.#workspace;
    const { reader, byteLength, close } = await ("source" in file
      ? this.#context.open(file.source)
      : openFile(workspace, file, this.#scan.text, this.#memo));
    try {
      const resolution = this.#resolve(file, reader.fields);
      const resolve = this.#resolverOf(resolution);
      const ranges = new RangeReader(reader, resolution.projection);
      this.#open = { file, reader, byteLength, resolution, resolve, ranges, close };
      return this.#open;
    } catch (error) {
      close();
      throw error;
    }
  }
}
