import {
  GATHERED_PAGE_BYTES,
  GatheredColumnLayout,
  GatheredOutputLayout,
  GatheredPageLayout,
  type Gathering,
  GatheringLayout,
  PageHeaderLayout,
} from "#kernels/parquet-read";
import type { Address, Span } from "../../../batch/arena.ts";
import { ALL_VALID, type Batch, type FlatVector, fixedVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Gatherer, SchemaTest } from "../../reader.ts";
import { CODECS } from "../enums.ts";
import { assemble, type ProjectionPlan } from "./assemble.ts";
import { loadPageCodec } from "./codecs.ts";
import type { Entries } from "./column-reader.ts";
import type { Footer } from "./footer.ts";
import { toLogical } from "./logical.ts";
import { matchesChecksum, plainBytesOf } from "./page-header.ts";
import { skipBytes } from "./raw-page.ts";
import { BATCH_ROWS, type FileContext } from "./row-group.ts";
import type { Column } from "./schema.ts";

/** More rows gain more from keeping their dictionaries. */
const MOST_GROUP_ROWS = 1 << 12;
const MOST_TESTED_ROWS = 1 << 30;
const MOST_PAGES = 1 << 14;
const INDEX_WORDS = 1 << 17;
/** Of the pages once they are decompressed, and of their entries. */
const MOST_BYTES = 1 << 23;
/** What the byte arrays of all columns may take, once dictionaries are resolved. */
const MOST_EXPANDED_BYTES = 3 << 22;

type Wanted = Pick<ProjectionPlan, "fields" | "columns">;

/** For files like the one with this footer, if they are worth it. */
export function openGatherer(context: FileContext, footer: Footer, wanted: Wanted): Gatherer | undefined {
  const [group] = footer.groups;
  if (!group || group.rowCount > MOST_GROUP_ROWS || wanted.columns.length === 0) return undefined;
  return new ParquetGatherer(context, footer, wanted, BATCH_ROWS);
}

/** It lists the first column, as `readFooter` checks that one, and decodes nothing. */
export function openSchemaTest(context: FileContext, footer: Footer): SchemaTest | undefined {
  const columns = footer.columns.slice(0, 1);
  if (footer.groups.length === 0 || columns.length === 0) return undefined;
  const gatherer = new ParquetGatherer(context, footer, { fields: [], columns }, MOST_TESTED_ROWS);
  return (file) => gatherer.add(file) !== undefined;
}

/** Decodes files whose footers differ from one file's only in their row groups. The kernels' `Gathering` tells how. */
class ParquetGatherer implements Gatherer {
  readonly #workspace: Workspace;
  readonly #codecs: FileContext["codecs"];
  readonly #fields: ProjectionPlan["fields"];
  readonly #columns: Column[];
  readonly #gathering: Address;
  #expandedBytes = 0;

