import type { Address, Span } from "../../../batch/arena.ts";
import {
  asBytes,
  type BytesVector,
  type FixedVector,
  type FlatVector,
  lengthsOf,
  spanOf,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { ParquetEncoding, PhysicalType } from "../../../schema/parquet-options.ts";
import { bitWidthOf, encodeHybridBytes, hybridCapacity } from "./levels.ts";

// Encodings.md in parquet-format. The values are physical and without nulls; the bytes lie in the scratch arena.

export function encodePlain(workspace: Workspace, physicalType: PhysicalType, vector: FlatVector): Span {
  const { kernels, scratch } = workspace;
  const values = spanOf(workspace, vector);
  if (physicalType === "BOOLEAN") {
    return scratch.fill(Math.ceil(vector.length / 8), (out) =>
      kernels.packFlags(values.address, vector.length, out),
    );
  }
  if (vector.kind === "fixed") return values;
  const length = values.length + vector.length * 4;
  const address = scratch.allocate(length);
  kernels.encodeByteArrays(vector.offsets, vector.data, vector.length, address);
  return { address, length };
}

export function encodeIndices(
  workspace: Workspace,
  indices: Address,
  count: number,
  entryCount: number,
): Span {
  const bitWidth = bitWidthOf(Math.max(entryCount - 1, 0));
  return workspace.scratch.fill(1 + hybridCapacity(count, bitWidth), (out) => {
    workspace.bytes[out] = bitWidth;
    return 1 + workspace.kernels.encodeHybridIndices(indices, count, bitWidth, out + 1);
  });
}

function encodeDeltas(workspace: Workspace, values: Address, width: number, count: number): Span {
  // The last miniblock is padded to 32 values, and each block of 128 has a header.
  const capacity = (count + 32) * (width + 1) + 32;
  return workspace.scratch.fill(capacity, (out) => workspace.kernels.encodeDeltas(values, width, count, out));
}

function encodeDeltaLengths(workspace: Workspace, vector: BytesVector): Span[] {
  const lengths = lengthsOf(workspace, vector).values;
  return [encodeDeltas(workspace, lengths, 4, vector.length), spanOf(workspace, vector)];
}

function encodeDeltaStrings(workspace: Workspace, vector: BytesVector): Span[] {
  const { kernels, scratch } = workspace;
  const { offsets, data, length } = vector;
  const prefixLengths = scratch.allocate(length * 4);
  const suffixLengths = scratch.allocate(length * 4);
  const suffixes = scratch.fill(spanOf(workspace, vector).length, (out) =>
    kernels.splitPrefixes(offsets, data, length, prefixLengths, suffixLengths, out),
  );
  return [
    encodeDeltas(workspace, prefixLengths, 4, length),
    encodeDeltas(workspace, suffixLengths, 4, length),
    suffixes,
  ];
}

function encodeByteStreams(workspace: Workspace, { values, width, length }: FixedVector): Span[] {
  const address = workspace.scratch.allocate(width * length);
  workspace.kernels.splitByteStreams(values, width, length, address);
  // The streams differ in kind, so each is a part of its own to the compressor.
  const streamCount = width <= 16 ? width : 1;
  const each = (width * length) / streamCount;
  return Array.from({ length: streamCount }, (_, stream) => ({
    address: address + stream * each,
    length: each,
  }));
}

export function encodeValues(
  workspace: Workspace,
  encoding: Exclude<ParquetEncoding, "dictionary">,
  physicalType: PhysicalType,
  vector: FlatVector,
): Span[] {
  switch (encoding) {
    case "plain":
      return [encodePlain(workspace, physicalType, vector)];
    case "rle":
      return [
        encodeHybridBytes(
          workspace,
          { bytes: (vector as FixedVector).values, greatest: 1 },
          vector.length,
          true,
        ),
      ];
    case "delta_binary_packed": {
      const { values, width, length } = vector as FixedVector;
      return [encodeDeltas(workspace, values, width, length)];
    }
    case "delta_length_byte_array":
      return encodeDeltaLengths(workspace, vector as BytesVector);
    case "delta_byte_array":
      return encodeDeltaStrings(workspace, asBytes(workspace, vector));
    case "byte_stream_split":
      return encodeByteStreams(workspace, vector as FixedVector);
  }
}
