import { SpecError } from "../../spec/problems.ts";

export interface Token {
  kind: "word" | "quoted" | "string" | "symbol" | "end";
  /** Without its quotes. */
  text: string;
  /** A word in capitals, or a symbol. Empty for the rest, so that quoted text is never a keyword. */
  key: string;
  offset: number;
  /** Set on the semicolon that stands for GO, for a slash on its own line, or for what DELIMITER has named. */
  endsBatch?: boolean;
}

export interface SqlText {
  text: string;
  file?: string;
  /** Where the text joins several files: where each lies in it. */
  parts?: { file: string; start: number; end: number }[];
}

/**
 * Spaces, comments, psql's commands and Markdown's fences. A bar is the border of a shell's table, or else part of
 * an expression, and none is evaluated.
 */
const IGNORED =
  /^[ \t]*(?:\\|```).*|[^\S\r\n]+|[\r\n|\p{Cf}]|--.*|(?=#|\/\/)(?<=(?:^|[,;(])[ \t]*).*|(?<=\s)# .*/muy;
/** A backslash that continues a line, and a variable of psql or SQL*Plus that names a table's schema. */
const SHELL_SYNTAX = /\\(?=\r?\n)|(?=[:&])(?<=\s)(?::"?\w+"?\.|&\w+\.\.?)/y;
/** SQL*Plus's remarks. Inside brackets these are names. */
const REMARK = /(?:REM|REMARK|PROMPT)\b(?<=^[ \t]*\w+).*/imy;
/** MySQL runs what stands in such a comment. Only that among a table's columns matters here. */
const VERSION_MARK = /\/\*!\d*|\*\//y;
const BATCH_END = /^[ \t]*(?:GO(?: \d+)?|\/)[ \t]*$/gim;
const DELIMITER_BLOCK = /^[ \t]*DELIMITER[ \t]+(?!;\s)(\S+)[\s\S]*?(?=^[ \t]*DELIMITER[ \t]|$(?![\s\S]))/gim;
const BATCH_MARK = "\x1e";
/** SQL Server's `[Order Details]`, but not `INT[3]` or `['a']`. */
const BRACKETED_NAME = /\[(?=[^\][\r\n]*\p{L})([^\][\r\n'"(][^\][\r\n]*)\]/uy;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };
/** An apostrophe in the prose around a statement opens no string. */
const CONTRACTION = /(?<=\p{L})'(?:s|t|d|m|re|ve|ll)(?= \p{L})/uy;
/** How psql and Trino's shell ask for a statement's next line. */
const PROMPT = /^(?:\w+[-(][*!]?[#>]| *->)(?= )/gm;
/** Hive's and Spark's shells ask with a bare `>`, which elsewhere closes a type. */
const HADOOP_ENTRY = /^(?:hive|spark-sql)\b.*>.*(?:\r?\n *> .*)+/gm;
/** With Hive's variables, such as `${database}`. */
const WORD = /(?:\$\{[^}\r\n]*\}|[\p{L}\p{N}_])(?:\$\{[^}\r\n]*\}|[\p{L}\p{M}\p{N}_$])*/uy;
const DOLLAR_TAG = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;
const END_OF_COPIED_ROWS = /^\\\.[ \t]*$/gm;
const COMMENT_MARK = /\/\*|\*\//g;

export function sqlError(source: SqlText, offset: number, message: string, columnPath?: string) {
  const { file, start } = source.parts?.findLast((part) => part.start <= offset) ?? { ...source, start: 0 };
  const lines = source.text.slice(start, offset).split(/\r\n?|\n/);
  return new SpecError([
    { file, line: lines.length, character: lines.at(-1)!.length + 1, columnPath, message },
  ]);
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function endOfComment(source: SqlText, start: number): number {
  let end = start;
  let depth = 0;
  do {
    const mark = matchAt(COMMENT_MARK, source.text, end);
    if (!mark) throw sqlError(source, start, "This comment never ends. Close it with */.");
    depth += mark[0] === "/*" ? 1 : -1;
    end = mark.index + mark[0].length;
  } while (depth > 0);
  return end;
}

function endOfQuote(source: SqlText, start: number, hasEscapes: boolean): number {
  const { text } = source;
  const quote = text[start];
  for (let offset = start + 1; offset < text.length; offset++) {
    if (text[offset] === quote && text[offset + 1] !== quote) return offset + 1;
    if (text[offset] === quote || (hasEscapes && text[offset] === "\\")) offset++;
  }
  throw sqlError(source, start, `This text never ends. Close it with ${quote}.`);
}

type Lexeme = Pick<Token, "kind" | "text" | "endsBatch"> & { end: number };

function readLexeme(source: SqlText, start: number, hasEscapes: boolean, previous?: Token): Lexeme {
  const { text } = source;
  const first = text[start]!;
  if ("'\"`".includes(first)) {
    const isMarked = previous?.key === "E" && previous.offset === start - 1;
    const escapes = first !== "`" && (hasEscapes || isMarked);
    const end = endOfQuote(source, start, escapes);
    const plain = (pair: string): string => (pair[0] === "\\" ? (ESCAPED[pair[1]!] ?? pair[1]!) : first);
    const pairs = new RegExp(escapes ? `\\\\.|${first}{2}` : `${first}{2}`, "gs");
    const inner = text.slice(start + 1, end - 1).replace(pairs, plain);
    return { kind: first === "'" ? "string" : "quoted", text: inner, end };
  }
  const bracketed = previous?.key === "ARRAY" ? null : matchAt(BRACKETED_NAME, text, start);
  if (bracketed) return { kind: "quoted", text: bracketed[1]!, end: start + bracketed[0].length };
  if (first === BATCH_MARK) return { kind: "symbol", text: ";", end: start + 1, endsBatch: true };
  const tag = matchAt(DOLLAR_TAG, text, start)?.[0];
  if (tag) {
    const close = text.indexOf(tag, start + tag.length);
    if (close < 0) throw sqlError(source, start, `This text never ends. Close it with ${tag}.`);
    return { kind: "string", text: text.slice(start + tag.length, close), end: close + tag.length };
  }
  if (first === "\\")
    throw sqlError(source, start, "A backslash stands outside quotes. Check the quotes before it.");
  const word = matchAt(WORD, text, start)?.[0];
  return { kind: word ? "word" : "symbol", text: word ?? first, end: start + (word ?? first).length };
}