  constructor(
    { workspace, codecs }: FileContext,
    footer: Footer,
    { fields, columns }: Wanted,
    mostRows: number,
  ) {
    const { scratch } = workspace;
    this.#workspace = workspace;
    this.#codecs = codecs;
    this.#fields = fields;
    this.#columns = columns.toSorted((first, second) => first.index - second.index);
    const wanted = this.#columns.map(({ index, width, physicalType, definition, slotRepetition }) => ({
      index,
      width,
      isBoolean: Number(physicalType === "BOOLEAN"),
      definition,
      repetition: slotRepetition,
    }));
    const [start, end] = footer.frame.map((bytes) => workspace.copyIn(bytes)) as [Span, Span];
    const gathering: Partial<Gathering> = {
      start: start.address,
      startLength: start.length,
      end: end.address,
      endLength: end.length,
      codec: footer.groups[0]!.chunkOf(columns[0]!).codec,
      chunkCount: footer.columns.length,
      columns: workspace.copyInStructs(GatheredColumnLayout, wanted).address,
      columnCount: wanted.length,
      index: scratch.allocate(INDEX_WORDS * 4),
      indexCapacity: INDEX_WORDS,
      pages: scratch.allocate(MOST_PAGES * GATHERED_PAGE_BYTES),
      mostPages: MOST_PAGES,
      mostRows,
      mostBytes: MOST_BYTES,
    };
    this.#gathering = workspace.copyInStructs(GatheringLayout, [gathering]).address;
  }

  add({ address, length }: Span): number | undefined {
    const rowCount = this.#workspace.kernels.listPages(this.#gathering, address, length);
    return rowCount < 0 ? undefined : rowCount;
  }

  async finish(): Promise<Batch | undefined> {
    const workspace = this.#workspace;
    const gathering = GatheringLayout.load(workspace.view, this.#gathering);
    const bodies = workspace.scratch.allocate(gathering.byteCount);
    if (!workspace.kernels.openPages(this.#gathering, bodies) || !(await this.#finishPages(gathering)))
      return undefined;
    const entries = new Map<Column, Entries>();
    for (const [place, column] of this.#columns.entries()) {
      const address = gathering.columns + place * GatheredColumnLayout.byteLength;
      const decoded = this.#decode(column, address, gathering.mostEntries);
      if (!decoded) return undefined;
      entries.set(column, decoded);
    }
    const { rowCount } = gathering;
    return { rowCount, columns: this.#fields.map((field) => assemble(workspace, field, entries, rowCount)) };
  }

  /** What the kernels leave undone: checksums, and codecs other than Snappy. */
  async #finishPages({ pages, pageCount, codec: id, hasChecksums }: Gathering): Promise<boolean> {
    const workspace = this.#workspace;
    const isDone = id === CODECS.snappy.id || id === CODECS.none.id;
    if (isDone && !hasChecksums) return true;
    if (!this.#codecs.has(id)) this.#codecs.set(id, await loadPageCodec(workspace, id));
    const codec = isDone ? undefined : this.#codecs.get(id);
    await codec?.releaseMemory();
    for (let number = 0; number < pageCount; number++) {
      const address = pages + number * GATHERED_PAGE_BYTES;
      const header = PageHeaderLayout.load(workspace.view, address);
      const page = GatheredPageLayout.load(workspace.view, address + PageHeaderLayout.byteLength);
      const stored = { address: page.stored, length: header.storedLength };
      if (!matchesChecksum(workspace, header, stored)) return false;
      const levelBytes = plainBytesOf(header);
      const body = { address: page.body, length: header.length - levelBytes };
      if (!codec || !header.isCompressed || body.length === 0) continue;
      if (codec.decompressInto(skipBytes(stored, levelBytes), body) !== body.length) return false;
    }
    return true;
  }

  #decode(column: Column, address: Address, mostEntries: number): Entries | undefined {
    const workspace = this.#workspace;
    const { scratch, kernels } = workspace;
    const { width } = column;
    const count = GatheredColumnLayout.load(workspace.view, address).entryCount;
    const definitions = column.definition && scratch.allocate(count);
    const repetitions = column.slotRepetition && scratch.allocate(count);
    const offsets = width === undefined ? scratch.allocate((count + 1) * 4) : 0;
    const indices = scratch.allocate(mostEntries * 4);
    const places = scratch.allocate(mostEntries * 4);
    const output = scratch.allocate(GatheredOutputLayout.byteLength);
    const capacity = width === undefined ? MOST_EXPANDED_BYTES - this.#expandedBytes : count * width;
    let isDecoded = false;
    const data = scratch.fill(capacity, (values) => {
      const { view } = workspace;
      GatheredOutputLayout.store(view, output, {
        definitions,
        repetitions,
        offsets,
        values,
        capacity,
        indices,
        places,
      });
      isDecoded = Boolean(kernels.decodeGathered(address, output));
      return width === undefined ? GatheredOutputLayout.load(view, output).length : capacity;
    });
    if (!isDecoded) return undefined;
    if (width === undefined) this.#expandedBytes += data.length;
    const length = GatheredColumnLayout.load(workspace.view, address).valueCount;
    const stored: FlatVector =
      width === undefined
        ? { kind: "bytes", length, validity: ALL_VALID, offsets, data: data.address }
        : fixedVector(data.address, width, length);
    return { count, definitions, repetitions, values: toLogical(workspace, column, stored) };
  }
}
