import type { Address } from "../../batch/arena.ts";
import { entryTypeOf } from "../../batch/literals.ts";
import { flatten } from "../../batch/select.ts";
import {
  ALL_VALID,
  type DictionaryVector,
  elementsOf,
  type FlatVector,
  flatArguments,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { orderOf } from "../../schema/layout.ts";
import { childrenOf } from "../../schema/traverse.ts";
import type { DataType, PrimitiveType } from "../../schema/types.ts";
import { nanosecondsPerTick } from "./values.ts";

export const HASH_BYTES = 8;
const HALF_BYTES = 2;
const DOUBLE_BYTES = 8;

function hashFlat(workspace: Workspace, type: PrimitiveType, vector: FlatVector, out: Address): void {
  const { kernels } = workspace;
  const { length } = vector;
  const order = orderOf(type);
  if (type.kind === "variant" && vector.kind === "bytes") {
    kernels.hashVariants(vector.offsets, vector.data, vector.validity, length, out);
  } else if (vector.kind === "bytes" || order === undefined || order === "bytes") {
    kernels.hashByteStrings(...flatArguments(vector), length, out);
  } else if ("unit" in type) {
    kernels.hashTicks(vector.values, nanosecondsPerTick(type), length, out);
  } else if (order !== "float") {
    kernels.hashIntegers(vector.values, vector.width, order === "signed", length, out);
  } else if (vector.width === HALF_BYTES) {
    kernels.extendFloats(vector.values, HALF_BYTES, length, DOUBLE_BYTES, out);
    kernels.hashFloats(out, DOUBLE_BYTES, length, out);
  } else {
    kernels.hashFloats(vector.values, vector.width, length, out);
  }
}

function hashEntries(
  workspace: Workspace,
  type: PrimitiveType,
  vector: DictionaryVector,
  out: Address,
): void {
  const { dictionary, indices, length } = vector;
  if (dictionary.length > length) hashFlat(workspace, type, flatten(workspace, vector), out);
  else
    workspace.kernels.gatherFixed(hashValues(workspace, type, dictionary), HASH_BYTES, indices, length, out);
}

function hashInto(workspace: Workspace, type: DataType, vector: Vector, out: Address): void {
  const { kernels } = workspace;
  const { length } = vector;
  switch (vector.kind) {
    case "fixed":
    case "bytes":
      hashFlat(workspace, type as PrimitiveType, vector, out);
      break;
    case "dictionary":
      hashEntries(workspace, type as PrimitiveType, vector, out);
      break;
    case "list": {
      const entryType = entryTypeOf(type as DataType & { kind: "list" | "map" });
      const entries = hashValues(workspace, entryType, elementsOf(workspace, vector));
      kernels.hashLists(vector.offsets, entries, type.kind === "list", length, out);
      break;
    }
    case "struct":
      workspace.bytes.fill(0, out, out + length * HASH_BYTES);
      for (const [index, field] of childrenOf(type).entries()) {
        kernels.foldHashes(hashValues(workspace, field.type, vector.fields[index]!), length, out);
      }
      kernels.finishHashes(out, length);
  }
}

/**
 * A uint64 for each slot, in the scratch arena. Equal values get equal hashes in any width, time unit or encoding;
 * all NaNs are equal, and the order of a map's entries does not count. Decimals must have one scale.
 */
export function hashValues(workspace: Workspace, type: DataType, vector: Vector): Address {
  const { scratch, kernels } = workspace;
  const out = scratch.allocate(vector.length * HASH_BYTES);
  scratch.scoped(() => hashInto(workspace, type, vector, out));
  if (vector.validity !== ALL_VALID) kernels.hashAbsent(vector.validity, vector.length, out);
  return out;
}