/** Spaces take the prompts' place, so that every offset stays. */
function withoutPrompts(text: string): string {
  const blank = (prompt: string): string => " ".repeat(prompt.length);
  return text.replace(PROMPT, blank).replace(HADOOP_ENTRY, (entry) => entry.replace(/^ *>/gm, blank));
}

function withBatchMarks(text: string): string {
  const mark = (end: string): string => BATCH_MARK.padEnd(end.length);
  return text
    .replace(BATCH_END, mark)
    .replace(DELIMITER_BLOCK, (block, delimiter: string) => block.replaceAll(delimiter, mark));
}

/** `hasEscapes` says whether a backslash escapes a quote, as in Spark and Hive. */
export function tokenize(pasted: SqlText, hasEscapes: boolean): Token[] {
  const text = withBatchMarks(withoutPrompts(pasted.text));
  const source = { ...pasted, text };
  const tokens: Token[] = [];
  let statementStart = 0;
  let depth = 0;
  for (let offset = 0; offset < text.length; ) {
    const remark = matchAt(depth === 0 ? REMARK : VERSION_MARK, text, offset);
    const ignored = (remark ??
      matchAt(SHELL_SYNTAX, text, offset) ??
      matchAt(IGNORED, text, offset) ??
      matchAt(CONTRACTION, text, offset))?.[0];
    if (ignored || text.startsWith("/*", offset)) {
      offset = ignored ? offset + ignored.length : endOfComment(source, offset);
      continue;
    }
    const { end, ...lexeme } = readLexeme(source, offset, hasEscapes, tokens.at(-1));
    const key = lexeme.kind === "word" || lexeme.kind === "symbol" ? lexeme.text.toUpperCase() : "";
    tokens.push({ ...lexeme, key, offset });
    offset = end;
    depth += Number(key === "(") - Number(key === ")");
    if (key !== ";") continue;
    depth = 0;

    // A dump's rows are not kept. Those after COPY are not even SQL.
    const verb = tokens[statementStart]!.key;
    if (verb === "COPY" && tokens.slice(statementStart).some((token) => token.key === "STDIN")) {
      offset = matchAt(END_OF_COPIED_ROWS, text, offset)?.index ?? text.length;
    }
    // A pasted INSERT may have no semicolon before the next statement.
    if (verb === "INSERT" && !tokens.slice(statementStart).some((token) => token.key === "CREATE"))
      tokens.splice(statementStart, tokens.length - statementStart - 1);
    statementStart = tokens.length;
  }
  return [...tokens, { kind: "end", text: "", key: "", offset: text.trimEnd().length }];
}
