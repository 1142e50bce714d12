import type { Cursor } from "./cursor.ts";
import { call, type Expression, isCall, isSame, named, UNKNOWN, value } from "./expression.ts";
import type { SqlCheck } from "./script.ts";
import type { Token } from "./tokens.ts";

// The dialects' spellings of one test become one call: BETWEEN is two comparisons, `= ANY` is IN, and so on. A bracket
// whose content is not understood becomes UNKNOWN, so that the rest of the constraint can still be followed.

/** A token, or those that make one number or operator. */
type Term = Pick<Token, "text" | "key"> & { kind: Token["kind"] | "number" };

const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.])/iy;
const OPERATOR = /::|<>|[<>!=]=|!?~~?\*?|->>?|<@|@>|<<|>>/y;
/** Comments count, since a spec holds none of the source's. */
const BLANKS = /(?:\s|--.*|\/\*[\s\S]*?\*\/)+/g;
/** A type or a character set before a string. */
const STRING_PREFIX = /^(DATE|TIME|TIMESTAMP|TIMESTAMPTZ|INTERVAL|N|E|_\w+)$/;
/** Those that pg_dump puts on a column, and that keep its value. */
const HARMLESS_CAST = /^(TEXT|VARCHAR|CHARACTER|BPCHAR|CITEXT|NUMERIC|DOUBLE|BIGINT|TIMESTAMP|TIMESTAMPTZ)$/;
const TYPE_WORDS = ["VARYING", "PRECISION", "WITH", "WITHOUT", "TIME", "ZONE"];
const NOW = /^(NOW|CURRENT_DATE|CURRENT_TIMESTAMP|LOCALTIMESTAMP|SYSDATE|GETDATE|GETUTCDATE|SYSDATETIME)$/;
const SPELLINGS = new Map(
  Object.entries({
    "!=": "<>",
    "==": "=",
    "~~": "LIKE",
    "~~*": "ILIKE",
    REGEXP: "~",
    RLIKE: "~",
    REGEXP_LIKE: "~",
    LEN: "LENGTH",
    CHAR_LENGTH: "LENGTH",
    CHARACTER_LENGTH: "LENGTH",
    OCTET_LENGTH: "LENGTH",
    BTRIM: "TRIM",
    IFNULL: "COALESCE",
    NVL: "COALESCE",
    MOD: "%",
    CONCAT: "||",
  }),
);
const COMPARISONS = ["=", "==", "<>", "!=", "<", "<=", ">", ">="];
const MATCHES = ["~", "~*", "~~", "~~*", "LIKE", "ILIKE", "GLOB", "REGEXP", "RLIKE", "SIMILAR"];
/** The loosest first. */
const ARITHMETIC = [["||"], ["+", "-"], ["*", "/", "%"]];
const MOST_DEPTH = 200;

class NotUnderstood extends Error {}

function termsOf(text: string, tokens: Token[]): Term[] {
  const terms: Term[] = [];
  let end = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.offset < end) continue;
    // The tokens lack bars, which are mostly the borders of a shell's table.
    const before = text.slice(tokens[index - 1]?.offset ?? token.offset, token.offset);
    const [bars] = /\|\|?(?=\s*$)(?<!\n\s*\|)/.exec(before) ?? [];
    if (bars) terms.push({ kind: "symbol", text: bars, key: bars });
    const [number, operator] = [NUMBER, OPERATOR].map((pattern) => {
      pattern.lastIndex = token.offset;
      return token.key === "" ? undefined : pattern.exec(text)?.[0];
    });
    end = token.offset + (number ?? operator ?? "").length;
    if (number) terms.push({ kind: "number", text: number, key: "" });
    else terms.push(operator ? { ...token, key: operator } : token);
  }
  return terms;
}

function spelt(name: string, ...operands: Expression[]): Expression {
  return call(SPELLINGS.get(name) ?? name, ...operands);
}

/** SQL Server writes IN as equalities. */
function anyOf(operands: Expression[]): Expression {
  const merged: Expression[] = [];
  for (const operand of operands) {
    const last = merged.at(-1);
    const isChoice = isCall(operand, "=", "IN") && operand.operands[1]?.kind === "value";
    if (isChoice && isCall(last, "=", "IN") && isSame(last.operands[0]!, operand.operands[0]!))
      merged.splice(-1, 1, call("IN", ...last.operands, ...operand.operands.slice(1)));
    else merged.push(operand);
  }
  return merged.length === 1 ? merged[0]! : call("OR", ...merged);
}

class Parser {
  readonly #terms: Term[];
  #position = 0;
  #depth: number;

  constructor(terms: Term[], depth: number) {
    this.#terms = terms;
    this.#depth = depth;
  }

