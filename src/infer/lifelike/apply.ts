import { childrenOf } from "../../schema/traverse.ts";
import type { IntegralType } from "../../schema/types.ts";
import { isExactNumber, isInstant, STRING } from "../../schema/types.ts";
import { distinctCount } from "../../spec/facts.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import type { Draft, DraftField } from "../draft.ts";
import { clamp, fitsLengths, isOpen, splitKeys, statedLengths, tryColumn } from "../spec-values.ts";
import { guessText } from "./names.ts";
import { guessFloatRange, guessIntegralRange } from "./ranges.ts";

const FILLER_LENGTHS = { min: 8, max: 30 };
/** A guess must not be what limits the rows of a table. */
const LEAST_KEY_VALUES = 100_000_000n;

function withLengths(guess: ColumnSpec, stated: ColumnSpec): ColumnSpec {
  if (guess.words === undefined) return guess;
  const allowed = statedLengths(stated);
  const wanted = guess.length ? statedLengths(guess) : FILLER_LENGTHS;
  return { ...guess, length: { min: clamp(wanted.min, allowed), max: clamp(wanted.max, allowed) } };
}

function textKeys(name: string, owner: string, stated: ColumnSpec): ColumnSpec | undefined {
  const { length: _length, chars: _chars, ...kept } = stated;
  const fitting = guessText(name, owner)
    .map((guess) => withLengths(guess, stated))
    .find((guess) => {
      const column = tryColumn(STRING, guess);
      if (!column || !fitsLengths(column, statedLengths(stated))) return false;
      return !stated.unique || distinctCount(column) >= LEAST_KEY_VALUES;
    });
  return fitting && { ...fitting, ...kept };
}

function rangeKeys({ type }: DraftField, name: string, stated: ColumnSpec): ColumnSpec | undefined {
  if (stated.min !== undefined && stated.max !== undefined) return undefined;
  const isIntegral = isExactNumber(type) || isInstant(type);
  if (!isIntegral && type.kind !== "float") return undefined;
  const guess =
    type.kind === "float"
      ? guessFloatRange(type, name, stated)
      : guessIntegralRange(type as IntegralType, name, stated);
  const keys = { ...stated, ...guess };
  return tryColumn(type, keys) && keys;
}

/** `owner` names the table or the struct that has the field. A list's elements go by the list's `name`. */
export function guessField(field: DraftField, owner: string, name = field.name): void {
  const { type } = field;
  const { nulls, stated } = splitKeys(field);
  // A text key is free to take any form.
  if (!isOpen(field, type.kind === "string" ? ["unique"] : [])) return;
  if (type.kind === "struct") {
    for (const inner of type.fields) guessField(inner, name);
  } else if (type.kind === "list" || type.kind === "map") {
    // A map's keys stay as they are, since there must be enough of them.
    guessField(childrenOf(type).at(-1)!, owner, name);
  } else {
    const keys = type.kind === "string" ? textKeys(name, owner, stated) : rangeKeys(field, name, stated);
    if (keys) field.values = { ...keys, ...nulls };
  }
}

/** A table's own `id` counts its rows, whether or not the source calls it a key. */
function guessColumn(column: DraftField, table: string): void {
  const { type } = column;
  const isWide =
    type.kind === "int" ? type.bits >= 32 : type.kind === "decimal" && type.precision - type.scale >= 9;
  const { nulls, stated } = splitKeys(column);
  const isFree = isOpen(column) && Object.values(stated).every((value) => value === undefined);
  if (!isWide || !isFree || column.name.toLowerCase() !== "id") guessField(column, table);
  else
    column.values = {
      sequence: { start: 1 },
      ...nulls,
      nullRatio: column.nullable ? (nulls.nullRatio ?? 0) : undefined,
    };
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** Gives each field, in place, the values that its name and type suggest, within what the source declares. */
export function applyGuesses({ tables }: Draft): void {
  for (const { name, columns, unfollowed = [] } of tables) {
    // A constraint that is not followed, such as `a <> b`, may hold for a whole range and fail for a narrow one.
    const mentioned = new Set(wordsOf(unfollowed.join(" ")));
    const isMentioned = (column: DraftField): boolean =>
      wordsOf(column.name).every((word) => mentioned.has(word));
    for (const column of columns) if (mentioned.size === 0 || !isMentioned(column)) guessColumn(column, name);
  }
}
