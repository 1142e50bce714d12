import { resultTypeOf, type Transform } from "../schema/iceberg-transform.ts";
import { ticksPerDay } from "../schema/literal-time.ts";
import { isIntegral, type Literal, type PrimitiveType, TICKS_PER_SECOND } from "../schema/types.ts";
import { resizeIntegers, toShortestBigEndian } from "./expand.ts";
import { literalAt, vectorOfLiterals } from "./literals.ts";
import { flatten } from "./select.ts";
import {
  allocateFixed,
  type FixedVector,
  type FlatVector,
  flatArguments,
  type LeafVector,
  spanOf,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

const HOURS_PER_DAY = 24n;
const NANOSECONDS_PER_MICROSECOND = TICKS_PER_SECOND.ns / TICKS_PER_SECOND.us;

/** As int64, rounded down. */
function divide(workspace: Workspace, vector: FixedVector, divisor: bigint): FixedVector {
  const longs = resizeIntegers(workspace, vector, 8);
  if (divisor === 1n) return longs;
  const quotients = allocateFixed(workspace, 8, vector.length);
  workspace.kernels.floorDivideLongs(longs.values, longs.length, divisor, quotients.values);
  return quotients;
}

function countPeriods(
  workspace: Workspace,
  period: Transform["kind"],
  source: PrimitiveType,
  vector: FixedVector,
): FixedVector {
  const perDay = source.kind === "timestamp" ? ticksPerDay(source.unit) : 1n;
  const { values, length } = divide(workspace, vector, period === "hour" ? perDay / HOURS_PER_DAY : perDay);
  const counts = allocateFixed(workspace, 4, length);
  if (period === "day" || period === "hour") workspace.kernels.narrow64To32(values, length, counts.values);
  else workspace.kernels.countCalendarUnits(values, length, period === "month", counts.values);
  return counts;
}

function bucket(workspace: Workspace, count: number, source: PrimitiveType, vector: FlatVector): FixedVector {
  const buckets = allocateFixed(workspace, 4, vector.length);
  if (isIntegral(source) && source.kind !== "decimal") {
    // An instant falls into the same bucket in either unit.
    const divisor = source.kind === "timestamp" && source.unit === "ns" ? NANOSECONDS_PER_MICROSECOND : 1n;
    const longs = divide(workspace, vector as FixedVector, divisor);
    workspace.kernels.bucketLongs(longs.values, longs.length, count, buckets.values);
  } else {
    const bytes = source.kind === "decimal" ? toShortestBigEndian(workspace, vector as FixedVector) : vector;
    workspace.kernels.bucketByteStrings(...flatArguments(bytes), bytes.length, count, buckets.values);
  }
  return buckets;
}

export function truncate(
  workspace: Workspace,
  size: number,
  source: PrimitiveType,
  vector: FlatVector,
): FlatVector {
  const { kernels, scratch } = workspace;
  const { length } = vector;
  if (vector.kind === "fixed") {
    const cut = allocateFixed(workspace, vector.width, length);
    kernels.truncateIntegers(vector.values, vector.width, length, size, cut.values);
    return cut;
  }
  const offsets = scratch.allocate((length + 1) * 4);
  const data = scratch.allocate(spanOf(workspace, vector).length);
  kernels.truncateByteStrings(
    vector.data,
    vector.offsets,
    length,
    size,
    source.kind === "string",
    offsets,
    data,
  );
  return { ...vector, offsets, data };
}

function transformValues(
  workspace: Workspace,
  transform: Transform,
  source: PrimitiveType,
  vector: FlatVector,
): FlatVector {
  if (transform.kind === "bucket") return bucket(workspace, transform.size, source, vector);
  if (transform.kind === "truncate") return truncate(workspace, transform.size, source, vector);
  return countPeriods(workspace, transform.kind, source, vector as FixedVector);
}

/** The partition value of each slot, in the scratch arena. `source` is one of Iceberg's types. */
export function transformVector(
  workspace: Workspace,
  transform: Transform,
  source: PrimitiveType,
  vector: LeafVector,
): LeafVector {
  if (transform.kind === "identity") return vector;
  if (transform.kind === "void") return { ...vector, validity: workspace.filled(vector.length, 0) };
  if (vector.kind === "dictionary" && vector.dictionary.length < vector.length) {
    return { ...vector, dictionary: transformValues(workspace, transform, source, vector.dictionary) };
  }
  const values = transformValues(workspace, transform, source, flatten(workspace, vector));
  return { ...values, validity: vector.validity };
}

export function transformLiteral(
  workspace: Workspace,
  transform: Transform,
  source: PrimitiveType,
  literal: Literal,
): Literal {
  const resultType = resultTypeOf(transform, source);
  return workspace.scratch.scoped(() => {
    const vector = vectorOfLiterals(workspace, source, [literal]) as LeafVector;
    return literalAt(workspace, resultType, transformVector(workspace, transform, source, vector), 0);
  });
}
