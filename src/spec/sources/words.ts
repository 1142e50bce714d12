import { wholeNumber } from "../key-kinds.ts";
import { loadWordLists } from "../word-lists.ts";
import { LENGTH_KEYS, readLength } from "./length.ts";
import type { SourceDefinition } from "./source.ts";

const DEFAULT_LENGTH = { min: 10, max: 50 };
export const MOST_WORD_CHARACTERS = 2000;
const MOST_VOCABULARY = 1000;
/** A wider range of lengths gets so many, evenly spaced. */
const MOST_LENGTHS = 64;
/** Words have from 3 letters to this many, and each length has its share of the vocabulary. */
const LONGEST_WORD = 9;
const WORD_LENGTHS = [7, 8, 6, 9, 7, 5];
const SHORTEST_WORD = 3;
const LIST_COUNT = 5;
const LETTERS = [..."aeioubcdfghlmnprstw"];
/** Stand-ins for text that is shorter than any word, by their length. */
const SHORT_WORDS = [[""], LETTERS, LETTERS.flatMap((first) => LETTERS.map((last) => first + last))];

const WORDS_KEYS = {
  words: wholeNumber(
    LIST_COUNT,
    MOST_VOCABULARY,
    "English filler text, from a vocabulary of about so many words. Fewer compress better.",
  ),
  ...LENGTH_KEYS,
};

/** The letters of each word of a text that has exactly so many characters. */
function wordLengthsOf(characters: number): number[] {
  const lengths: number[] = [];
  let left = characters;
  while (left > LONGEST_WORD) {
    const wanted = WORD_LENGTHS[(characters + lengths.length) % WORD_LENGTHS.length]!;
    lengths.push(Math.min(wanted, left - 1 - SHORTEST_WORD));
    left -= lengths.at(-1)! + 1;
  }
  return [...lengths, left];
}

function wordsOfLength(length: number, count: number): string[] {
  const all = SHORT_WORDS[length] ?? loadWordLists().plainWordsByLength[length]!;
  // The lists are in alphabetical order.
  const kept = Math.min(count, all.length);
  return Array.from({ length: kept }, (_, index) => all[Math.floor(((index + 0.5) * all.length) / kept)]!);
}

export const words: SourceDefinition<typeof WORDS_KEYS> = {
  keys: WORDS_KEYS,
  askedBy: "words",
  suits: (type) => type.kind === "string",
  read(keys, { place }) {
    const { min, max } = readLength(keys, DEFAULT_LENGTH, place);
    if (max > MOST_WORD_CHARACTERS)
      return place
        .at("length")
        .report(`"words" fills up to ${MOST_WORD_CHARACTERS} characters. Ask for fewer.`);
    const lists = new Map<number, { first: string[]; later: string[] }>();
    function listOf(length: number, index: number): string[] {
      if (!lists.has(length)) {
        const first = wordsOfLength(length, Math.round(keys.words! / LIST_COUNT));
        lists.set(length, { first, later: first.map((word) => ` ${word}`) });
      }
      return lists.get(length)![index === 0 ? "first" : "later"];
    }
    const count = Math.min(max - min + 1, MOST_LENGTHS);
    // The longest comes first, because unique values take that form.
    const lengths = Array.from({ length: Math.max(count, 1) }, (_, index) =>
      Math.round(max - ((max - min) * index) / Math.max(count - 1, 1)),
    );
    return { kind: "phrases", forms: lengths.map((length) => wordLengthsOf(length).map(listOf)) };
  },
};