  /** All the terms, as entries between commas. */
  entries(): Expression[] {
    try {
      const entries = this.#terms.length === 0 ? [] : this.#separated(",", () => this.#disjunction());
      return this.#position === this.#terms.length ? entries : [UNKNOWN];
    } catch (error) {
      if (error instanceof NotUnderstood) return [UNKNOWN];
      throw error;
    }
  }

  #peek(): Term | undefined {
    return this.#terms[this.#position];
  }

  #take(): Term {
    const term = this.#terms[this.#position++];
    if (!term) throw new NotUnderstood();
    return term;
  }

  #skip(...keys: string[]): string | undefined {
    return keys.includes(this.#peek()?.key ?? "") ? this.#take().key : undefined;
  }

  #expect(key: string): void {
    if (!this.#skip(key)) throw new NotUnderstood();
  }

  #deepen(): void {
    if (++this.#depth > MOST_DEPTH) throw new NotUnderstood();
  }

  #separated(separator: string, read: () => Expression): Expression[] {
    const depth = this.#depth;
    const entries: Expression[] = [];
    do {
      entries.push(read());
      this.#depth = depth;
    } while (this.#skip(separator));
    return entries;
  }

  /** The terms in the bracket that comes next. */
  #bracketed(): Term[] {
    if (!this.#skip("(", "[")) throw new NotUnderstood();
    const start = this.#position;
    for (let open = 1; open > 0; ) {
      const { key } = this.#take();
      open += Number(key === "(" || key === "[") - Number(key === ")" || key === "]");
    }
    return this.#terms.slice(start, this.#position - 1);
  }

  #list(terms = this.#bracketed()): Expression[] {
    return new Parser(terms, this.#depth).entries();
  }

  #disjunction(): Expression {
    this.#deepen();
    const either = anyOf(this.#separated("OR", () => this.#conjunction()));
    return this.#skip("XOR") ? call("<>", either, this.#disjunction()) : either;
  }

  #conjunction(): Expression {
    const operands = this.#separated("AND", () => this.#negation());
    return operands.length === 1 ? operands[0]! : call("AND", ...operands);
  }

  #negation(): Expression {
    this.#deepen();
    if (this.#skip("NOT")) return call("NOT", this.#negation());
    let result = this.#arithmetic();
    for (let test = this.#test(result); test; test = this.#test(result)) result = test;
    return result;
  }

  #test(left: Expression): Expression | undefined {
    this.#deepen();
    const comparison = this.#skip(...COMPARISONS);
    if (comparison) return this.#comparison(SPELLINGS.get(comparison) ?? comparison, left);
    const nullTest = this.#skip("ISNULL", "NOTNULL");
    if (nullTest) return nullTest === "ISNULL" ? call("IS NULL", left) : call("NOT", call("IS NULL", left));
    const hasIs = this.#skip("IS");
    const negatedMatch = this.#skip("!~", "!~*", "!~~", "!~~*");
    if (negatedMatch) return call("NOT", spelt(negatedMatch.slice(1), left, this.#arithmetic()));
    const isNegated = this.#skip("NOT");
    const test = hasIs ? this.#identity(left) : this.#membership(left);
    if (!test && isNegated) throw new NotUnderstood();
    return test && isNegated ? call("NOT", test) : test;
  }

  #comparison(operator: string, left: Expression): Expression {
    const quantifier = this.#skip("ANY", "ALL");
    const right = this.#arithmetic();
    if (!quantifier) return call(operator, left, right);
    if (!isCall(right, "ARRAY")) return UNKNOWN;
    const listed = call("IN", left, ...right.operands);
    if (quantifier === "ANY") return operator === "=" ? listed : UNKNOWN;
    return operator === "<>" ? call("NOT", listed) : UNKNOWN;
  }

  /** What follows IS. */
  #identity(left: Expression): Expression {
    const { key } = this.#take();
    if (key === "NULL") return call("IS NULL", left);
    if (key === "JSON") return call("JSON_VALID", left);
    if (key === "TRUE" || key === "FALSE") return call("IS TRUE", key === "TRUE" ? left : call("NOT", left));
    this.#expect("FROM");
    return call("NOT", call("IS TRUE", call("=", left, this.#arithmetic())));
  }

  #membership(left: Expression): Expression | undefined {
    if (this.#skip("IN")) return call("IN", left, ...this.#list());
    if (this.#skip("BETWEEN")) {
      const least = this.#arithmetic();
      this.#expect("AND");
      return call("AND", call(">=", left, least), call("<=", left, this.#arithmetic()));
    }
    const match = this.#skip(...MATCHES);
    if (match === "SIMILAR") this.#expect("TO");
    return match ? spelt(match, left, this.#arithmetic()) : undefined;
  }

  #arithmetic(level = 0): Expression {
    if (level === ARITHMETIC.length) return this.#operand();
    let result = this.#arithmetic(level + 1);
    for (
      let operator = this.#skip(...ARITHMETIC[level]!);
      operator;
      operator = this.#skip(...ARITHMETIC[level]!)
    )
      result = call(operator, result, this.#arithmetic(level + 1));
    return result;
  }

  #operand(): Expression {
    this.#deepen();
    if (this.#skip("-")) {
      if (this.#peek()?.kind !== "number") return call("-", value("0"), this.#operand());
      return this.#withCasts(value(`-${this.#take().text}`));
    }
    return this.#withCasts(this.#primary());
  }

  #withCasts(operand: Expression): Expression {
    if (this.#skip("COLLATE")) this.#take();
    if (!this.#skip("::")) return operand;
    this.#deepen();
    let type = this.#take();
    while (this.#skip(".")) type = this.#take();
    for (;;) {
      if (["(", "["].includes(this.#peek()?.key ?? "")) this.#bracketed();
      else if (!this.#skip(...TYPE_WORDS)) break;
    }
    const keepsValue = operand.kind === "value" || isCall(operand, "ARRAY", "NOW", "NULL");
    return this.#withCasts(
      keepsValue || HARMLESS_CAST.test(type.key) ? operand : call(`::${type.key}`, operand),
    );
  }

  #primary(): Expression {
    if (this.#peek()?.key === "(") {
      const entries = this.#list();
      return entries.length === 1 ? entries[0]! : UNKNOWN;
    }
    let term = this.#take();
    if (term.kind === "string" || term.kind === "number") return value(term.text);
    if (term.kind === "symbol") throw new NotUnderstood();
    if (STRING_PREFIX.test(term.key) && this.#peek()?.kind === "string") return value(this.#take().text);
    if (term.key === "TRUE" || term.key === "FALSE") return value(term.key.toLowerCase());
    if (term.key === "NULL") return call("NULL");
    if (term.key === "CASE")
      return this.#cases(this.#peek()?.key === "WHEN" ? undefined : this.#disjunction());
    while (this.#skip(".")) term = this.#take();
    const hasOperands = this.#peek()?.key === (term.key === "ARRAY" ? "[" : "(");
    const result = hasOperands ? this.#function(term.text.toUpperCase()) : named(term.text);
    return NOW.test(term.key) && (hasOperands || term.key !== "NOW") ? call("NOW") : result;
  }

  #function(name: string): Expression {
    const terms = this.#bracketed();
    const asCast = (term: Term): Term => (term.key === "AS" ? { ...term, key: "::" } : term);
    if (name === "CAST") return this.#list(terms.map(asCast))[0] ?? UNKNOWN;
    const isPlainTrim = name === "TRIM" && terms[0]?.key === "BOTH" && terms[1]?.key === "FROM";
    return spelt(name, ...this.#list(terms.slice(isPlainTrim ? 2 : 0)));
  }

  /** The rest of a CASE, as calls of IF. */
  #cases(subject?: Expression): Expression {
    if (!this.#skip("WHEN")) {
      const otherwise = this.#skip("ELSE") ? this.#disjunction() : call("NULL");
      this.#expect("END");
      return otherwise;
    }
    const test = this.#disjunction();
    this.#expect("THEN");
    return call("IF", subject ? call("=", subject, test) : test, this.#disjunction(), this.#cases(subject));
  }
}

/** The entries between commas that these tokens of the cursor's source make. */
export function expressionsOf({ source }: Cursor, tokens: Token[]): Expression[] {
  return new Parser(termsOf(source.text, tokens), 0).entries();
}

/** The entries of the bracket that comes next. */
export function readExpressions(cursor: Cursor): Expression[] {
  return expressionsOf(cursor, cursor.takeGroup().slice(1, -1));
}

/** What follows CHECK: a bracket, or in ClickHouse the rest of the entry. */
export function readCheck(cursor: Cursor): SqlCheck {
  const start = cursor.peek().offset;
  const tokens = cursor.takeGroup();
  const isBracketed = tokens[0]?.key === "(" && !cursor.at("AND", "OR");
  while (!isBracketed && !cursor.atEndOfEntry) tokens.push(...cursor.takeGroup());
  const text = cursor.source.text
    .slice(start, cursor.at(")", ",") ? cursor.peek().offset : cursor.peek(-1).offset + 1)
    .replace(BLANKS, " ")
    .trim();
  return { title: `CHECK ${text}`, expression: expressionsOf(cursor, tokens)[0] ?? UNKNOWN };
}
