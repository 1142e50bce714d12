import { badOption, LakeproofError } from "../base/error.ts";
import { option } from "../base/options.ts";
import { suggest } from "../base/suggest.ts";
import { MOST_DEPTH, typeName } from "../schema/type-syntax.ts";
import { type DataType, type Field, isText } from "../schema/types.ts";
import { comparison } from "./comparison.ts";
import { EQUAL, type Filter, GREATER, LESS, negate } from "./filter.ts";

interface Token {
  kind: "text" | "name" | "number" | "word" | "sign";
  value: string;
  written: string;
}

const TOKEN =
  /(?<text>'(?:[^']|'')*')|(?<name>"(?:[^"]|"")*"|`(?:[^`]|``)*`)|(?<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\p{L}\d_]))|(?<word>[+-]?[\p{L}\p{M}\d_$]+)|(?<sign><=|>=|<>|!=|==|\S)/giu;
const OPERATORS = new Map([
  ["=", EQUAL],
  ["==", EQUAL],
  ["!=", LESS | GREATER],
  ["<>", LESS | GREATER],
  ["<", LESS],
  ["<=", LESS | EQUAL],
  [">", GREATER],
  [">=", GREATER | EQUAL],
]);
const VALUE_WORDS = /^(?:true|false|nan|[+-]?inf(?:inity)?)$/i;

function tokenize(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: written, groups }) => {
    const kind = Object.keys(groups!).find((group) => groups![group] !== undefined) as Token["kind"];
    const quote = kind === "text" || kind === "name" ? written[0]! : undefined;
    return { kind, written, value: quote ? written.slice(1, -1).replaceAll(quote + quote, quote) : written };
  });
}

class FilterParser {
  readonly #tokens: Token[];
  readonly #fields: Field[];
  #next = 0;

  constructor(text: string, fields: Field[]) {
    this.#tokens = tokenize(text);
    this.#fields = fields;
  }

  whole(): Filter {
    const filter = this.#either(0);
    return this.#next < this.#tokens.length ? this.#expected("AND, OR or the end") : filter;
  }

