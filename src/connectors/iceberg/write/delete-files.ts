import { crc32 } from "node:zlib";
import { unsupported } from "../../../base/error.ts";
import { vectorOfLiterals } from "../../../batch/literals.ts";
import type { RowSource } from "../../../batch/row-source.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { encodeFile } from "../../../formats/encode-file.ts";
import { createWriter } from "../../../formats/registry.ts";
import { type Field, INT64, type Literal, STRING } from "../../../schema/types.ts";
import { COOKIE_WITHOUT_RUNS, MAGIC, MOST_ARRAY_VALUES } from "../../deletion-vector.ts";
import { CONTENT } from "../metadata.ts";
import { FILE_PATH_ID, POSITION_ID } from "../read/deletes.ts";
import type { RecordValues } from "./avro-records.ts";

// "Row-level Deletes" in Iceberg's table specification, and the Puffin specification. For small tables.

export interface DeleteFile {
  extension: string;
  bytes: Uint8Array;
  /** Its `data_file` records, but for the path, the size and the partition. */
  entries: RecordValues[];
}

/** The rows to delete from one data file, in ascending order. */
export interface Positions {
  address: string;
  positions: number[];
}

const POSITION_FIELDS: Field[] = [
  { id: FILE_PATH_ID, name: "file_path", type: STRING, nullable: false },
  { id: POSITION_ID, name: "pos", type: INT64, nullable: false },
];
const PUFFIN_MAGIC = Buffer.from("PFA1");
/** The id of the metadata column `_pos`. */
const ROW_POSITION_ID = 2147483645;
const GREATEST_POSITION = 0xffff;

async function parquetDeletes(
  workspace: Workspace,
  fields: Field[],
  rows: Literal[][],
  entry: RecordValues,
): Promise<DeleteFile> {
  const sizes = fields.map(() => ({ typical: 8, largest: 8 }));
  const options = { parquet: { writeStatistics: false } };
  const writer = await createWriter("parquet", workspace, {
    name: "deletes",
    seed: 0n,
    fields,
    sizes,
    options,
  });
  const source: RowSource = {
    read(column, start, count) {
      const values = rows.slice(start, start + count).map((row) => row[column] ?? null);
      return vectorOfLiterals(workspace, fields[column]!.type, values);
    },
  };
  return {
    extension: writer.extension,
    bytes: encodeFile(workspace, writer, source, rows.length),
    entries: [{ ...entry, file_format: "PARQUET", record_count: BigInt(rows.length) }],
  };
}

export function equalityDeletes(workspace: Workspace, field: Field, values: Literal[]): Promise<DeleteFile> {
  const entry = { content: CONTENT.equalityDeletes, equality_ids: [BigInt(field.id!)] };
  return parquetDeletes(
    workspace,
    [field],
    values.map((value) => [value]),
    entry,
  );
}

export function positionDeletes(workspace: Workspace, files: Positions[]): Promise<DeleteFile> {
  const rows = files
    .toSorted((first, second) => (first.address < second.address ? -1 : 1))
    .flatMap(({ address, positions }) => positions.map((position) => [address, BigInt(position)]));
  return parquetDeletes(workspace, POSITION_FIELDS, rows, { content: CONTENT.positionDeletes });
}

function bigEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUint32BE(value);
  return bytes;
}

/** One Roaring bitmap of one array container, between its length and its checksum. */
function vectorBlob(positions: number[]): Buffer {
  if (positions.length > MOST_ARRAY_VALUES || positions.at(-1)! > GREATEST_POSITION)
    throw unsupported(
      `A deletion vector is written for at most ${MOST_ARRAY_VALUES} of a file's first 65,536 rows.`,
    );
  const bitmaps = [1, 0];
  const highKey = 0;
  const container = { keyAndCount: (positions.length - 1) << 16, offset: 16 };
  const head = Uint32Array.of(
    MAGIC,
    ...bitmaps,
    highKey,
    COOKIE_WITHOUT_RUNS,
    1,
    container.keyAndCount,
    container.offset,
  );
  const vector = Buffer.concat([Buffer.from(head.buffer), Buffer.from(Uint16Array.from(positions).buffer)]);
  return Buffer.concat([bigEndian(vector.length), vector, bigEndian(crc32(vector))]);
}

/** One Puffin file with a vector for each data file. */
export function deletionVectors(files: Positions[]): DeleteFile {
  let end = PUFFIN_MAGIC.length;
  const placed = files.map(({ address, positions }) => {
    const blob = vectorBlob(positions);
    end += blob.length;
    return { address, count: positions.length, blob, offset: end - blob.length };
  });
  const blobs = placed.map(({ address, count, blob, offset }) => ({
    type: "deletion-vector-v1",
    fields: [ROW_POSITION_ID],
    "snapshot-id": -1,
    "sequence-number": -1,
    offset,
    length: blob.length,
    properties: { "referenced-data-file": address, cardinality: String(count) },
  }));
  const footer = Buffer.from(JSON.stringify({ blobs }));
  const lengthAndFlags = Buffer.from(Uint32Array.of(footer.length, 0).buffer);
  const content = placed.map(({ blob }) => blob);
  return {
    extension: ".puffin",
    bytes: Buffer.concat([PUFFIN_MAGIC, ...content, PUFFIN_MAGIC, footer, lengthAndFlags, PUFFIN_MAGIC]),
    entries: placed.map(({ address, count, blob, offset }) => ({
      content: CONTENT.positionDeletes,
      file_format: "PUFFIN",
      record_count: BigInt(count),
      referenced_data_file: address,
      content_offset: BigInt(offset),
      content_size_in_bytes: BigInt(blob.length),
    })),
  };
}
