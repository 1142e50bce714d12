import { type LakeproofError, unsupported } from "../../../base/error.ts";
import type { Span } from "../../../batch/arena.ts";
import { checkIndices } from "../../../batch/expand.ts";
import {
  ALL_VALID,
  allocateFixed,
  type FlatVector,
  fixedVector,
  sliceVector,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { ParquetEncoding } from "../../../schema/parquet-options.ts";
import { encodingSuits } from "../../../schema/parquet-storage.ts";
import { damaged } from "../../damaged.ts";
import { ENCODING_NAMES, ENCODINGS } from "../enums.ts";
import { decodeDeltaLengths, decodeDeltaStrings, decodeDeltas } from "./delta.ts";
import { hybridDecoder, type PageMemory, splitPrefixed } from "./hybrid.ts";
import { skipBytes, type ValueDecoder } from "./raw-page.ts";
import type { Column } from "./schema.ts";

interface StoredValues extends PageMemory {
  column: Column;
  data: Span;
  /** The page's entries, nulls included. */
  mostValues: number;
}

interface EncodedValues extends StoredValues {
  encoding: number;
  dictionary: FlatVector | undefined;
}

export function encodingName(encoding: number): string {
  return ENCODING_NAMES[encoding] ?? `encoding ${encoding}`;
}

export function usesDictionary(encoding: number): boolean {
  return encoding === ENCODINGS.dictionary || encoding === ENCODINGS.plain_dictionary;
}

function tooFew(): LakeproofError {
  return damaged("a page has too few values");
}

/** Hands out values that lie decoded in the page's memory. */
function slicesOf(vector: FlatVector): ValueDecoder {
  let taken = 0;
  return (count) => {
    taken += count;
    if (taken > vector.length) throw tooFew();
    return sliceVector(vector, taken - count, count);
  };
}

function plainByteArrays(workspace: Workspace, data: Span): ValueDecoder {
  const { kernels, scratch } = workspace;
  const end = data.address + data.length;
  let cursor = data.address;
  return (count) => {
    if (count * 4 > end - cursor) throw tooFew();
    const offsets = scratch.allocate((count + 1) * 4);
    const bytes = scratch.fill(end - cursor, (out) => {
      const length = kernels.decodeByteArrays(cursor, end, count, offsets, out);
      if (length < 0) throw tooFew();
      return length;
    });
    cursor += count * 4 + bytes.length;
    return { kind: "bytes", length: count, validity: ALL_VALID, offsets, data: bytes.address };
  };
}

export function plainDecoder({ workspace, allocate, column, data, mostValues }: StoredValues): ValueDecoder {
  const { width, physicalType } = column;
  if (width === undefined) return plainByteArrays(workspace, data);
  if (physicalType !== "BOOLEAN")
    return slicesOf(fixedVector(data.address, width, Math.floor(data.length / width)));
  const length = Math.min(mostValues, data.length * 8);
  const values = allocate(length);
  workspace.kernels.unpackFlags(data.address, length, false, values);
  return slicesOf(fixedVector(values, width, length));
}

function dictionaryDecoder(page: EncodedValues): ValueDecoder {
  const { workspace, data, dictionary } = page;
  if (!dictionary) throw damaged("a page refers to a dictionary that is missing");
  const decode = hybridDecoder(page, skipBytes(data, 1), workspace.bytes[data.address]!, 4);
  return (count) => {
    const indices = workspace.scratch.allocate(count * 4);
    decode(count, indices);
    checkIndices(workspace, indices, count, dictionary.length);
    return { kind: "dictionary", length: count, validity: ALL_VALID, indices, dictionary };
  };
}

function booleanRuns(page: EncodedValues): ValueDecoder {
  const { workspace } = page;
  const decode = hybridDecoder(page, splitPrefixed(workspace, page.data)[0], 1, 1);
  return (count) => {
    const vector = allocateFixed(workspace, 1, count);
    decode(count, vector.values);
    const countOf = (flag: number): number => workspace.kernels.countEqualBytes(vector.values, count, flag);
    if (countOf(0) + countOf(1) !== count) throw damaged("a boolean is neither true nor false");
    return vector;
  };
}

function byteStreams(workspace: Workspace, data: Span, width: number): ValueDecoder {
  const stride = data.length / width;
  if (!Number.isInteger(stride)) throw damaged("a page's byte streams differ in length");
  let taken = 0;
  return (count) => {
    if (taken + count > stride) throw tooFew();
    const vector = allocateFixed(workspace, width, count);
    workspace.kernels.joinByteStreams(data.address + taken, stride, width, count, vector.values);
    taken += count;
    return vector;
  };
}

export function valueDecoder(page: EncodedValues): ValueDecoder {
  const { workspace, column, data, mostValues } = page;
  if (usesDictionary(page.encoding)) return dictionaryDecoder(page);
  const name = encodingName(page.encoding);
  if (name === "RLE" && column.physicalType === "BOOLEAN") return booleanRuns(page);
  const encoding = name.toLowerCase() as ParquetEncoding;
  switch (encodingSuits(encoding, column.physicalType) && encoding) {
    case "plain":
      return plainDecoder(page);
    case "delta_binary_packed":
      return slicesOf(decodeDeltas(page, data, column.width!, mostValues).vector);
    case "delta_length_byte_array":
      return slicesOf(decodeDeltaLengths(page, data, mostValues));
    case "delta_byte_array":
      return slicesOf(decodeDeltaStrings(page, data, column.width, mostValues));
    case "byte_stream_split":
      return byteStreams(workspace, data, column.width!);
    default:
      throw unsupported(
        `lakeproof cannot read ${column.physicalType} in ${name}. Rewrite the file with another encoding.`,
      );
  }
}
