import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { badSpec } from "../base/error.ts";
import type { Bounds } from "./dataset.ts";

// A regular expression is unrolled into forms: runs of word lists, from each of which a value takes one word. The words
// of a list are equally long, so a form has one length, and other words give another text.

interface Form {
  lists: string[][];
  /** In code points. */
  length: number;
}

export const MOST_REGEX_LENGTH = 1000;
/** An expression that has more is left with a sample of them. */
const MOST_FORMS = 128;
/** How far `*`, `+` and `{n,}` go past their least count. */
const OPEN_REPEATS = 12;
const EMPTY: Form = { lists: [], length: 0 };
const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCodePoint(32 + index));
const LETTERS_AND_DIGITS = PRINTABLE.filter((character) => /[A-Za-z0-9]/.test(character));
/** A wide range of characters is cut to its start. */
const MOST_RANGE_CHARACTERS = 256;

function choiceCount({ lists }: Form): number {
  return lists.reduce((bits, { length }) => bits + Math.log2(length), 0);
}

/** Keeps forms of every length where it can, and those at both ends. */
function sampled(forms: Form[]): Form[] {
  if (forms.length <= MOST_FORMS) return forms;
  const sorted = forms.toSorted((first, second) => first.length - second.length);
  const step = (sorted.length - 1) / (MOST_FORMS - 1);
  return Array.from({ length: MOST_FORMS }, (_, index) => sorted[Math.round(index * step)]!);
}

function joined(starts: Form[], ends: Form[], { max }: Bounds): Form[] {
  const pairs = starts.flatMap((start) =>
    ends
      .filter((end) => start.length + end.length <= max)
      .map((end) => ({ start, end, length: start.length + end.length, lists: EMPTY.lists })),
  );
  return (sampled(pairs) as typeof pairs).map(({ start, end, length }) => ({
    lists: [...start.lists, ...end.lists],
    length,
  }));
}

/** A set that is stated by what it lacks gets letters and digits, if it has any. */
function charactersOf(node: AST.CharacterClass | AST.CharacterSet, flags: string): string[] {
  const matcher = new RegExp(`^${node.raw}$`, flags);
  const matching = (candidates: string[]) => [...new Set(candidates)].filter((each) => matcher.test(each));
  const isOpen = node.type === "CharacterSet" && node.kind === "any" ? true : node.negate;
  const stated = (node.type === "CharacterClass" ? node.elements : []).flatMap((element) => {
    if (element.type === "Character") return [element.value];
    if (element.type !== "CharacterClassRange") return [];
    const length = Math.min(element.max.value - element.min.value + 1, MOST_RANGE_CHARACTERS);
    return Array.from({ length }, (_, index) => element.min.value + index);
  });
  const named = stated.map((code) => String.fromCodePoint(code)).filter((each) => !/\p{Cs}/u.test(each));
  const visible = named.filter((each) => !/\p{Cc}/u.test(each));
  const choices = [isOpen ? LETTERS_AND_DIGITS : [], [...PRINTABLE, ...visible], named].map(matching);
  const characters = choices.find(({ length }) => length > 0);
  if (!characters) throw badSpec(`${node.raw} matches no ASCII character. List those that it should give.`);
  return characters;
}

/** Alternatives of plain text that are equally long become one list, so that `unique` can use them all. */
function withWordsMerged(forms: Form[]): Form[] {
  const isPlain = ({ lists }: Form): boolean => lists.every(({ length }) => length === 1);
  const plain = forms.filter(isPlain);
  const merged = [...new Set(plain.map(({ length }) => length))].map((length) => {
    const words = plain.filter((form) => form.length === length).map(({ lists }) => lists.flat().join(""));
    return { lists: [[...new Set(words)]], length };
  });
  return [...merged, ...forms.filter((form) => !isPlain(form))];
}

/** Whether only anchors lie between a node and one end of the expression. */
function isAtEnd(node: AST.Node, end: "start" | "end"): boolean {
  const { parent } = node;
  if (!parent) return true;
  if (parent.type === "Quantifier" && parent.max > 1) return false;
  if (parent.type !== "Alternative") return isAtEnd(parent, end);
  const index = parent.elements.indexOf(node as AST.Element);
  const outside = end === "start" ? parent.elements.slice(0, index) : parent.elements.slice(index + 1);
  return outside.every(({ type }) => type === "Assertion") && isAtEnd(parent, end);
}

function repeatedForms(node: AST.Quantifier, length: Bounds, flags: string): Form[] {
  const once = formsOf(node.element, length, flags);
  const open = Math.max(node.min, length.min) + OPEN_REPEATS;
  const most = Math.min(node.max === Infinity ? open : node.max, MOST_REGEX_LENGTH);
  const found: Form[] = [];
  let forms = [EMPTY];
  for (let count = 0; count <= most && forms.length > 0; count++) {
    if (count >= node.min) found.push(...forms);
    if (count < most) forms = joined(forms, once, length);
  }
  return sampled(found);
}

function formsOf(node: AST.Node, length: Bounds, flags: string): Form[] {
  switch (node.type) {
    case "Pattern":
    case "Group":
    case "CapturingGroup":
      return sampled(withWordsMerged(node.alternatives.flatMap((each) => formsOf(each, length, flags))));
    case "Alternative":
      return node.elements.reduce(
        (forms, each) => joined(forms, formsOf(each, length, flags), length),
        [EMPTY],
      );
    case "Quantifier":
      return repeatedForms(node, length, flags);
    case "Character":
      if (/\p{Cs}/u.test(String.fromCodePoint(node.value))) break;
      return [{ lists: [[String.fromCodePoint(node.value)]], length: 1 }];
    case "CharacterClass":
    case "CharacterSet":
      return [{ lists: [charactersOf(node, flags)], length: 1 }];
    case "Assertion":
      if ((node.kind === "start" || node.kind === "end") && isAtEnd(node, node.kind)) return [EMPTY];
  }
  throw badSpec(
    `Values cannot be made for ${node.raw}. Leave out lookarounds, backreferences, word boundaries and inner anchors.`,
  );
}

/** Only the stricter Unicode syntax reads \p{L} and emoji rightly, and only the other takes escapes such as \@. */
function parse(regex: string): { pattern: AST.Pattern; flags: string } {
  const unicode = /\\[pP]\{|\\u\{|[\u{10000}-\u{10ffff}]/u.test(regex);
  const [posixClass] = /\[:[a-z]+:\]/.exec(regex) ?? [];
  if (posixClass) throw badSpec(`JavaScript's syntax has no ${posixClass}. Write a range such as a-z.`);
  try {
    const parser = new RegExpParser({ ecmaVersion: 2022 });
    return { pattern: parser.parsePattern(regex, 0, regex.length, { unicode }), flags: unicode ? "u" : "" };
  } catch (error) {
    throw badSpec(`${(error as Error).message}.`, { cause: error });
  }
}

/** The word lists of each form whose length lies within the bounds. The first form has the most values. */
export function formsOfRegex(regex: string, length: Bounds): string[][][] {
  const { pattern, flags } = parse(regex);
  const forms = formsOf(pattern, length, flags).filter((form) => form.length >= length.min);
  if (forms.length === 0)
    throw badSpec(`No match of ${length.min} to ${length.max} characters was found. Change the lengths.`);
  return forms
    .toSorted((first, second) => choiceCount(second) - choiceCount(first))
    .map(({ lists }) => lists);
}
