import { NO_ORDINAL_BYTE } from "#kernels/verify";
import type { Address } from "../../batch/arena.ts";
import { flatten } from "../../batch/select.ts";
import { ALL_VALID, type LeafVector, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { Inverse } from "../../generate/source.ts";
import { orderOf } from "../../schema/layout.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { batchParserOf, type ColumnPair, foundTypeOf, readerOf } from "../cells/columns.ts";
import { hashAlike, recaster } from "../cells/conform.ts";
import { shortcutOf, textRestorerOf } from "../cells/shortcuts.ts";
import { nanosecondsPerTick } from "../cells/values.ts";
import type { Segment } from "../expected/expected.ts";
import { withTypeRestored } from "../losses/registry.ts";

/** Whether the found key counts in the same units as the expected one. */
function countsAlike(key: ColumnPair): boolean {
  const { expected, isUnparsed } = key;
  const found = foundTypeOf(key);
  if (isUnparsed || !hashAlike(expected.type, found)) return false;
  const isSigned = (type: PrimitiveType) => orderOf(type) === "signed";
  const isNarrow = found.kind === "int" && found.bits < 64;
  if (isNarrow && isSigned(found as PrimitiveType) !== isSigned(expected.type as PrimitiveType)) return false;
  return nanosecondsPerTick(expected.type) === nanosecondsPerTick(found);
}

/** Gives the uint32 ordinal of each found row by its key. */
export function createKeyFinder(
  workspace: Workspace,
  segments: Segment[],
  invert: Inverse,
  key: ColumnPair,
): (found: Vector) => Address {
  const { kernels } = workspace;
  // A key whose type has changed still tells its row. Its column is then reported as different.
  const types = [key.expected.type, foundTypeOf(key)] as const;
  const recast = recaster(workspace, ...types, readerOf(key), withTypeRestored);
  const shortcut = key.isUnparsed
    ? batchParserOf(workspace, key)
    : (shortcutOf(workspace, ...types) ?? textRestorerOf(workspace, ...types));
  const needsRecast = !countsAlike(key);
  return (found) => {
    const inKeyType = needsRecast ? (shortcut?.(found as LeafVector) ?? recast.apply(found)) : found;
    const values = flatten(workspace, inKeyType as LeafVector);
    const { length, validity } = values;
    const isKnown = workspace.filled(length, 1);
    if (validity !== ALL_VALID) kernels.andBytes(isKnown, validity, length, isKnown);
    const rowNumbers = invert(values, isKnown);
    const ordinals = workspace.filled(length * 4, NO_ORDINAL_BYTE);
    for (const { start, count, base } of segments)
      kernels.placeRowNumbers(rowNumbers, isKnown, length, BigInt(start), count, base, ordinals);
    return ordinals;
  };
}
