import { sumBy } from "../../base/sum.ts";
import { literalsOf } from "../../batch/literals.ts";
import { ALL_VALID } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { compileColumn } from "../../generate/compile.ts";
import { positionRange } from "../../generate/positions.ts";
import { STRING } from "../../schema/types.ts";
import type { Bounds, Column } from "../../spec/dataset.ts";
import { MOST_WORD_CHARACTERS } from "../../spec/sources/words.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { guessText } from "../lifelike/names.ts";
import { clamp, fitsLengths, statedLengths, tryColumn } from "../spec-values.ts";
import type { Profile } from "./measure.ts";
import { distinctAmong, hasEnough, repetitionKeys } from "./repetition.ts";
import type { ProfiledLeaf } from "./subject.ts";
import { charactersOf, shapeKeys } from "./text-shapes.ts";

// The keys of text that is not copied: a realistic kind, a pattern, filler words or random characters.

/** Kinds that the text itself shows, whatever the column is called. */
const EVIDENT: [RegExp, ColumnSpec][] = [
  [/^[^\s@]+@[^\s@]+\.\w+$/, { realistic: "email" }],
  [/^https?:\/\/\S+$/, { realistic: "url" }],
  [/^\d{1,3}(\.\d{1,3}){3}$/, { ip: {} }],
];
const LEAST_EVIDENT_SHARE = 0.9;
/** A kind that the name suggests must have these about as often as the data, and about its length. */
const TRAITS = [/\d/, / /, /\p{Ll}/u, /^\p{Lu}/u];
const TRAIT_TOLERANCE = 0.35;
const TRIAL_ROWS = 200;
const VOCABULARIES = [10, 15, 20, 30, 50, 80, 150, 300, 1000];
/** Snappy finds its matches within blocks of this size. */
const TRIAL_BYTES = 1 << 16;
/** Text that has at least this share of lower-case letters and spaces is prose or names. */
const LEAST_PROSE_SHARE = 0.7;

function shareOf(values: string[], expression: RegExp): number {
  return values.filter((value) => expression.test(value)).length / values.length;
}

function meanLength(values: string[]): number {
  return sumBy(values, ({ length }) => length) / values.length;
}

function trialValues(workspace: Workspace, column: Column, count: number): string[] {
  return workspace.constants.scoped(() =>
    workspace.scratch.scoped(() => {
      const vector = compileColumn(workspace, 0n, { ...column, nullRatio: 0 }).at(
        positionRange(0, count),
        ALL_VALID,
      );
      return literalsOf(workspace, STRING, vector) as string[];
    }),
  );
}

function resembles(keys: ColumnSpec, values: string[], { workspace }: ProfiledLeaf): boolean {
  const trial = trialValues(workspace, tryColumn(STRING, keys)!, TRIAL_ROWS);
  return (
    Math.abs(meanLength(trial) / meanLength(values) - 1) <= TRAIT_TOLERANCE &&
    TRAITS.every((trait) => Math.abs(shareOf(trial, trait) - shareOf(values, trait)) <= TRAIT_TOLERANCE)
  );
}

/** The share of its bytes that text keeps in a page of Parquet. */
function compressedShare(workspace: Workspace, values: string[]): number {
  const page = Buffer.from(
    values.map(({ length }, index) => `${String.fromCharCode(length % 128)}\0\0\0${values[index]}`).join(""),
  );
  return workspace.scratch.scoped(() => {
    const { address, length } = workspace.copyIn(page);
    return (
      workspace.kernels.compressSnappyBySearch(address, length, workspace.scratch.allocate(2 * length)) /
      length
    );
  });
}

/** A range within the data's, whose middle is the mean, so that a few long values do not make all long. */
export function evenLengths({ lengths, totalLength, count }: Profile, scale = 1): Bounds {
  const [min, max, twiceMean] = [lengths!.min, lengths!.max, (2 * totalLength) / count].map((length) =>
    Math.round(length * scale),
  ) as [number, number, number];
  return { min: Math.max(min, twiceMean - max), max: Math.min(max, twiceMean - min) };
}

export function lengthKeys({ min, max }: Bounds): ColumnSpec {
  return { length: min === max ? min : { min, max } };
}

/** The smallest vocabulary that gives enough distinct values, and that compresses no better than the data. */
function fillerKeys(values: string[], length: ColumnSpec, { workspace, profile }: ProfiledLeaf): ColumnSpec {
  const stride = Math.ceil((values.length * meanLength(values)) / TRIAL_BYTES) || 1;
  const block = values.filter((_, index) => index % stride === 0);
  const wanted = compressedShare(workspace, block);
  function suffices(words: number): boolean {
    const column = tryColumn(STRING, { words, ...length })!;
    if (!hasEnough(distinctAmong(column, profile.count), profile)) return false;
    return compressedShare(workspace, trialValues(workspace, column, block.length)) >= wanted;
  }
  return { words: VOCABULARIES.find(suffices) ?? VOCABULARIES.at(-1), ...length };
}

function* forms(subject: ProfiledLeaf): Generator<ColumnSpec | undefined> {
  const { profile, owner, stated } = subject;
  const values = [...new Set(profile.sample() as string[])];
  yield EVIDENT.find(([expression]) => shareOf(values, expression) >= LEAST_EVIDENT_SHARE)?.[1];
  const shape = shapeKeys(values, subject.mostPerRow);
  if (shape?.pattern && /[#*]/.test(shape.pattern)) yield shape;
  yield guessText(profile.name, owner).find((keys) => keys.realistic && resembles(keys, values, subject));
  yield shape;

  const text = values.join("");
  // The lengths were measured in bytes, and a spec counts characters.
  const even = evenLengths(profile, text.length / Buffer.byteLength(text) || 1);
  const allowed = statedLengths(stated);
  const length = lengthKeys({ min: clamp(even.min, allowed), max: clamp(even.max, allowed) });
  const isProse = text.replace(/[^\p{Ll}\p{Lo} ]/gu, "").length > LEAST_PROSE_SHARE * text.length;
  if (isProse && even.max <= MOST_WORD_CHARACTERS) yield fillerKeys(values, length, subject);
  yield { ...length, chars: charactersOf(values) };
  yield length;
}

/** From the best fit to the plainest. */
export function* textKeys(subject: ProfiledLeaf): Generator<ColumnSpec | undefined> {
  let plainest: ColumnSpec | undefined;
  for (const keys of forms(subject)) {
    const column = keys && tryColumn(STRING, keys);
    if (!column || !fitsLengths(column, statedLengths(subject.stated))) continue;
    const repetition = repetitionKeys(column, subject);
    yield repetition && { ...keys, ...repetition };
    plainest = keys;
  }
  yield plainest;
}
