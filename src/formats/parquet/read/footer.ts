import { badInput, unsupported } from "../../../base/error.ts";
import { sumBy } from "../../../base/sum.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Field } from "../../../schema/types.ts";
import { checkRange, type InputFile, readRange } from "../../../storage/input-file.ts";
import { damaged } from "../../damaged.ts";
import type { SchemaMemo } from "../../schema-memo.ts";
import { checkUnlistedBytes } from "../../unlisted-bytes.ts";
import { MAGIC } from "../enums.ts";
import { dataEndOf } from "./data-end.ts";
import { type Column, readSchema, type SchemaNode } from "./schema.ts";
import { parseStruct, type Struct } from "./thrift.ts";

const ENCRYPTED_MAGIC = "PARE";
const TRAILER_BYTES = 8;

export interface ColumnChunk {
  codec: number;
  offset: number;
  byteLength: number;
  uncompressedLength: number;
  /** Values and nulls. */
  entryCount: number;
  /** Its ColumnMetaData. */
  metadata: Struct;
  /** The ColumnChunk itself, which tells where the page index lies. */
  struct: Struct;
  /** Why its pages cannot be read. */
  obstacle?: string;
}

export interface Footer {
  fields: Field[];
  nodes: SchemaNode[];
  columns: Column[];
  /** Whether the schema is that of the last file, so that its types are settled. */
  isKnown: boolean;
  /** Its bytes before the count of rows, and after the row groups. Files that agree in these have one schema. */
  frame: [Buffer, Buffer];
  groups: RowGroup[];
  /** As the file states it, which may be less than its groups hold. */
  statedRowCount: number;
  version?: number;
  createdBy?: string;
  properties: Map<string, string>;
  /** A ColumnOrder for each column, or none at all. */
  orders: Struct[];
  notes: string[];
}

async function readMetadata(
  workspace: Workspace,
  file: InputFile,
): Promise<{ metadata: Struct; length: number }> {
  const fits = file.size >= MAGIC.length + TRAILER_BYTES;
  const trailer = fits ? await readRange(file, file.size - TRAILER_BYTES, TRAILER_BYTES) : Buffer.alloc(0);
  const magic = trailer.toString("latin1", 4);
  if (magic === ENCRYPTED_MAGIC) throw unsupported("The Parquet file is encrypted. Decrypt it first.");
  if (magic !== MAGIC) {
    throw badInput(`The file does not end with ${MAGIC}: it is cut short, or it is not Parquet.`);
  }
  const length = trailer.readUint32LE();
  const encoded = await readRange(file, file.size - TRAILER_BYTES - length, length);
  const parsed = workspace.scratch.scoped(() => parseStruct(workspace, workspace.copyIn(encoded), encoded));
  if (!parsed?.struct.has(4)) throw damaged("its footer cannot be parsed");
  return { metadata: parsed.struct, length };
}

/** Some writers repeat a chunk's metadata after its pages, which takes less room than the footer does. */
function checkEnding(file: InputFile, groups: Struct[], footerLength: number): Promise<string[]> {
  const footerStart = file.size - TRAILER_BYTES - footerLength;
  const dataEnd = dataEndOf(groups, footerStart - footerLength);
  return checkUnlistedBytes(file, { dataEnd, footerStart, slack: footerLength, magic: MAGIC });
}

function obstacleOf(chunk: Struct): string | undefined {
  if (chunk.has(8)) return "The column is encrypted. Decrypt the file, or leave the column out.";
  return chunk.text(1) ? `The values lie in another file, ${chunk.text(1)}. Read that one.` : undefined;
}

function readChunk(file: InputFile, chunk: Struct, column: Column, rowCount: number): ColumnChunk {
  const metadata = chunk.child(3);
  const entryCount = metadata.count(5);
  if (column.slotRepetition === 0 ? entryCount !== rowCount : entryCount < rowCount) {
    throw damaged(`column ${column.path.join(".")} has ${entryCount} values for ${rowCount} rows`);
  }
  // Some writers state 0 for a page that they did not write.
  const [dataOffset, dictionaryOffset] = [metadata.count(9), metadata.integer(11) ?? 0];
  const offset = dictionaryOffset > 0 ? Math.min(dictionaryOffset, dataOffset || Infinity) : dataOffset;
  const byteLength = metadata.count(7);
  const obstacle = obstacleOf(chunk);
  if (!obstacle) checkRange(file, offset, byteLength);
  const uncompressedLength = metadata.count(6);
  return {
    codec: metadata.count(4),
    offset,
    byteLength,
    uncompressedLength,
    entryCount,
    metadata,
    struct: chunk,
    obstacle,
  };
}

/** Its chunks are looked at only when they are asked for. */
export class RowGroup {
  readonly rowCount: number;
  readonly #file: InputFile;
  readonly #struct: Struct;
  readonly #columns: Column[];
  #chunks: Struct[] | undefined;

  constructor(file: InputFile, struct: Struct, columns: Column[]) {
    this.rowCount = struct.count(3);
    this.#file = file;
    this.#struct = struct;
    this.#columns = columns;
  }

  /** As the group states it, where it does. */
  get byteLength(): number {
    const stated = this.#struct.integer(6) ?? 0;
    if (stated > 0 && stated <= this.#file.size) return stated;
    return sumBy(this.#columns, (column) => this.chunkOf(column).byteLength);
  }

  chunkOf(column: Column): ColumnChunk {
    this.#chunks ??= this.#struct.children(1);
    if (this.#chunks.length !== this.#columns.length) {
      throw damaged("a row group has other columns than the schema");
    }
    return readChunk(this.#file, this.#chunks[column.index]!, column, this.rowCount);
  }
}

export async function readFooter(workspace: Workspace, file: InputFile, memo: SchemaMemo): Promise<Footer> {
  const { metadata, length } = await readMetadata(workspace, file);
  const groupStructs = metadata.children(4);
  const notes = await checkEnding(file, groupStructs, length);
  let isKnown = true;
  const frame = metadata.bytesAround(2, 3, 4);
  const key = `parquet ${frame[0].toString("latin1")}${frame[1].toString("latin1")}`;
  const { fields, nodes, columns, properties, createdBy } = memo.recall(key, () => {
    isKnown = false;
    const schema = readSchema(metadata.children(2));
    return {
      fields: schema.nodes.map((node) => node.field),
      ...schema,
      properties: new Map(metadata.children(5).map((pair) => [pair.text(1) ?? "", pair.text(2) ?? ""])),
      createdBy: metadata.text(6),
    };
  });
  const groups = groupStructs.map((group) => new RowGroup(file, group, columns));
  // A count of rows is all that some scans read, so one column has to bear it out.
  for (const group of groups) if (columns[0]) group.chunkOf(columns[0]);
  // Old writers state too few rows for the file, but none states too many.
  if (sumBy(groups, (group) => group.rowCount) < metadata.count(3)) {
    throw damaged("its row groups hold fewer rows than it states");
  }
  return {
    fields,
    nodes,
    columns,
    isKnown,
    frame,
    groups,
    statedRowCount: metadata.count(3),
    version: metadata.integer(1),
    createdBy,
    properties,
    orders: metadata.children(7),
    notes,
  };
}
