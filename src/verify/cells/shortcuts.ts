import type { Address } from "../../batch/arena.ts";
import { clearNulls } from "../../batch/expand.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { flatten, take } from "../../batch/select.ts";
import {
  ALL_VALID,
  allocateFixed,
  type BytesVector,
  countValid,
  type FixedVector,
  type LeafVector,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { INT64_DIGITS, orderOf } from "../../schema/layout.ts";
import {
  type DataType,
  isExactNumber,
  isNested,
  isNumber,
  isText,
  type PrimitiveType,
} from "../../schema/types.ts";
import { parseLeaf } from "../../text/parse-leaf.ts";
import { PIECE_BYTES, TextError } from "../../text/parse-pieces.ts";
import { toText } from "../../text/to-text.ts";
import { differInMeaning, isBytes, scaleOf } from "./values.ts";

const INT64_BYTES = 8;
const DOUBLE_BYTES = 8;

/** Converts a whole vector with kernels. If any value does not fit, it gives up and leaves them to go one by one. */
export type Shortcut = (found: LeafVector) => Vector | undefined;

/** Signed integers of any width as int64, if they all fit. */
export function asInt64(workspace: Workspace, { values, width, length }: FixedVector): Address | undefined {
  if (width === INT64_BYTES) return values;
  const resized = workspace.scratch.allocate(length * INT64_BYTES);
  return workspace.kernels.resizeIntegers(values, width, true, length, INT64_BYTES, resized)
    ? resized
    : undefined;
}

function plainValues(workspace: Workspace, found: LeafVector): FixedVector {
  return clearNulls(workspace, flatten(workspace, found)) as FixedVector;
}

/** A validity that may be changed. */
function copyValidity(workspace: Workspace, { validity, length }: Vector): Address {
  const copy = workspace.filled(length, 1);
  if (validity !== ALL_VALID) workspace.bytes.copyWithin(copy, validity, validity + length);
  return copy;
}

/** Gives numbers `places` more digits after the point, or fewer. */
function rescaler(workspace: Workspace, places: number): Shortcut {
  const power = 10n ** BigInt(Math.abs(places));
  const [multiplier, divisor] = places > 0 ? [power, 1n] : [1n, power];
  return (found) => {
    const { length, validity } = found;
    const digits = asInt64(workspace, plainValues(workspace, found));
    const out = allocateFixed(workspace, INT64_BYTES, length);
    const fits =
      digits !== undefined &&
      workspace.kernels.rescaleTicks(digits, validity, length, multiplier, divisor, out.values) < 0;
    return fits ? { ...out, validity } : undefined;
  };
}

/** Gives floats as the digits of numbers with this scale. */
function floatsAsDigits(workspace: Workspace, scale: number): Shortcut {
  const { kernels } = workspace;
  const powers = [2 ** scale, 5n ** BigInt(scale)] as const;
  return (found) => {
    const { values, width, length } = plainValues(workspace, found);
    const out = {
      ...allocateFixed(workspace, INT64_BYTES, length),
      validity: copyValidity(workspace, found),
    };
    const doubles = width === DOUBLE_BYTES ? values : out.values;
    if (doubles !== values) kernels.extendFloats(values, width, length, DOUBLE_BYTES, doubles);
    return kernels.digitsOfDoubles(doubles, length, ...powers, out.validity, out.values) ? out : undefined;
  };
}

/**
 * Takes text back to the values that it spells, or values back to their text. That is only for the types whose columns are
 * read and spelt just as their single values are.
 */
export function textRestorerOf(
  workspace: Workspace,
  expected: DataType,
  found: DataType,
): Shortcut | undefined {
  const other = (isText(found) ? expected : found) as PrimitiveType;
  const isSpeltAlike = isExactNumber(other) || other.kind === "boolean" || other.kind === "date";
  if (!isText(found))
    return isText(expected) && isSpeltAlike ? (values) => toText(workspace, other, values) : undefined;
  return isSpeltAlike || ["float", "time", "timestamp"].includes(other.kind)
    ? parser(workspace, other)
    : undefined;
}

function parser(workspace: Workspace, type: PrimitiveType): Shortcut {
  return (found) => {
    const { data, offsets, validity, length: count } = flatten(workspace, found) as BytesVector;
    const address = workspace.scratch.allocate(count * PIECE_BYTES);
    workspace.kernels.piecesOfBytes(data, offsets, validity, count, address);
    try {
      // As for an inferred type, only the canonical text is taken.
      const parsed = parseLeaf({ workspace, path: "", isJson: false, isInferred: true }, type, {
        address,
        count,
      });
      // The parser takes empty text for null.
      return countValid(workspace, parsed) === countValid(workspace, found) ? parsed : undefined;
    } catch (error) {
      if (error instanceof TextError) return undefined;
      throw error;
    }
  };
}

export function isSignedNumber(type: DataType): boolean {
  return isExactNumber(type) && orderOf(type as PrimitiveType) === "signed";
}

/** For the changes of storage that engines often make: a decimal's scale, a number as a float, and a UUID as text. */
export function shortcutOf(workspace: Workspace, expected: DataType, found: DataType): Shortcut | undefined {
  if (expected.kind === "uuid" && isText(found)) return parser(workspace, expected);
  const scale = scaleOf(expected);
  if (isSignedNumber(expected) && found.kind === "float" && scale >= 0 && scale <= INT64_DIGITS)
    return floatsAsDigits(workspace, scale);
  const places = scale - scaleOf(found);
  const canRescale = isSignedNumber(expected) && isSignedNumber(found) && Math.abs(places) <= INT64_DIGITS;
  return canRescale ? rescaler(workspace, places) : undefined;
}

/** For two types that are not nested and have no value in common. */
export function misfitsOf(workspace: Workspace, expected: DataType, found: DataType): Shortcut | undefined {
  const mayBeText = (type: DataType) => isText(type) || isBytes(type) || type.kind === "variant";
  const areApart =
    differInMeaning(expected, found) ||
    [isNumber, mayBeText].some((isOfSort) => isOfSort(expected) !== isOfSort(found));
  if (!areApart || isNested(found)) return undefined;
  return (vector) => {
    const validity = copyValidity(workspace, vector);
    workspace.kernels.markMisfits(validity, vector.length);
    const nulls = vectorOfLiterals(workspace, expected, [null]);
    const slots = { indices: workspace.filled(vector.length * 4, 0), count: vector.length };
    return { ...take(workspace, nulls, slots), validity };
  };
}
