import type { ColumnSpec } from "../../spec/spec-keys.ts";

// What a column's name says of its values. A rule's expression is held against the name in snake case, and the first
// rule that matches decides.

/** `orderID`, `Order-Id` and `ORDER_ID2` all give `order_id`. */
export function snakeCase(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").match(/\p{L}+/gu) ?? [];
  return words.join("_").toLowerCase();
}

/** For names that end in one of these, in whole words. */
function ending(choices: string): RegExp {
  return new RegExp(`(?:^|_)(?:${choices})$`);
}

function containing(choices: string): RegExp {
  return new RegExp(`(?:^|_)(?:${choices})(?:_|$)`);
}

export interface NumberGuess {
  min: number;
  max: number;
  /** For floats and decimals. 2 by default. */
  decimals?: number;
  /** Makes small values the common ones. */
  median?: number;
  /** Of a type that has no fractions. */
  wholeMax?: number;
}

const EARLY_SECONDS = Date.UTC(2020, 0, 1) / 1000;
const LATE_SECONDS = Date.UTC(2025, 0, 1) / 1000;

const NUMBER_RULES: [RegExp, NumberGuess][] = [
  [ending("id|key|sk|no|number"), { min: 1, max: 100_000, decimals: 0 }],
  [/^(?:is|has|can)_|(?:^|_)(?:flag|active|enabled|deleted)$/, { min: 0, max: 1, decimals: 0 }],
  [
    ending("(?:at|ts|timestamp|epoch)_(?:ms|millis)"),
    { min: EARLY_SECONDS * 1000, max: LATE_SECONDS * 1000, decimals: 0 },
  ],
  [ending("at|ts|timestamp|epoch"), { min: EARLY_SECONDS, max: LATE_SECONDS }],
  [ending("lat|latitude"), { min: -90, max: 90, decimals: 5 }],
  [ending("lon|lng|longitude"), { min: -180, max: 180, decimals: 5 }],
  [ending("age"), { min: 18, max: 90, decimals: 0 }],
  [ending("year"), { min: 1990, max: 2025, decimals: 0 }],
  [ending("quarter"), { min: 1, max: 4, decimals: 0 }],
  [ending("month"), { min: 1, max: 12, decimals: 0 }],
  [ending("day_of_week|weekday"), { min: 1, max: 7, decimals: 0 }],
  [ending("day"), { min: 1, max: 28, decimals: 0 }],
  [ending("hour"), { min: 0, max: 23, decimals: 0 }],
  [ending("minute|second"), { min: 0, max: 59, decimals: 0 }],
  [ending("rating|stars|priority|level|status|type"), { min: 1, max: 5, decimals: 0 }],
  [ending("zip|zip_?code|post(?:al)?_?code"), { min: 10_000, max: 99_999, decimals: 0 }],
  [ending("port"), { min: 1024, max: 65_535, decimals: 0 }],
  [containing("qty|quantity|units"), { min: 1, max: 20, decimals: 0 }],
  [containing("percent|percentage|pct|score"), { min: 0, max: 100 }],
  [ending("ratio|rate|share|probability|discount"), { min: 0, max: 1, wholeMax: 100 }],
  [containing("count|cnt|num"), { min: 0, max: 100, decimals: 0 }],
  [containing("salary|income"), { min: 20_000, max: 250_000, median: 60_000 }],
  [containing("cents"), { min: 100, max: 100_000, median: 4000, decimals: 0 }],
  [
    containing("[a-z]*price|[a-z]*cost|amount|amt|(?:sub)?total|fee|revenue"),
    { min: 1, max: 1000, median: 40 },
  ],
  [containing("balance|budget"), { min: 0, max: 10_000 }],
];
const ANY_NUMBER: NumberGuess = { min: 0, max: 1000 };

export type Period = [first: string, last: string];

/** What follows a row's making lies in a later period, so `updated_at` is never before `created_at`. */
const PERIOD_RULES: [RegExp, Period][] = [
  [containing("birth|birth_?date|birthday|dob|born"), ["1940-01-01", "2005-12-31"]],
  [
    containing(
      "updated?|modified|deleted|closed|end|ended|ends|finished|completed|shipped|delivered|due|expir[a-z]+|until|to",
    ),
    ["2025-01-01", "2025-12-31"],
  ],
];
const ANY_PERIOD: Period = ["2020-01-01", "2024-12-31"];

const PEOPLE = "customer|user|employee|person|author|contact|member|student|patient|client|owner|staff|actor";
const FIRMS = "company|supplier|vendor|organi[sz]ation|manufacturer|employer|brand";
const FILLER: ColumnSpec = { words: 1000 };

