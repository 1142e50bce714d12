import { isDeepStrictEqual } from "node:util";
import type { Span } from "../../batch/arena.ts";
import { entryTypeOf } from "../../batch/literals.ts";
import { dropNulls, flatten } from "../../batch/select.ts";
import {
  ALL_VALID,
  type BytesVector,
  countValid,
  elementsOf,
  type LeafVector,
  type ListVector,
  OFFSET_BYTES,
  offsetsFromZero,
  type StructVector,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { type DataType, isNested } from "../../schema/types.ts";

// Nearly all cells are stored with the very bytes that were expected, and comparing those is faster than hashing them.

/** Whether two vectors of one length hold the same bytes. If not, their values may still be equal. */
export type IdentityTest = (expected: Vector, found: Vector) => boolean;

function sameBytes(workspace: Workspace, first: Span, second: Span): boolean {
  return Buffer.compare(workspace.viewOf(first), workspace.viewOf(second)) === 0;
}

function sameNulls(workspace: Workspace, first: Vector, second: Vector): boolean {
  const { length } = first;
  if (first.validity === ALL_VALID || second.validity === ALL_VALID)
    return countValid(workspace, first) === length && countValid(workspace, second) === length;
  return sameBytes(workspace, { address: first.validity, length }, { address: second.validity, length });
}

function sameLengths<Kind extends BytesVector | ListVector>(workspace: Workspace, first: Kind, second: Kind) {
  const length = (first.length + 1) * OFFSET_BYTES;
  const spanOfOffsets = (vector: Kind) => ({ address: offsetsFromZero(workspace, vector), length });
  return sameBytes(workspace, spanOfOffsets(first), spanOfOffsets(second));
}

/** Hashing takes each entry of a dictionary once, which for text is less work than to spell out every slot. */
function isCodedText(vector: LeafVector): boolean {
  return vector.kind === "dictionary" && vector.dictionary.kind === "bytes";
}

function sameLeaves(workspace: Workspace, expected: LeafVector, found: LeafVector): boolean {
  if (isCodedText(expected) || isCodedText(found)) return false;
  const first = flatten(workspace, dropNulls(workspace, expected));
  const second = flatten(workspace, dropNulls(workspace, found));
  if (first.kind !== second.kind) return false;
  if (first.kind === "bytes" && !sameLengths(workspace, first, second as BytesVector)) return false;
  return sameBytes(workspace, spanOf(workspace, first), spanOf(workspace, second));
}

function testOfValues(workspace: Workspace, expected: DataType, found: DataType): IdentityTest | undefined {
  if (!isNested(expected)) {
    if (!isDeepStrictEqual(expected, found)) return undefined;
    return (first, second) => sameLeaves(workspace, first as LeafVector, second as LeafVector);
  }
  if (expected.kind !== found.kind) return undefined;
  if (expected.kind === "struct") {
    const others = childrenOf(found);
    const tests = expected.fields.map(({ type }, place) =>
      identityTestOf(workspace, type, others[place]!.type),
    );
    if (tests.includes(undefined)) return undefined;
    const fieldOf = (struct: Vector, place: number) => (struct as StructVector).fields[place]!;
    return (first, second) =>
      tests.every((test, place) => test!(fieldOf(first, place), fieldOf(second, place)));
  }
  const test = identityTestOf(workspace, entryTypeOf(expected), entryTypeOf(found as typeof expected));
  if (!test) return undefined;
  return (first, second) => {
    const lists = [first, second] as [ListVector, ListVector];
    return (
      sameLengths(workspace, ...lists) &&
      test(elementsOf(workspace, lists[0]), elementsOf(workspace, lists[1]))
    );
  };
}

/** Nothing if the same bytes could mean other values in the two types. The found one has the expected one's shape. */
export function identityTestOf(
  workspace: Workspace,
  expected: DataType,
  found: DataType,
): IdentityTest | undefined {
  const sameValues = testOfValues(workspace, expected, found);
  return sameValues && ((first, second) => sameNulls(workspace, first, second) && sameValues(first, second));
}
