import { createRequire } from "node:module";
import type { LocaleDefinition } from "@faker-js/faker";
import { choice } from "../key-kinds.ts";
import type { ValueSource } from "./source.ts";

type Topic = "person" | "company" | "location" | "word" | "lorem";
type Definitions = { [Name in Topic]: NonNullable<LocaleDefinition[Name]> };
type Forms = string[][][];

/** RFC 2606 reserves these, so no address reaches anyone. */
const EXAMPLE_DOMAINS = ["example.com", "example.net", "example.org"];
const SENTENCE_WORDS = [8, 4, 5, 6, 7, 9, 10];

/** Loaded on first use, as most specs need none. */
function loadWordLists() {
  const { faker } = createRequire(import.meta.url)("@faker-js/faker/locale/en");
  const { person, company, location, word, lorem } = faker.rawDefinitions as Definitions;
  // Single words, so that other words never join into the same text.
  const plain = (words?: readonly string[] | null): string[] =>
    [...new Set(words)].filter((each) => /^[A-Za-z]+$/.test(each));
  return {
    firstNames: plain(Object.values(person.first_name!).flat()),
    lastNames: plain(person.last_name!.generic),
    legalForms: plain(company.legal_entity_type as string[]),
    adjectives: plain(word.adjective),
    nouns: plain(word.noun),
    filler: plain(lorem.word),
    cities: [...location.city_name!],
    countries: [...location.country!],
    countryCodes: location.country_code!.map(({ alpha2 }) => alpha2),
  };
}

function lower(words: string[]): string[] {
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

function between(before: string, words: string[], after = ""): string[] {
  return words.map((word) => before + word + after);
}

const RECIPES = {
  firstName: ({ firstNames }) => [[firstNames]],
  lastName: ({ lastNames }) => [[lastNames]],
  name: ({ firstNames, lastNames }) => [[firstNames, between(" ", lastNames)]],
  email({ firstNames, lastNames }) {
    const first = lower(firstNames);
    const dotted = between(".", lower(lastNames));
    const numbers = Array.from({ length: 999 }, (_, index) => `${index + 1}`);
    const domains = between("@", EXAMPLE_DOMAINS);
    return [
      [first, dotted, numbers, domains],
      [first, dotted, [""], domains],
      [first, between("_", lower(lastNames)), [""], domains],
      [first, numbers, [""], domains],
    ];
  },
  company: ({ lastNames, legalForms }) => [
    [lastNames, between(", ", lastNames), between(" and ", lastNames)],
    [lastNames, between("-", lastNames), between(" ", legalForms)],
    [lastNames, [" "], legalForms],
  ],
  city: ({ cities }) => [[cities]],
  country: ({ countries }) => [[countries]],
  countryCode: ({ countryCodes }) => [[countryCodes]],
  url: ({ adjectives, nouns }) => [
    [
      between("https://", lower(nouns), "."),
      between("", EXAMPLE_DOMAINS, "/"),
      lower(adjectives),
      between("-", lower(nouns)),
    ],
  ],
  sentence({ filler }) {
    const first = filler.map((word) => word[0]!.toUpperCase() + word.slice(1));
    const middle = between(" ", filler);
    const last = between(" ", filler, ".");
    return SENTENCE_WORDS.map((count) => [first, ...Array<string[]>(count - 2).fill(middle), last]);
  },
} satisfies Record<string, (lists: ReturnType<typeof loadWordLists>) => Forms>;

const REALISTIC_KEYS = {
  realistic: choice(Object.keys(RECIPES) as (keyof typeof RECIPES)[], "A kind of realistic English text."),
};

export const realistic: ValueSource<typeof REALISTIC_KEYS> = {
  keys: REALISTIC_KEYS,
  askedBy: "realistic",
  suits: (type) => type.kind === "string",
  read(keys) {
    const forms: Forms = RECIPES[keys.realistic!](loadWordLists());
    const [words, ...others] = forms.flat();
    return others.length === 0 ? { kind: "set", values: words! } : { kind: "phrases", forms };
  },
};
