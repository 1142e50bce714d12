import { createRequire } from "node:module";
import type { Faker } from "@faker-js/faker";
import { choice } from "../key-kinds.ts";
import type { ValueSource } from "./source.ts";

type Forms = string[][][];
type Definitions = Faker["definitions"];

/** RFC 2606 reserves these, so no address reaches anyone. */
const EXAMPLE_DOMAINS = ["example.com", "example.net", "example.org"];
/** Pads forms to one length, which the processor then predicts. */
const NOTHING = [""];
/** The first is the form of unique sentences. */
const SENTENCE_WORDS = [8, 4, 5, 6, 7, 9, 10];

/** Loaded on first use, as most specs need none. */
function loadDefinitions(): Definitions {
  return createRequire(import.meta.url)("@faker-js/faker/locale/en").faker.definitions;
}

/** Single words, so that other words never join into the same text. */
function plain(words: readonly string[]): string[] {
  return [...new Set(words)].filter((word) => /^[A-Za-z]+$/.test(word));
}

function firstNames({ person }: Definitions): string[] {
  return plain(Object.values(person.first_name).flat());
}

function lastNames({ person }: Definitions): string[] {
  return plain(person.last_name.generic!);
}

function lower(words: string[]): string[] {
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

function between(before: string, words: string[], after = ""): string[] {
  return words.map((word) => before + word + after);
}

const RECIPES = {
  firstName: (lists) => [[firstNames(lists)]],
  lastName: (lists) => [[lastNames(lists)]],
  name: (lists) => [[firstNames(lists), between(" ", lastNames(lists))]],
  email(lists) {
    const first = lower(firstNames(lists));
    const last = lower(lastNames(lists));
    const dotted = between(".", last);
    const numbers = Array.from({ length: 999 }, (_, index) => `${index + 1}`);
    const domains = between("@", EXAMPLE_DOMAINS);
    return [
      [first, dotted, numbers, domains],
      [first, dotted, NOTHING, domains],
      [first, between("_", last), NOTHING, domains],
      [first, numbers, NOTHING, domains],
    ];
  },
  company(lists) {
    const names = lastNames(lists);
    const legalForms = between(" ", plain(lists.company.legal_entity_type as string[]));
    return [
      [names, between(", ", names), between(" and ", names)],
      [names, between("-", names), legalForms],
      [names, NOTHING, legalForms],
    ];
  },
  city: ({ location }) => [[[...location.city_name]]],
  country: ({ location }) => [[[...location.country]]],
  countryCode: ({ location }) => [[location.country_code.map(({ alpha2 }) => alpha2)]],
  url({ word }) {
    const nouns = lower(plain(word.noun));
    const domains = between("", EXAMPLE_DOMAINS, "/");
    return [[between("https://", nouns, "."), domains, lower(plain(word.adjective)), between("-", nouns)]];
  },
  sentence({ lorem }) {
    const words = plain(lorem.word);
    const first = words.map((word) => word[0]!.toUpperCase() + word.slice(1));
    const middle = between(" ", words);
    const last = between(" ", words, ".");
    return SENTENCE_WORDS.map((count) => [first, ...Array<string[]>(count - 2).fill(middle), last]);
  },
} satisfies Record<string, (lists: Definitions) => Forms>;

const REALISTIC_KEYS = {
  realistic: choice(Object.keys(RECIPES) as (keyof typeof RECIPES)[], "A kind of realistic English text."),
};

export const realistic: ValueSource<typeof REALISTIC_KEYS> = {
  keys: REALISTIC_KEYS,
  askedBy: "realistic",
  suits: (type) => type.kind === "string",
  read(keys) {
    const forms: Forms = RECIPES[keys.realistic!](loadDefinitions());
    const [words, ...others] = forms.flat();
    return others.length === 0 ? { kind: "set", values: words! } : { kind: "phrases", forms };
  },
};
