import { truncate } from "../../batch/transforms.ts";
import {
  allocateFixed,
  type BytesVector,
  type FixedVector,
  type FlatVector,
  offsetsFromZero,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type DataType, DOUBLE, isText, type PrimitiveType, STRING } from "../../schema/types.ts";
import { asInt64, isSignedNumber, textRestorerOf } from "../cells/shortcuts.ts";
import { DOUBLE_DIGITS, scaleOf } from "../cells/values.ts";

// The operations from which a loss makes its usual result for a whole vector. They know nothing of any one loss.

const WORD_BYTES = 8;
const FLOAT: PrimitiveType = { kind: "float", bits: 32 };
/** A double holds every power of ten up to this one. */
const MOST_EXACT_POWER = 22;

/** Values whose null slots are zero or empty. */
export interface Column {
  type: DataType;
  vector: FlatVector;
}

/** Gives nothing where it cannot be exact for every value. */
export type BulkChange = (
  workspace: Workspace,
  column: Column,
  argument: string,
  foundType: DataType,
) => Column | undefined;

/** The found values in the expected type, or nothing where that cannot be exact for every value. */
export type BulkRestore = (workspace: Workspace, found: Column, type: DataType) => Vector | undefined;

/** Each integer becomes `floor((value + bias) / step) * factor`. */
export interface Steps {
  bias?: bigint;
  step?: bigint;
  factor?: bigint;
  /** Of the results, if it is another. */
  type?: DataType;
}

function wordsLike({ length, validity }: FlatVector, workspace: Workspace): FixedVector {
  return { ...allocateFixed(workspace, WORD_BYTES, length), validity };
}

function isDouble(type: DataType): boolean {
  return type.kind === "float" && type.bits === 64;
}

/** For the integers that store a signed type. */
export function inSteps(stepsOf: (type: DataType, argument: string) => Steps): BulkChange {
  return (workspace, { type: before, vector }, argument) => {
    const { bias = 0n, step = 1n, factor = 1n, type = before } = stepsOf(before, argument);
    if (![step, factor].every((each) => each > 0n && each === BigInt.asIntN(64, each))) return undefined;
    const values = asInt64(workspace, vector as FixedVector);
    const out = wordsLike(vector, workspace);
    const isExact =
      values !== undefined &&
      workspace.kernels.stepIntegers(values, vector.length, bias, step, factor, out.values);
    return isExact ? { type, vector: out } : undefined;
  };
}

/** The same stored values, read as another type. */
export function storedAs(typeOf: (type: DataType) => DataType): BulkChange {
  return (_, { type, vector }) => ({ type: typeOf(type), vector });
}

export const nearestDoubles: BulkChange = (workspace, column) => {
  const { type, vector } = column;
  if (isDouble(type)) return column;
  const scale = scaleOf(type);
  if (!isSignedNumber(type) || scale < 0 || scale > DOUBLE_DIGITS) return undefined;
  const digits = asInt64(workspace, vector as FixedVector);
  const out = wordsLike(vector, workspace);
  const isExact =
    digits !== undefined && workspace.kernels.doublesOfDigits(digits, vector.length, 10 ** scale, out.values);
  return isExact ? { type: DOUBLE, vector: out } : undefined;
};

export const nearestFloats: BulkChange = (workspace, ...rest) => {
  const doubles = nearestDoubles(workspace, ...rest)?.vector as FixedVector | undefined;
  if (!doubles) return undefined;
  const { length, validity } = doubles;
  const floats = allocateFixed(workspace, Float32Array.BYTES_PER_ELEMENT, length);
  workspace.kernels.narrowDoubles(doubles.values, length, floats.width, floats.values);
  return { type: FLOAT, vector: { ...floats, validity } };
};

export const doublesToPlaces: BulkChange = (workspace, { type, vector }, places) => {
  if (!isDouble(type) || Number(places) > MOST_EXACT_POWER) return undefined;
  const out = wordsLike(vector, workspace);
  const unit = Number(`1e${places}`);
  workspace.kernels.roundDoubles((vector as FixedVector).values, vector.length, unit, out.values);
  return { type, vector: out };
};

/** Gives the ASCII letters of the case of `firstLetter` the other one. */
export function withCaseSwitched(firstLetter: "A" | "a"): BulkChange {
  return (workspace, { type, vector }) => {
    const text = vector as BytesVector;
    const { address, length } = spanOf(workspace, text);
    const data = workspace.scratch.allocate(length);
    workspace.kernels.switchAsciiCase(address, length, firstLetter.charCodeAt(0), data);
    return { type, vector: { ...text, offsets: offsetsFromZero(workspace, text), data } };
  };
}

/** Counts characters in text. */
export const cutTo: BulkChange = (workspace, { type, vector }, length) =>
  vector.kind === "bytes"
    ? {
        type,
        vector: truncate(workspace, Number(length), isText(type) ? STRING : { kind: "binary" }, vector),
      }
    : undefined;

export const acrossText: BulkRestore = (workspace, found, type) =>
  textRestorerOf(workspace, type, found.type)?.(found.vector);

/** A time has many spellings, so the expected text is parsed. */
export const parsedAsTimes: BulkChange = (workspace, { type, vector }, _, foundType) => {
  const times = "unit" in foundType && textRestorerOf(workspace, foundType, type)?.(vector);
  return times ? { type: foundType, vector: times as FlatVector } : undefined;
};
