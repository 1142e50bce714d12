import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { repeatedKeys, writtenOfNode } from "../schema/written.ts";
import { type KeyPath, type Position, type ProblemLog, SpecError } from "./problems.ts";

/** What a file or a program gave, not yet checked. */
export interface SpecDocument extends ProblemLog {
  content: unknown;
}

const SYNTAX_MESSAGES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'This is not JSON. Put keys and text, "NaN" too, in straight double quotes.',
  InvalidNumberFormat: "This number is malformed. Write it like 12, -0.5 or 1e6.",
  PropertyNameExpected: "A key is missing here. Write one in double quotes, or remove the extra comma.",
  ValueExpected: "A value is missing here. Write one, or remove the extra comma.",
  ColonExpected: "A colon is missing before this. Put one between the key and its value.",
  CommaExpected: "A comma is missing before this. Put one between entries.",
  CloseBraceExpected: 'An object is still open here. Close it with "}".',
  CloseBracketExpected: 'An array is still open here. Close it with "]".',
  EndOfFileExpected: "The spec has ended before this. Remove it, or the bracket that closed too early.",
  InvalidCommentToken: "This comment is malformed. Start it with // or /*.",
  UnexpectedEndOfComment: "This comment never ends. Close it with */.",
  UnexpectedEndOfString: "This text does not end on its line. Close it with a double quote.",
  UnexpectedEndOfNumber: "This number is cut short. Add digits after the point or the exponent.",
  InvalidUnicode: "This text has a bad \\u escape. Follow \\u with four hex digits.",
  InvalidEscapeCharacter: "This text has an unknown escape. Write a backslash as \\\\.",
  InvalidCharacter: "This text holds a control character. Write a tab as \\t.",
  "<unknown ParseErrorCode>": "This is not JSON. Check the brackets, commas and quotes.",
};

/** What web pages and word processors put for a space. */
const ODD_SPACE = /(?! )[\p{Zs}\p{Cf}]/u;
const CREATE_TABLE = /^ *CREATE (?:\w+ )*TABLE /im;

function oddSpaceMessage(character = ""): string | undefined {
  if (!ODD_SPACE.test(character)) return undefined;
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return `The invisible character U+${code} stands here. Put a plain space in its place.`;
}

/** The node at a path (for a key, the key itself), or else the nearest one above it. */
function nearestNode(root: Node, path: KeyPath): Node {
  const node = findNodeAtLocation(root, path);
  if (!node) return nearestNode(root, path.slice(0, -1));
  return node.parent?.type === "property" ? node.parent : node;
}

function positionFinder(text: string, file: string | undefined): (offset: number) => Position {
  let lineStarts: number[] | undefined;
  return (offset) => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const index = lineStarts.findLastIndex((start) => start <= offset);
    return { file, line: index + 1, character: offset - lineStarts[index]! + 1 };
  };
}

function parseText(text: string, file: string | undefined): SpecDocument {
  const positionOf = positionFinder(text, file);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors.length > 0) {
    if (CREATE_TABLE.test(text))
      throw new SpecError([{ file, message: 'This is SQL. "lakeproof infer" makes a spec of it.' }]);
    const problems = errors.map(({ error, offset }) => ({
      ...positionOf(offset),
      message: oddSpaceMessage(text[offset]) ?? SYNTAX_MESSAGES[printParseErrorCode(error)],
    }));
    // Further errors on a line follow from its first.
    throw new SpecError(problems.filter((problem, index) => problem.line !== problems[index - 1]?.line));
  }
  return {
    content: writtenOfNode(root, text),
    locate: (path) => positionOf(nearestNode(root, path).offset),
    problems: Array.from(repeatedKeys(root), (key) => ({
      ...positionOf(key.offset),
      message: `The key "${key.value}" appears twice in one object. Keep one.`,
    })),
  };
}

/** Reads JSON with comments and trailing commas. Broken syntax throws, as nothing after it can be trusted. */
export function documentOfText(text: string, file?: string): SpecDocument {
  const content = text.replace(/^\uFEFF/, "");
  if (content.trim() === "") {
    throw new SpecError([{ file, message: 'The spec is empty. Write an object with "name" and "columns".' }]);
  }
  try {
    return parseText(content, file);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new SpecError([{ file, message: "The brackets nest too deeply to be read. Flatten the spec." }]);
  }
}

export function documentOfObject(content: object): SpecDocument {
  return { content, locate: () => ({}), problems: [] };
}
