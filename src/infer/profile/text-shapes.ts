import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { LEAST_SHARING_ROWS } from "./sketch.ts";

// The form that all of a column's text has. Letters stay only where many different values share them, and digits never.

const MOST_POSITIONS = 64;
const MOST_RUNS = 12;
const RUN = /\p{L}+|\d+|./gsu;
const DIGITS = "0123456789";
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ALPHABETS = [DIGITS, CAPITALS, CAPITALS.toLowerCase()];
const PUNCTUATION = /[ -/:-@[-`{-~]/;
/** Character classes, the narrowest first. */
const CLASSES = ["[0-9]", "[A-Z]", "[a-z]", "[0-9a-f]", "[0-9A-Z]", "[0-9a-z]", "[A-Za-z]", "[0-9A-Za-z]"];
const PLACEHOLDERS: Record<string, string> = { "[0-9]": "#", "[A-Z]": "?", "[0-9A-Z]": "*" };

/** Fixed text, or from `min` to `max` characters of a class. */
type Part = string | { characters: string; min: number; max: number };

function partOf(texts: string[], keepsLetters: boolean): Part | undefined {
  const [first = ""] = texts;
  if (texts.every((text) => text === first)) {
    const isShared = keepsLetters && !/\p{N}/u.test(first);
    if (isShared || PUNCTUATION.test(first)) return first;
  }
  const joined = texts.join("");
  const characters = CLASSES.find((each) => new RegExp(`^${each}+$`).test(joined));
  const lengths = texts.map(({ length }) => length);
  return characters && { characters, min: Math.min(...lengths), max: Math.max(...lengths) };
}

/** The parts of values that all split into as many pieces. */
function partsOf(
  values: string[],
  split: (value: string) => string[],
  most: number,
  keepsLetters: boolean,
): Part[] | undefined {
  const { length } = split(values[0]!);
  if (length === 0 || length > most) return undefined;
  const rows: string[][] = [];
  for (const value of values) if (rows[rows.push(split(value)) - 1]!.length !== length) return undefined;
  const parts = Array.from({ length }, (_, index) =>
    partOf(
      rows.map((pieces) => pieces[index]!),
      keepsLetters,
    ),
  );
  // A form of only fixed text would be a copy of a value.
  return parts.every((part) => part !== undefined) && parts.some((part) => typeof part === "object")
    ? parts
    : undefined;
}

function asPattern(parts: Part[]): string | undefined {
  const pieces = parts.map((part) =>
    typeof part === "string" ? part.replace(/[#?*\\]/g, "\\$&") : PLACEHOLDERS[part.characters],
  );
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

function asRegex(parts: Part[]): string {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "object" && typeof last === "object" && last.characters === part.characters)
      joined.splice(-1, 1, { ...last, min: last.min + part.min, max: last.max + part.max });
    else joined.push(part);
  }
  const pieces = joined.map((part) => {
    if (typeof part === "string") return part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const { characters, min, max } = part;
    return max === 1 ? characters : `${characters}{${min === max ? min : `${min},${max}`}}`;
  });
  return pieces.join("");
}

/** A `pattern` or a `regex` that all these different values match, if they have a form. */
export function shapeKeys(values: string[], mostPerRow: number): ColumnSpec | undefined {
  // Many of the values may be the entries of one row's list.
  const keepsLetters = values.length >= LEAST_SHARING_ROWS * mostPerRow;
  const positions = partsOf(values, (value) => [...value], MOST_POSITIONS, keepsLetters);
  if (positions) {
    const pattern = asPattern(positions);
    return pattern === undefined ? { regex: asRegex(positions) } : { pattern };
  }
  const runs = partsOf(values, (value) => value.match(RUN) ?? [], MOST_RUNS, keepsLetters);
  const isCode = runs?.some((part) =>
    typeof part === "string" ? part !== " " : part.characters === "[0-9]",
  );
  return isCode ? { regex: asRegex(runs!) } : undefined;
}

/** Each alphabet that the values draw on, whole, and their ASCII punctuation. */
export function charactersOf(values: string[]): string {
  const used = [...new Set(values.join(""))].sort();
  const alphabets = ALPHABETS.filter((alphabet) => used.some((character) => alphabet.includes(character)));
  const marks = used.filter((character) => PUNCTUATION.test(character) && character !== "-");
  // Anywhere else, a dash could be taken for a range.
  return [...(alphabets.length > 0 ? alphabets : [CAPITALS]), ...marks, used.includes("-") ? "-" : ""].join(
    "",
  );
}
