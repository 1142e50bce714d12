import { call, type Expression, isCall } from "../sql/expression.ts";

// SQL's ways to match text, in the syntax of JavaScript's regular expressions.

export interface Pattern {
  regex: string;
  ignoresCase: boolean;
}

const POSIX_CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: " \\t\\r\\n",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};
/** PostgreSQL's, where JavaScript spells them otherwise. */
const ESCAPES: Record<string, string> = { "\\A": "^", "\\Z": "$", "\\y": "\\b", "\\m": "\\b", "\\M": "\\b" };
/** SQL Server's LIKE, which also has sets in brackets. */
const LIKE_WITH_SETS = "LIKE WITH SETS";
const ANY_TEXT = ".*";

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function ofPosix(regex: string): string {
  return regex.replace(/\\.|\[:([a-z]+):\]/g, (part, name) => POSIX_CLASSES[name] ?? ESCAPES[part] ?? part);
}

/** Whatever `kept` matches means the same in a regular expression. */
function ofWildcards(pattern: string, [many, one]: string, kept = /$^/): string {
  const parts = pattern.replace(new RegExp(`(${kept.source})|\\\\?([^])`, "g"), (part, same, character) => {
    if (same !== undefined) return same;
    return part === many ? ANY_TEXT : part === one ? "." : escaped(character);
  });
  return parts.includes("|") ? `^(?:${parts})$` : `^${parts}$`;
}

function regexOf(operator: string, pattern: string): string | undefined {
  if (operator === "~" || operator === "~*") return ofPosix(pattern);
  if (operator === "LIKE" || operator === "ILIKE") return ofWildcards(pattern, "%_");
  if (operator === LIKE_WITH_SETS) return ofWildcards(pattern, "%_", /\[[^\]]+\]/);
  if (operator === "GLOB") return ofWildcards(pattern, "*?", /\[[^\]]+\]/);
  if (operator === "SIMILAR") return ofWildcards(ofPosix(pattern), "%_", /\[[^\]]+\]|\\[dws]|[|*+?(){}]/);
  return undefined;
}

/** The pattern against which an expression tests its first operand. */
export function patternOf(test: Expression): Pattern | undefined {
  if (test.kind !== "call") return undefined;
  const [subject, pattern, flags] = test.operands;
  // How pg_dump prints SIMILAR TO.
  if (isCall(pattern, "SIMILAR_TO_ESCAPE", "SIMILAR_ESCAPE"))
    return patternOf(call("SIMILAR", subject!, pattern.operands[0]!));
  const regex = pattern?.kind === "value" ? regexOf(test.name, pattern.text) : undefined;
  const ignoresCase = isCall(test, "~*", "ILIKE") || (flags?.kind === "value" && flags.text === "i");
  return regex === undefined ? undefined : { regex, ignoresCase };
}

export function withSetsInLikes(expression: Expression): Expression {
  if (expression.kind !== "call") return expression;
  const name = expression.name === "LIKE" ? LIKE_WITH_SETS : expression.name;
  return call(name, ...expression.operands.map(withSetsInLikes));
}
