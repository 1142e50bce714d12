import { appendVectors } from "../../../batch/append.ts";
import type { Span } from "../../../batch/arena.ts";
import { vectorOfLiterals } from "../../../batch/literals.ts";
import type { RowSource } from "../../../batch/row-source.ts";
import type { Selection } from "../../../batch/select.ts";
import {
  ALL_VALID,
  type FixedVector,
  type FlatVector,
  fixedVector,
  sliceVector,
  type Vector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { encodeFile } from "../../../formats/encode-file.ts";
import { createWriter } from "../../../formats/registry.ts";
import { widen } from "../../../generate/positions.ts";
import { type Field, INT64, type Literal, STRING } from "../../../schema/types.ts";
import { encodeDeletionVector } from "../../deletion-vector.ts";
import { CONTENT } from "../metadata.ts";
import { FILE_PATH_ID, POSITION_ID } from "../read/deletes.ts";
import type { RecordValues } from "./avro-records.ts";

// "Row-level Deletes" in Iceberg's table specification, and the Puffin specification.

export interface DeleteFile {
  extension: string;
  bytes: Uint8Array;
  /** Its `data_file` records, but for the path, the size and the partition. */
  entries: RecordValues[];
}

/** The rows to delete from one data file, in ascending order. */
export interface Positions {
  address: string;
  positions: Selection;
}

const POSITION_FIELDS: Field[] = [
  { id: FILE_PATH_ID, name: "file_path", type: STRING, nullable: false },
  { id: POSITION_ID, name: "pos", type: INT64, nullable: false },
];
const PUFFIN_MAGIC = Buffer.from("PFA1");
/** The id of the metadata column `_pos`. */
const ROW_POSITION_ID = 2147483645;

async function parquetDeletes(
  workspace: Workspace,
  fields: Field[],
  rows: RowSource,
  rowCount: number,
  entry: RecordValues,
): Promise<DeleteFile> {
  const sizes = fields.map(() => ({ typical: 8, largest: 8 }));
  const options = { parquet: { writeStatistics: false } };
  // A thread may write thousands of these files in one job, so a writer's tables must not outlast its file.
  const { scratch, constants } = workspace;
  const mark = constants.mark();
  const writer = await createWriter("parquet", workspace, {
    name: "deletes",
    seed: 0n,
    fields,
    sizes,
    options,
  });
  const bytes = scratch.scoped(() => encodeFile(workspace, writer, rows, rowCount));
  constants.release(mark);
  return {
    extension: writer.extension,
    bytes,
    entries: [{ ...entry, file_format: "PARQUET", record_count: BigInt(rowCount) }],
  };
}

/** For a few values. Those of a change feed are written as data files are. */
export function equalityDeletes(workspace: Workspace, field: Field, values: Literal[]): Promise<DeleteFile> {
  const entry = { content: CONTENT.equalityDeletes, equality_ids: [BigInt(field.id!)] };
  const read: RowSource["read"] = (_, start, count) =>
    vectorOfLiterals(workspace, field.type, values.slice(start, start + count));
  return parquetDeletes(workspace, [field], { read }, values.length, entry);
}

export async function positionDeletes(workspace: Workspace, files: Positions[]): Promise<DeleteFile> {
  const mark = workspace.scratch.mark();
  const sorted = files.toSorted((first, second) => (first.address < second.address ? -1 : 1));
  const addresses = sorted.map(({ address }) => address);
  const dictionary = vectorOfLiterals(workspace, STRING, addresses) as FlatVector;
  const paths = sorted.map(({ positions: { count: length } }, index): Vector => {
    const indices = workspace.scratch.allocate(length * 4);
    new Uint32Array(workspace.bytes.buffer, indices, length).fill(index);
    return { kind: "dictionary", length, validity: ALL_VALID, indices, dictionary };
  });
  const positions = sorted.map(({ positions: { indices, count } }) => fixedVector(indices, 4, count));
  const [allPaths, allPositions] = [
    appendVectors(workspace, paths),
    appendVectors(workspace, positions) as FixedVector,
  ];
  const read: RowSource["read"] = (column, start, count) =>
    column === 0
      ? sliceVector(allPaths, start, count)
      : fixedVector(widen(workspace, allPositions.values + start * 4, count), 8, count);
  const boundOf = (address: string): Literal => [[BigInt(FILE_PATH_ID), Buffer.from(address)]];
  const file = await parquetDeletes(workspace, POSITION_FIELDS, { read }, allPaths.length, {
    content: CONTENT.positionDeletes,
    // Readers find the data files that it applies to by these.
    lower_bounds: boundOf(addresses[0]!),
    upper_bounds: boundOf(addresses.at(-1)!),
    referenced_data_file: addresses.length === 1 ? addresses[0]! : null,
  });
  workspace.scratch.release(mark);
  return file;
}

/** Sets their bits in an `emptyBitmap`. */
export function markPositions(workspace: Workspace, { indices, count }: Selection, bitmap: Span): void {
  workspace.scratch.scoped(() =>
    workspace.kernels.markLongPositions(
      widen(workspace, indices, count),
      count,
      BigInt(bitmap.length * 8),
      bitmap.address,
    ),
  );
}

/** One Puffin file with a vector for each data file. */
export function deletionVectors(
  workspace: Workspace,
  files: { address: string; bitmap: Span }[],
): DeleteFile {
  let end = PUFFIN_MAGIC.length;
  const placed = files.map(({ address, bitmap }) => {
    const { blob, count } = encodeDeletionVector(workspace, bitmap);
    end += blob.length;
    return { address, count, blob, offset: end - blob.length };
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
