import type { Batch } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Field } from "../../schema/types.ts";
import { type HybridCalendar, NO_HYBRID_CALENDAR } from "../hybrid-calendar.ts";
import type {
  ColumnDetails,
  FileDetails,
  FileReader,
  Gatherer,
  OpenReader,
  SchemaTest,
  Split,
  SplitCursor,
} from "../reader.ts";
import { SchemaMemo } from "../schema-memo.ts";
import { assemble, leafColumnsOf, type Projected, planOf } from "./read/assemble.ts";
import { codecName } from "./read/codecs.ts";
import { type Footer, type RowGroup, readFooter } from "./read/footer.ts";
import { openGatherer, openSchemaTest } from "./read/gather.ts";
import { calendarOf, unstatedChunkBytes } from "./read/old-writers.ts";
import { type EntryBatch, type FileContext, GroupReader, readEntries } from "./read/row-group.ts";
import type { Column } from "./read/schema.ts";
import { statisticsOf } from "./read/statistics.ts";
import { isBySpark, settleTypes } from "./read/unstated-types.ts";
import { encodingName } from "./read/values.ts";

function splitsOf(workspace: Workspace, footer: Footer): Split[] {
  let byPath: Map<string, Column> | undefined;
  const isDivisible = footer.columns.every((column) => column.slotRepetition === 0);
  return footer.groups.map((group) => ({
    rowCount: group.rowCount,
    byteLength: group.byteLength,
    isDivisible,
    statistics(path) {
      byPath ??= new Map(footer.columns.map((column) => [JSON.stringify(column.path), column]));
      const column = byPath.get(JSON.stringify(path));
      return column && statisticsOf(workspace, footer, column, group.chunkOf(column));
    },
  }));
}

function columnDetailsOf(workspace: Workspace, footer: Footer, group: RowGroup): ColumnDetails[] {
  return footer.columns.map((column) => {
    const chunk = group.chunkOf(column);
    const { physicalType, width, path } = column;
    return {
      path,
      storedAs: physicalType === "FIXED_LEN_BYTE_ARRAY" ? `${physicalType}(${width})` : physicalType,
      encodings: chunk.metadata.integers(2).map(encodingName),
      compression: codecName(chunk.codec),
      byteLength: chunk.byteLength,
      uncompressedLength: chunk.uncompressedLength,
      ...statisticsOf(workspace, footer, column, chunk),
    };
  });
}

function detailsOf(workspace: Workspace, footer: Footer): FileDetails {
  const { createdBy, version, properties, groups } = footer;
  return {
    properties: {
      ...(createdBy !== undefined && { writer: createdBy }),
      ...(version !== undefined && { version: `${version}` }),
      ...(properties.size > 0 && { "metadata keys": [...properties.keys()].join(", ") }),
    },
    partName: "row group",
    parts: groups.map((group) => ({
      rowCount: group.rowCount,
      byteLength: group.byteLength,
      columns: columnDetailsOf(workspace, footer, group),
    })),
  };
}

function batchOf(workspace: Workspace, fields: Projected[], { rowCount, entries }: EntryBatch): Batch {
  return { rowCount, columns: fields.map((field) => assemble(workspace, field, entries, rowCount)) };
}

/** The type of INT96 may depend on the values, and a calendar's notes belong to one file. */
function hasOwnSchema(footer: Footer, calendar: HybridCalendar): boolean {
  return footer.columns.some(
    ({ physicalType, type }) =>
      (physicalType === "INT96" && !isBySpark(footer)) || (calendar.applies && type.kind === "timestamp"),
  );
}

/** A class, since V8 keeps an object literal's getters and generators, with all that they refer to, for long. */
class ParquetReader implements FileReader {
  readonly fields: Field[];
  readonly splits: Split[];
  readonly #context: FileContext;
  readonly #footer: Footer;
  readonly #calendar: HybridCalendar;

  constructor(context: FileContext, footer: Footer, calendar: HybridCalendar) {
    this.fields = footer.fields;
    this.splits = splitsOf(context.workspace, footer);
    this.#context = context;
    this.#footer = footer;
    this.#calendar = calendar;
  }

  get notes(): string[] {
    return [...this.#footer.notes, ...this.#calendar.notes];
  }

  async *read(split: number, projection: Field[]): AsyncGenerator<Batch> {
    const { workspace } = this.#context;
    const { fields, columns } = planOf(this.#footer.nodes, projection);
    for await (const batch of readEntries(this.#context, this.#footer.groups[split]!, columns)) {
      yield batchOf(workspace, fields, batch);
    }
  }

  openCursor(split: number, projection: Field[]): SplitCursor {
    const { workspace } = this.#context;
    const { fields, columns } = planOf(this.#footer.nodes, projection);
    const reader = new GroupReader(this.#context, this.#footer.groups[split]!, columns);
    return {
      async *read({ start, count }) {
        await reader.skipTo(start);
        while (reader.position < start + count)
          yield batchOf(workspace, fields, await reader.next(start + count));
      },
      close: () => reader.close(),
    };
  }

  gather(projection: Field[]): Gatherer | undefined {
    if (hasOwnSchema(this.#footer, this.#calendar)) return undefined;
    return openGatherer(this.#context, this.#footer, planOf(this.#footer.nodes, projection));
  }

  testSchema(): SchemaTest | undefined {
    return hasOwnSchema(this.#footer, this.#calendar)
      ? undefined
      : openSchemaTest(this.#context, this.#footer);
  }

  async claimsOfFile() {
    return [{ source: "the footer", path: [], slotCount: this.#footer.statedRowCount }];
  }

  async claimsOfSplit(split: number, projection: Field[]) {
    const { claimsOfGroup } = await import("./read/claims.ts");
    const { fields } = planOf(this.#footer.nodes, projection);
    return claimsOfGroup(this.#context, this.#footer, split, fields.flatMap(leafColumnsOf));
  }

  async details(): Promise<FileDetails> {
    return detailsOf(this.#context.workspace, this.#footer);
  }
}

export const openReader: OpenReader = async (workspace, file, options, memo = new SchemaMemo()) => {
  const footer = await readFooter(workspace, file, memo);
  const context: FileContext = {
    workspace,
    file,
    codecs: new Map(),
    unstatedBytes: unstatedChunkBytes(footer),
  };
  const calendar = options.keepsCalendar ? NO_HYBRID_CALENDAR : calendarOf(footer);
  if (hasOwnSchema(footer, calendar)) memo.forget();
  if (!footer.isKnown) {
    await settleTypes(context, footer);
    for (const column of calendar.applies ? footer.columns : []) {
      column.rebase = calendar.rebaseOf(column.type, column.physicalType === "INT96");
    }
  }
  return new ParquetReader(context, footer, calendar);
};
