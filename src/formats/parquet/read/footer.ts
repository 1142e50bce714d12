import { LakeproofError } from "../../../schema/error.ts";
import { checkRange, type InputFile, readRange } from "../../../storage/input-file.ts";
import { damaged } from "../../damaged.ts";
import { MAGIC } from "../enums.ts";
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
  /** Why its pages cannot be read. */
  obstacle?: string;
}

export interface RowGroup {
  rowCount: number;
  byteLength: number;
  chunks: ColumnChunk[];
}

export interface Footer {
  nodes: SchemaNode[];
  columns: Column[];
  groups: RowGroup[];
  version?: number;
  createdBy?: string;
  properties: Map<string, string>;
  /** A ColumnOrder for each column, or none at all. */
  orders: Struct[];
}

async function readMetadata(file: InputFile): Promise<Struct> {
  const fits = file.size >= MAGIC.length + TRAILER_BYTES;
  const trailer = fits ? await readRange(file, file.size - TRAILER_BYTES, TRAILER_BYTES) : Buffer.alloc(0);
  const magic = trailer.toString("latin1", 4);
  if (magic === ENCRYPTED_MAGIC) throw new LakeproofError("The Parquet file is encrypted. Decrypt it first.");
  if (magic !== MAGIC) {
    throw new LakeproofError(`The file does not end with ${MAGIC}: it is cut short, or it is not Parquet.`);
  }
  const length = trailer.readUint32LE();
  const parsed = parseStruct(await readRange(file, file.size - TRAILER_BYTES - length, length));
  if (!parsed?.struct.has(4)) throw damaged("its footer cannot be parsed");
  return parsed.struct;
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
  return { codec: metadata.count(4), offset, byteLength, uncompressedLength, entryCount, metadata, obstacle };
}

function readGroup(file: InputFile, group: Struct, columns: Column[]): RowGroup {
  const rowCount = group.count(3);
  const structs = group.children(1);
  if (structs.length !== columns.length) throw damaged("a row group has other columns than the schema");
  const chunks = structs.map((chunk, index) => readChunk(file, chunk, columns[index]!, rowCount));
  return { rowCount, byteLength: chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0), chunks };
}

export async function readFooter(file: InputFile): Promise<Footer> {
  const metadata = await readMetadata(file);
  const { nodes, columns } = readSchema(metadata.children(2));
  const groups = metadata.children(4).map((group) => readGroup(file, group, columns));
  // Old writers state too few rows for the file, but none states too many.
  if (groups.reduce((sum, group) => sum + group.rowCount, 0) < metadata.count(3)) {
    throw damaged("its row groups hold fewer rows than it states");
  }
  return {
    nodes,
    columns,
    groups,
    version: metadata.integer(1),
    createdBy: metadata.text(6),
    properties: new Map(metadata.children(5).map((pair) => [pair.text(1) ?? "", pair.text(2) ?? ""])),
    orders: metadata.children(7),
  };
}
