import { choice } from "../key-kinds.ts";
import { loadWordLists, type WordLists } from "../word-lists.ts";
import type { SourceDefinition } from "./source.ts";

type Forms = string[][][];

/** RFC 2606 reserves these, so no address reaches anyone. */
const EXAMPLE_DOMAINS = ["example.com", "example.net", "example.org"];
/** Pads forms to one length, which the processor then predicts. */
const NOTHING = [""];
/** The first is the form of unique sentences. */
const SENTENCE_WORDS = [8, 4, 5, 6, 7, 9, 10];

/** Single words, so that other words never join into the same text. */
function plain(words: readonly string[]): string[] {
  return [...new Set(words)].filter((word) => /^[A-Za-z]+$/.test(word));
}

function lower(words: string[]): string[] {
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

function between(before: string, words: string[], after = ""): string[] {
  return words.map((word) => before + word + after);
}

/** The whole numbers from `first` to `last`, padded to so many digits. */
function numerals(first: number, last: number, digits = 1): string[] {
  return Array.from({ length: last - first + 1 }, (_, index) => `${first + index}`.padStart(digits, "0"));
}

const RECIPES = {
  firstName: (lists) => [[plain(lists.firstNames)]],
  lastName: (lists) => [[plain(lists.lastNames)]],
  name: (lists) => [[plain(lists.firstNames), between(" ", plain(lists.lastNames))]],
  email(lists) {
    const first = lower(plain(lists.firstNames));
    const last = lower(plain(lists.lastNames));
    const dotted = between(".", last);
    const numbers = numerals(1, 999);
    const domains = between("@", EXAMPLE_DOMAINS);
    return [
      [first, dotted, numbers, domains],
      [first, dotted, NOTHING, domains],
      [first, between("_", last), NOTHING, domains],
      [first, numbers, NOTHING, domains],
    ];
  },
  company(lists) {
    const names = plain(lists.lastNames);
    const legalForms = between(" ", plain(lists.legalForms));
    return [
      [names, between(", ", names), between(" and ", names)],
      [names, between("-", names), legalForms],
      [names, NOTHING, legalForms],
    ];
  },
  city: (lists) => [[[...lists.cities]]],
  country: (lists) => [[[...lists.countries]]],
  countryCode: (lists) => [[[...lists.countryCodes]]],
  url(lists) {
    const nouns = lower(plain(lists.nouns));
    const domains = between("", EXAMPLE_DOMAINS, "/");
    return [[between("https://", nouns, "."), domains, lower(plain(lists.adjectives)), between("-", nouns)]];
  },
  sentence(lists) {
    const words = plain(lists.loremWords);
    const first = words.map((word) => word[0]!.toUpperCase() + word.slice(1));
    const middle = between(" ", words);
    const last = between(" ", words, ".");
    return SENTENCE_WORDS.map((count) => [first, ...Array<string[]>(count - 2).fill(middle), last]);
  },
  username(lists) {
    const first = lower(plain(lists.firstNames));
    return [
      [first, between("_", lower(plain(lists.lastNames))), numerals(1, 999)],
      [first, NOTHING, numerals(1, 999)],
    ];
  },
  // North America keeps 555-0100 to 555-0199 for fiction, in every area.
  phone: () => [[between("", numerals(201, 989), "-555-01"), numerals(0, 99, 2)]],
  streetAddress: (lists) => [
    [numerals(1, 9999), between(" ", plain(lists.lastNames)), between(" ", plain(lists.streetSuffixes))],
  ],
  state: (lists) => [[[...lists.states]]],
  stateCode: (lists) => [[[...lists.stateCodes]]],
  currencyCode: (lists) => [[plain(lists.currencyCodes)]],
  languageCode: (lists) => [[plain(lists.languageCodes)]],
  timeZone: (lists) => [[[...lists.timeZones]]],
  jobTitle: (lists) => [[plain(lists.jobAreas), between(" ", plain(lists.jobTypes))]],
  product: (lists) => [
    [
      plain(lists.productAdjectives),
      between(" ", plain(lists.productMaterials)),
      between(" ", plain(lists.products)),
    ],
  ],
  color: (lists) => [[plain(lists.colors)]],
} satisfies Record<string, (lists: WordLists) => Forms>;

const REALISTIC_KEYS = {
  realistic: choice(Object.keys(RECIPES) as (keyof typeof RECIPES)[], "A kind of realistic English text."),
};

export const realistic: SourceDefinition<typeof REALISTIC_KEYS> = {
  keys: REALISTIC_KEYS,
  askedBy: "realistic",
  suits: (type) => type.kind === "string",
  read(keys) {
    const forms: Forms = RECIPES[keys.realistic!](loadWordLists());
    const [words, ...others] = forms.flat();
    return others.length === 0 ? { kind: "set", values: words! } : { kind: "phrases", forms };
  },
};
