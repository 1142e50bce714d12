import { option } from "../../base/options.ts";
import type { SpecError } from "../../spec/problems.ts";
import { type Clue, type PhraseClues, QUOTE_CLUES } from "./dialects.ts";
import { type SqlText, sqlError, type Token } from "./tokens.ts";

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
]);

/** A place among the tokens, and the clues to the dialect that were met on the way. */
export class Cursor {
  /** Each by what was seen, so that a clue counts once however often it comes. */
  readonly clues = new Map<string, Clue>();
  readonly typeNames = new Set<string>();
  /** The first error that only SQLite would tolerate. It is thrown once the dialect is known to be another. */
  faultOutsideSqlite?: SpecError;
  readonly source: SqlText;
  readonly #tokens: Token[];
  #position = 0;

  constructor(source: SqlText, tokens: Token[]) {
    this.source = source;
    this.#tokens = tokens;
  }

  get atEnd(): boolean {
    return this.peek().kind === "end";
  }

  get atName(): boolean {
    return this.peek().kind === "word" || this.peek().kind === "quoted";
  }

  get startsLine(): boolean {
    return /[\r\n]/.test(this.source.text.slice(this.peek(-1).offset, this.peek().offset));
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#position + ahead] ?? this.#tokens.at(-1)!;
  }

  take(): Token {
    const token = this.peek();
    if (!this.atEnd) this.#position++;
    return token;
  }

  /** Whether one of these phrases, such as `NOT NULL`, comes next. */
  at(...phrases: string[]): boolean {
    const first = this.peek().key;
    return phrases.some(
      (phrase) =>
        phrase.startsWith(first) && phrase.split(" ").every((key, index) => this.peek(index).key === key),
    );
  }

  /** Passes the first of these phrases that comes next, and gives it. */
  skip(...phrases: string[]): string | undefined {
    const found = phrases.find((phrase) => this.at(phrase));
    if (found) this.#position += found.split(" ").length;
    return found;
  }

  /** Notes the clue of the first of these phrases that comes next. */
  noteClues(table: PhraseClues): void {
    const [clue] = table.find(([, phrases]) => this.at(...phrases)) ?? [];
    if (clue) this.clues.set(`${this.peek().key} ${clue}`, clue);
  }

  refuseUnlessSqlite(message: string, token = this.peek()): void {
    this.faultOutsideSqlite ??= this.fail(
      `${message} If this is SQLite, say so with ${option("dialect")}.`,
      token,
    );
  }

  fail(message: string, token = this.peek()): SpecError {
    return sqlError(this.source, token.offset, message);
  }

  unexpected(wanted: string): SpecError {
    const { kind, text } = this.peek();
    if (kind === "end")
      return this.fail(`The text ends where ${wanted} is needed. Paste the whole statement.`);
    const found = kind === "string" ? "a string" : JSON.stringify(text);
    return this.fail(`There is ${found} where ${wanted} is needed. Check the commas, brackets and quotes.`);
  }

  expect(key: string): void {
    if (!this.skip(key)) throw this.unexpected(`"${key}"`);
  }

  name(wanted = "a name"): Token {
    if (!this.atName) throw this.unexpected(wanted);
    const token = this.take();
    const quote = this.source.text[token.offset]!;
    if (token.kind === "quoted") this.clues.set(quote, QUOTE_CLUES[quote] ?? []);
    return token;
  }

  /** The parts of a name such as `catalog.schema.table`. */
  qualifiedName(wanted?: string): string[] {
    const parts = [this.name(wanted).text];
    while (this.skip(".")) parts.push(this.name(wanted).text);
    return parts;
  }

  /** BigQuery needs no quotes for the hyphens in `my-project.sales.orders`. */
  #passProject(): string[] {
    let length = 1;
    while (this.peek(length).key === "-" && this.peek(length + 1).kind === "word") length += 2;
    if (length === 1 || this.peek(length).key !== "." || this.peek(length + 2).key !== ".") return [];
    this.clues.set("project", ["bigquery"]);
    const project = Array.from({ length }, () => this.take().text).join("");
    this.expect(".");
    return [project];
  }

  /** BigQuery and Hive put one pair of backticks around all the parts. SQLite takes a string for a name. */
  tableName(): string[] {
    if (this.peek().kind === "string") return [this.take().text];
    const hasBackticks = this.source.text[this.peek().offset] === "`";
    const project = this.#passProject();
    const parts = [...project, ...this.qualifiedName("a table's name")];
    return hasBackticks && parts.length === 1 ? parts[0]!.split(".") : parts;
  }

  /** Passes a routine, whose body may have statements of its own, if the script marks where it ends. */
  passBatch(): void {
    let ahead = 0;
    const isStop = ({ endsBatch, key, kind }: Token): boolean =>
      endsBatch || key === "DELIMITER" || kind === "end";
    while (!isStop(this.peek(ahead))) ahead++;
    if (this.peek(ahead).endsBatch) this.#position += ahead;
  }

  /** Entries between brackets. A comma may follow the last. */
  list<T>(opener: string, closer: string, readEntry: () => T): T[] {
    const entries: T[] = [];
    this.expect(opener);
    while (!this.skip(closer)) {
      entries.push(readEntry());
      if (!this.skip(",") && !this.at(closer)) throw this.unexpected(`"," or "${closer}"`);
    }
    return entries;
  }

  /** Passes one token, or a bracket with all that is in it. */
  pass(): void {
    const closers: string[] = [];
    do {
      if (closers.length > 0 && (this.atEnd || this.at(";"))) throw this.unexpected(`"${closers.at(-1)}"`);
      const { key } = this.take();
      if (key === closers.at(-1)) closers.pop();
      else if (CLOSERS.has(key)) closers.push(CLOSERS.get(key)!);
    } while (closers.length > 0);
  }

  /** Passes as `pass` does, and gives the tokens. */
  takeGroup(): Token[] {
    const start = this.#position;
    this.pass();
    return this.#tokens.slice(start, this.#position);
  }

  /** Pasted statements often have no semicolon between them. */
  get atEndOfStatement(): boolean {
    return this.atEnd || this.at(";", "ALTER TABLE", "CREATE", "SHOW CREATE", "INSERT INTO", "DROP TABLE");
  }

  get atEndOfEntry(): boolean {
    return this.at(",", ")") || this.atEndOfStatement;
  }

  passEntry(): void {
    while (!this.atEndOfEntry) this.pass();
  }
}
