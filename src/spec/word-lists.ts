import { createRequire } from "node:module";

/** Faker's English words, which the build copies to `#word-lists`. */
export type WordLists = Record<
  | "firstNames"
  | "lastNames"
  | "legalForms"
  | "cities"
  | "countries"
  | "countryCodes"
  | "nouns"
  | "adjectives"
  | "loremWords"
  | "states"
  | "stateCodes"
  | "streetSuffixes"
  | "timeZones"
  | "languageCodes"
  | "currencyCodes"
  | "jobAreas"
  | "jobTypes"
  | "productAdjectives"
  | "productMaterials"
  | "products"
  | "colors",
  string[]
> & {
  /** The nouns and adjectives of only lower-case letters. A list's index is the length of its words. */
  plainWordsByLength: string[][];
};

/** Loaded on first use, as most specs need none. */
export function loadWordLists(): WordLists {
  return createRequire(import.meta.url)("#word-lists");
}
