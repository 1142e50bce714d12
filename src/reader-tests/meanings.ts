import { formatLiteral } from "../schema/literal-format.ts";
import { ticksPerDay } from "../schema/literal-time.ts";
import { childrenOf } from "../schema/traverse.ts";
import {
  type DataType,
  isExactNumber,
  isInstant,
  isNested,
  type Literal,
  type PrimitiveType,
  TICKS_PER_SECOND,
  TRAITS,
} from "../schema/types.ts";

// A reader gives values in types of its own. Two cells are the same if they mean the same.

type Key = (cell: Literal) => string;

/** For the cells of an expected type and of a found one, texts that are equal where the values are. */
export interface Meanings {
  expected: Key;
  found: Key;
  /** The found type has a coarser unit, so the expected values were rounded to it. */
  isCoarser: boolean;
}

export type Rounding = (value: bigint, step: bigint) => bigint;

const down: Rounding = (value, step) => value - (((value % step) + step) % step);
const towardZero: Rounding = (value, step) => value - (value % step);
const nearest: Rounding = (value, step) => down(value + step / 2n, step);
export const ROUNDINGS = [down, towardZero, nearest];

const ofBytes: Key = (cell) => Buffer.from(cell as string).toString("hex");
const ofNumber: Key = (cell) => (Object.is(cell, -0) ? "-0" : String(cell));

function nanosecondsOf(type: PrimitiveType): bigint {
  return "unit" in type ? TICKS_PER_SECOND.ns / TICKS_PER_SECOND[type.unit] : ticksPerDay("ns");
}

function isBytes({ kind }: DataType): boolean {
  return kind !== "variant" && ["text", "byteArray", "fixedBytes"].includes(TRAITS[kind].storage);
}

function leafMeanings(expected: PrimitiveType, found: PrimitiveType, round: Rounding): Meanings | undefined {
  const exact = (first: Key, second = first) => ({ expected: first, found: second, isCoarser: false });
  const times = (factor: bigint) => (cell: Literal) => String((cell as bigint) * factor);
  if (expected.kind === "variant" && found.kind === "variant")
    return exact((cell) => formatLiteral(found, cell));
  if (expected.kind === "uuid" && found.kind === "string")
    return exact((cell) => formatLiteral(expected, cell), String);
  if (isBytes(expected) && isBytes(found)) return exact(ofBytes);
  if (expected.kind === found.kind && ["boolean", "float"].includes(found.kind)) return exact(ofNumber);
  if (isExactNumber(expected) && isExactNumber(found)) {
    const [ours, theirs] = [expected, found].map((type) => (type.kind === "decimal" ? type.scale : 0));
    // Without its annotation a decimal reads as an integer, which is another type and not another value.
    if (theirs! < ours!) return undefined;
    return exact(times(10n ** BigInt(theirs! - ours!)), String);
  }
  if (!isInstant(expected) && expected.kind !== "time") return undefined;
  if (found.kind === "int") return exact(String);
  if (found.kind !== expected.kind && !(expected.kind === "date" && found.kind === "timestamp"))
    return undefined;
  const [ours, theirs] = [nanosecondsOf(expected), nanosecondsOf(found)];
  const rounded: Key = (cell) => String(round((cell as bigint) * ours, theirs));
  return { expected: rounded, found: times(theirs), isCoarser: theirs > ours };
}

/** The types inside a map may come as a list of structs. */
function innerTypes(expected: DataType, found: DataType): DataType[] | undefined {
  const entry = found.kind === "list" && expected.kind === "map" ? found.element.type : undefined;
  if (entry ? entry.kind !== "struct" : found.kind !== expected.kind) return undefined;
  const children = childrenOf(entry ?? found);
  return children.length === childrenOf(expected).length ? children.map(({ type }) => type) : undefined;
}

function nestedMeanings(expected: DataType, found: DataType, round: Rounding): Meanings | undefined {
  const types = innerTypes(expected, found);
  const inner = childrenOf(expected).map(({ type }, at) => types && meaningsOf(type, types[at]!, round));
  if (inner.includes(undefined)) return undefined;
  const keyOf = (side: "expected" | "found"): Key => {
    const members: Key = (cell) => `(${(cell as Literal[]).map((each, at) => inner[at]![side](each))})`;
    if (expected.kind === "struct") return members;
    // The entries of a map have no order.
    if (expected.kind === "map")
      return (cell) => `{${(cell as Literal[]).map((entry) => entry && members(entry)).sort()}}`;
    return (cell) => `[${(cell as Literal[]).map(inner[0]![side])}]`;
  };
  return {
    expected: keyOf("expected"),
    found: keyOf("found"),
    isCoarser: inner.some((each) => each!.isCoarser),
  };
}

/** `undefined` where the found type is of another nature, so that its values cannot be held against ours. */
export function meaningsOf(expected: DataType, found: DataType, round: Rounding): Meanings | undefined {
  if (found.kind === "null")
    return { expected: (cell) => String(cell === null), found: () => "true", isCoarser: false };
  const meanings =
    isNested(expected) || isNested(found)
      ? isNested(expected)
        ? nestedMeanings(expected, found, round)
        : undefined
      : leafMeanings(expected, found, round);
  const orNull =
    (key: Key): Key =>
    (cell) =>
      cell === null ? "null" : key(cell);
  return meanings && { ...meanings, expected: orNull(meanings.expected), found: orNull(meanings.found) };
}