  #either(depth: number): Filter {
    return this.#series("or", "or", () => this.#series("and", "and", () => this.#term(depth)));
  }

  #series(kind: "and" | "or", separator: string, operand: () => Filter): Filter {
    const operands = [operand()];
    while (this.#accept(separator)) operands.push(operand());
    return operands.length === 1 ? operands[0]! : { kind, operands };
  }

  #term(depth: number): Filter {
    if (depth > MOST_DEPTH) throw badOption(`It nests deeper than ${MOST_DEPTH} levels.`);
    if (this.#accept("not")) return negate(this.#term(depth + 1));
    if (!this.#accept("(")) return this.#predicate();
    const filter = this.#either(depth + 1);
    this.#require(")");
    return filter;
  }

  #predicate(): Filter {
    const { path, type } = this.#column();
    const compare = (outcomes: number): Filter => {
      const isOrdering = outcomes !== EQUAL && outcomes !== (LESS | GREATER);
      if (isOrdering && isText(type)) this.#refuseNumber(path);
      return comparison(path, type, outcomes, this.#value());
    };
    const outcomes = OPERATORS.get(this.#tokens[this.#next]?.written ?? "");
    if (outcomes !== undefined) {
      this.#next++;
      return compare(outcomes);
    }
    const hasIs = this.#accept("is");
    const polarity = this.#accept("not") ? negate : (filter: Filter) => filter;
    if (hasIs) return polarity(this.#afterIs(path, type));
    if (this.#accept("in")) {
      this.#require("(");
      const filter = this.#series("or", ",", () => compare(EQUAL));
      this.#require(")");
      return polarity(filter);
    }
    if (this.#accept("between")) {
      const lower = compare(GREATER | EQUAL);
      this.#require("and");
      return polarity({ kind: "and", operands: [lower, compare(LESS | EQUAL)] });
    }
    if (type.kind === "boolean" && polarity !== negate) return comparison(path, type, EQUAL, "true");
    return this.#expected("a comparison, IN, BETWEEN or IS NULL");
  }

  /** These tests are true or false for a null too, so their opposites keep the rows with nulls. */
  #afterIs(path: string[], type: DataType): Filter {
    const isNull: Filter = { kind: "null", path, isNull: true };
    const holds = (value: string): Filter => ({
      kind: "and",
      operands: [negate(isNull), comparison(path, type, EQUAL, value)],
    });
    if (this.#accept("null")) return isNull;
    if (this.#accept("distinct")) {
      this.#require("from");
      return negate(this.#accept("null") ? isNull : holds(this.#value()));
    }
    if (type.kind !== "boolean") return this.#expected("NULL or DISTINCT FROM");
    const truth = ["true", "false"].find((word) => this.#accept(word));
    return truth ? holds(truth) : this.#expected("NULL, TRUE, FALSE or DISTINCT FROM");
  }

  #column(): { path: string[]; type: DataType } {
    const path: string[] = [];
    let type: DataType = { kind: "struct", fields: this.#fields };
    do {
      const token = this.#tokens[this.#next];
      if (token?.kind !== "word" && token?.kind !== "name") return this.#expected("a column's name");
      if (this.#tokens[this.#next + 1]?.written === "(")
        throw badOption(`It calls ${token.written}(), but can only compare a column with a value.`);
      if (type.kind !== "struct")
        throw badOption(`${path.join(".")} is ${typeName(type)}, and only a struct's fields can be named.`);
      const field: Field | undefined = type.fields.find(({ name }) => name === token.value);
      if (!field)
        throw badOption(
          `There is no column "${[...path, token.value].join(".")}". ${suggest(
            token.value,
            type.fields.map(({ name }) => name),
          )}`,
        );
      this.#next++;
      path.push(field.name);
      type = field.type;
    } while (this.#accept("."));
    return { path, type };
  }

  /** A column of CSV is text if its first rows are empty, or if one value is no number. */
  #refuseNumber(path: string[]): void {
    const token = this.#tokens[this.#next];
    if (token?.kind !== "number") return;
    throw badOption(
      `${path.join(".")} is text, in which '10' comes before '9'. Write '${token.value}' to compare as text, or state its type with ${option("schema")}.`,
      "schema",
    );
  }

  #value(): string {
    if (this.#accept("null")) throw badOption("Nothing compares with NULL. Write IS NULL or IS NOT NULL.");
    // The column's type says as much as SQL's DATE '…' does.
    if (this.#tokens[this.#next + 1]?.kind === "text")
      ["date", "time", "timestamp"].some((word) => this.#accept(word));
    const token = this.#tokens[this.#next];
    const isValue =
      token?.kind === "text" ||
      token?.kind === "number" ||
      (token?.kind === "word" && VALUE_WORDS.test(token.value));
    if (!isValue) return this.#expected("a number, or a value in single quotes,");
    this.#next++;
    return token.value;
  }

  #accept(word: string): boolean {
    const isNext = this.#tokens[this.#next]?.written.toLowerCase() === word;
    if (isNext) this.#next++;
    return isNext;
  }

  #require(word: string): void {
    if (!this.#accept(word)) this.#expected(word.toUpperCase());
  }

  #expected(what: string): never {
    const token = this.#tokens[this.#next];
    throw badOption(`Write ${what} ${token ? `in place of ${token.written}` : "at the end"}.`);
  }
}

/** Reads SQL's comparisons of a column with a value, IN, BETWEEN, the IS tests, NOT, AND and OR. */
export function parseFilter(text: string, fields: Field[]): Filter {
  try {
    return new FilterParser(text, fields).whole();
  } catch (error) {
    if (!(error instanceof LakeproofError)) throw error;
    throw badOption(`The filter is wrong. ${error.message}`, "where");
  }
}
