// The little that is used of two large packages, so that neither has to be installed.
import { readFileSync, writeFileSync } from "node:fs";
import { faker } from "@faker-js/faker/locale/en";
import type { WordLists } from "../src/spec/word-lists.ts";

function byLength(words: string[]): string[][] {
  const longest = Math.max(...words.map(({ length }) => length));
  return Array.from({ length: longest + 1 }, (_, wanted) => words.filter(({ length }) => length === wanted));
}

export function writeAssets(): void {
  const { person, company, location, word, lorem, finance, commerce, color } = faker.definitions;
  const wordLists: WordLists = {
    firstNames: Object.values(person.first_name).flat(),
    lastNames: person.last_name.generic!,
    legalForms: company.legal_entity_type as string[],
    cities: [...location.city_name],
    countries: [...location.country],
    countryCodes: location.country_code.map(({ alpha2 }) => alpha2),
    nouns: word.noun,
    adjectives: word.adjective,
    loremWords: lorem.word,
    states: [...location.state],
    stateCodes: [...location.state_abbr],
    streetSuffixes: [...location.street_suffix],
    timeZones: [...location.time_zone],
    languageCodes: location.language.map(({ alpha2 }) => alpha2),
    currencyCodes: finance.currency.map(({ code }) => code),
    jobAreas: person.job_area,
    jobTypes: person.job_type,
    productAdjectives: commerce.product_name.adjective,
    productMaterials: commerce.product_name.material,
    products: commerce.product_name.product,
    colors: color.human,
    plainWordsByLength: byLength(
      [...new Set([...word.noun, ...word.adjective])].filter((each) => /^[a-z]+$/.test(each)),
    ),
  };
  writeFileSync("dist/word-lists.json", JSON.stringify(wordLists));

  const charts = readFileSync("node_modules/chart.js/dist/chart.umd.min.js", "utf8");
  writeFileSync("dist/chart-library.js", charts.replace(/^\/\/# sourceMappingURL=.*/m, ""));
}