/** Each rule lists its keys from the best to those that fit a shorter column, or that have more distinct values. */
const TEXT_RULES: [RegExp, ColumnSpec[]][] = [
  [ending("e_?mails?(?:_?address)?"), [{ realistic: "email" }, { pattern: "u########@example.com" }]],
  [
    ending("(?:tele|cell|home|work)?phones?(?:_?(?:number|no))?|mobile(?:_number)?|fax|tel"),
    [{ realistic: "phone" }, { pattern: "###-###-####" }, { pattern: "##########" }],
  ],
  [ending("(?:first|given|middle|fore)_?name|fname"), [{ realistic: "firstName" }]],
  [ending("(?:last|family|sur)_?name|lname"), [{ realistic: "lastName" }]],
  [ending("user_?name|login|nickname|handle"), [{ realistic: "username" }, { pattern: "user########" }]],
  [ending(`(?:full|display|${PEOPLE})s?_?name|author`), [{ realistic: "name" }, { realistic: "lastName" }]],
  [ending(`(?:${FIRMS}|companies)s?_?name|${FIRMS}`), [{ realistic: "company" }, { realistic: "lastName" }]],
  [ending("(?:product|item)s?_?name|product"), [{ realistic: "product" }, FILLER]],
  [ending("country_?(?:code|iso)|iso_country"), [{ realistic: "countryCode" }]],
  [ending("(?:country|countries)(?:_?name)?"), [{ realistic: "country" }, { realistic: "countryCode" }]],
  [ending("(?:city|cities|town)(?:_?name)?"), [{ realistic: "city" }, { realistic: "lastName" }]],
  [ending("state_?code"), [{ realistic: "stateCode" }]],
  [
    ending("(?:address|billing|shipping|ship|home|customer)(?:es|s)?_state|state_name|province"),
    [{ realistic: "state" }, { realistic: "stateCode" }],
  ],
  [ending("zip|zip_?code|post(?:al)?_?code"), [{ pattern: "#####" }, { pattern: "#####-####" }]],
  [ending("ip|ip_?addr(?:ess)?"), [{ ip: {} }]],
  [ending("mac_address"), [{ pattern: "02:##:##:##:##:##" }]],
  [ending("street|address|addr|address_?line"), [{ realistic: "streetAddress" }, FILLER]],
  [ending("currency(?:_?code)?"), [{ realistic: "currencyCode" }]],
  [ending("lang|language(?:_?code)?|locale"), [{ realistic: "languageCode" }]],
  [ending("time_?zone|tz"), [{ realistic: "timeZone" }]],
  [
    ending("urls?|uri|website|homepage|link"),
    [{ realistic: "url" }, { pattern: "https://example.com/********" }],
  ],
  [ending("job_?title|job|occupation"), [{ realistic: "jobTitle" }, FILLER]],
  [ending("colou?r"), [{ realistic: "color" }]],
  [ending("uuid|guid"), [{ pattern: "########-####-4###-8###-############" }]],
  [ending("sku"), [{ pattern: "???-######" }]],
  [ending("status|state"), [{ set: ["active", "pending", "closed"] }, { realistic: "stateCode" }]],
  [ending("gender|sex"), [{ set: ["F", "M", "X"] }]],
  [
    ending("description|desc|comments?|notes?|remarks?|message|body|summary|bio|content|text|reason"),
    [{ realistic: "sentence" }, FILLER],
  ],
  [ending("name|title|subject|label"), [FILLER]],
  [ending("category|type|kind|tags?"), [{ words: 10, length: { min: 5, max: 9 } }]],
];
/** Alone, these say too little, so the table's or struct's name goes before them. */
const VAGUE_NAMES = ["name", "state"];

interface TypeGuess {
  name: string;
  sizes?: number[];
}

/** These names of types mean the same in every dialect, as `timestamp` alone does not. */
const TYPE_RULES: [RegExp, TypeGuess][] = [
  [/^(?:is|has|can)_/, { name: "boolean" }],
  [ending("at|ts|timestamp|datetime"), { name: "timestamp without time zone" }],
  [ending("date|dob|birthday"), { name: "date" }],
  [ending("id|qty|quantity|count|cents|age|year"), { name: "bigint" }],
  [ending("price|cost|amount|(?:sub)?total|fee|revenue|balance"), { name: "decimal", sizes: [18, 2] }],
];

function lookUp<Guess>(rules: [RegExp, Guess][], name: string): Guess | undefined {
  return rules.find(([expression]) => expression.test(name))?.[1];
}

export function guessNumber(name: string): NumberGuess {
  return lookUp(NUMBER_RULES, snakeCase(name)) ?? ANY_NUMBER;
}

export function guessPeriod(name: string): Period {
  return lookUp(PERIOD_RULES, snakeCase(name)) ?? ANY_PERIOD;
}

/** `owner` names the table or the struct that has the field. */
export function guessText(name: string, owner: string): ColumnSpec[] {
  const own = snakeCase(name);
  return lookUp(TEXT_RULES, VAGUE_NAMES.includes(own) ? `${snakeCase(owner)}_${own}` : own) ?? [];
}

/** The SQL type of a column that states none. */
export function guessSqlType(name: string): Required<TypeGuess> {
  return { name: "string", sizes: [], ...lookUp(TYPE_RULES, snakeCase(name)) };
}
