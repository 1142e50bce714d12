import { InvalidArgumentError } from "commander";
import { CSV_DIALECTS, FORMAT_CODECS, type FormatName } from "../schema/writer-options.ts";
import type { Shard } from "../write/options.ts";

// Parsers for the values of flags. The jobs check their ranges.

const DIGITS = /^\d+(_\d+)*$/;
const SIZE = /^(?<amount>\d+(\.\d+)?) ?((?<prefix>[kmgtp])(?<binary>i)?)?b?$/i;
const SIZE_PREFIXES = "kmgtp";

export const FORMAT_NAMES = Object.keys(FORMAT_CODECS) as FormatName[];

export function lowerCase(text: string): string {
  return text.toLowerCase();
}

export function parseCount(text: string): number {
  if (!DIGITS.test(text)) throw new InvalidArgumentError("Give a whole number, such as 1000 or 1_000_000.");
  const count = Number(text.replaceAll("_", ""));
  if (!Number.isSafeInteger(count)) throw new InvalidArgumentError(`The most is ${Number.MAX_SAFE_INTEGER}.`);
  return count;
}

export function parseFactor(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Give a number, such as 0.1 or 10.");
  return Number(text);
}

export function parseShare(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Give a share from 0 to 1, such as 0.05 for 5%.");
}

export function parseSeed(text: string): bigint {
  if (!DIGITS.test(text.replace(/^-/, "")))
    throw new InvalidArgumentError("Give a whole number, such as 42.");
  return BigInt(text.replaceAll("_", ""));
}

export function parseShard(text: string): Shard {
  const match = /^(\d+)\/(\d+)$/.exec(text);
  if (!match)
    throw new InvalidArgumentError("Give a part and the number of parts, such as 0/8 for the first of 8.");
  return { index: Number(match[1]), count: Number(match[2]) };
}

export function parseSize(text: string): number {
  const size = SIZE.exec(text)?.groups;
  if (!size) throw new InvalidArgumentError("Give a number and a unit, such as 500MB, 1.5GB or 2TiB.");
  const power = size.prefix ? SIZE_PREFIXES.indexOf(size.prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(size.amount) * (size.binary ? 1024 : 1000) ** power);
}

/** A parser for one of some names, in any letter case. `plural` is what a message calls them. */
export function choiceOf<Name extends string>(
  plural: string,
  names: readonly Name[],
): (text: string) => Name {
  return (text) => {
    const choice = names.find((name) => name === text.toLowerCase());
    if (!choice) throw new InvalidArgumentError(`The ${plural} are ${names.join(", ")}.`);
    return choice;
  };
}

export const parseFormat = choiceOf("formats", FORMAT_NAMES);
export const parseOutcome = choiceOf("outcomes", ["clean", "rejected"] as const);
export const parseCsvDialect = choiceOf("dialects", CSV_DIALECTS);

/** A flag that is given again adds to the list. */
export function parseNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.includes("")) throw new InvalidArgumentError("Give column names with commas between them.");
  return [...earlier, ...names];
}
