import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { parseDecimal } from "../../schema/literal-number.ts";
import { type DataType, isText, type Literal } from "../../schema/types.ts";
import { isBytes, type Value } from "../cells/values.ts";
import { cutTo } from "./in-bulk.ts";
import type { Loss, LossArgument } from "./loss.ts";

const BEYOND_ASCII = /[\u0080-\uffff]/;
const HALF_A_PAIR = /[\ud800-\udbff]$/;
const LEADING_ZEROS = /^\+?0*(?=\d+$)/;
const SPACE = 0x20;
const UNICODE_SPACE = /\p{Zs}/u;

/** Java, and so Spark's CSV writer, takes control characters for spaces too. SQL's `trim` does not, but DuckDB's takes Unicode's other spaces. */
function trimsOf(text: string): string[] {
  const units = text.split("");
  const tests = [
    (unit: string) => unit.charCodeAt(0) > SPACE,
    (unit: string) => unit !== " ",
    (unit: string) => !UNICODE_SPACE.test(unit),
  ];
  const trims = tests.map((isKept) => text.slice(units.findIndex(isKept), units.findLastIndex(isKept) + 1));
  // A CHAR column drops the spaces at the end alone.
  const endTrims = tests.slice(1).map((isKept) => text.slice(0, units.findLastIndex(isKept) + 1));
  return [...trims, ...endTrims, text.trim()].filter((trimmed) => trimmed !== text);
}

function canBeCut(type: DataType): boolean {
  return isText(type) || (isBytes(type) && type.kind !== "uuid");
}

/** Systems count characters, UTF-16 units or bytes. What a cut leaves of a character is dropped, or a stand-in. */
function cutsOf(text: string, length: number): string[] {
  const units = text.slice(0, length);
  if (!BEYOND_ASCII.test(units)) return units === text ? [] : [units];
  const bytes = Buffer.from(text).subarray(0, length).toString();
  return [
    [...text.slice(0, 2 * length)].slice(0, length).join(""),
    ...["", "?", "\ufffd"].map((standIn) => units.replace(HALF_A_PAIR, standIn)),
    bytes,
    bytes.replace(/\ufffd$/, ""),
  ].filter((cut) => cut !== text);
}

/** CHAR pads with spaces, up to so many characters, UTF-16 units or bytes, and BINARY with zeros. */
function paddingsOf(expected: Value, length: number): Literal[] {
  const { literal } = expected;
  const gaps = new Set(lengthsOf(expected).map((own) => length - own));
  return [...gaps]
    .filter((gap) => gap > 0)
    .map((gap) =>
      typeof literal === "string"
        ? literal + " ".repeat(gap)
        : Buffer.concat([literal as Uint8Array], length),
    );
}

function lengthsOf({ literal }: Value): number[] {
  if (literal instanceof Uint8Array) return [literal.length];
  return typeof literal === "string" ? [[...literal].length, literal.length, Buffer.byteLength(literal)] : [];
}

function lengthArgument(example: string, pattern: RegExp): LossArgument {
  return { example, pattern, guess: (_, found) => lengthsOf(found).map(String) };
}

/** One text for all spellings of a value. Of repeated keys the last counts, and numbers keep every digit. */
function spellingOf(node: Node, text: string): string {
  const children = node.children ?? [];
  if (node.type === "array") return `[${children.map((child) => spellingOf(child, text))}]`;
  if (node.type === "number") {
    const { digits, exponent } = parseDecimal(text.slice(node.offset, node.offset + node.length))!;
    return `${digits}e${exponent}`;
  }
  if (node.type !== "object") return JSON.stringify(node.value);
  const members = children.map((member) => member.children!.map((part) => spellingOf(part, text)));
  const lastOfEach = new Map(members as [string, string][]);
  return `{${Array.from(lastOfEach, (member) => member.join(":")).sort()}}`;
}

function meaningOf({ literal }: Value): string | undefined {
  if (typeof literal !== "string") return undefined;
  const errors: ParseError[] = [];
  const root = parseTree(literal, errors, { disallowComments: true });
  return root && errors.length === 0 ? spellingOf(root, literal) : undefined;
}

/** DuckDB's text of a blob, which leaves printable ASCII but quotes and the backslash as it is. */
function escapesOf(bytes: Buffer): string {
  const escaped = (character: string) =>
    `\\x${Buffer.from(character, "latin1").toString("hex").toUpperCase()}`;
  return bytes.toString("latin1").replace(/[^ -~]|["'\\]/g, escaped);
}

function bracketedHexOf(bytes: Buffer): string {
  const hex = bytes.toString("hex").toUpperCase();
  return `[${hex.replace(/..(?!$)/g, "$& ")}]`;
}

/** A reader of text takes such a spelling for hex where it happens to look so, and then gives bytes. */
function spelledAs(spell: (bytes: Buffer) => string): NonNullable<Loss["alter"]> {
  return ({ literal }, found) => {
    if (!(literal instanceof Uint8Array)) return [];
    const text = spell(Buffer.from(literal));
    const misread = found.literal instanceof Uint8Array && Buffer.from(found.literal).toString("hex");
    return found.literal === text || misread === text.toLowerCase() ? [found] : [];
  };
}

const asBase64 = spelledAs((bytes) => bytes.toString("base64"));

export const TEXT_LOSSES: Record<string, Loss> = {
  "cut-at-nul": {
    suits: isText,
    alter({ type, literal }) {
      const end = typeof literal === "string" ? literal.indexOf("\0") : -1;
      return end < 0 ? [] : [{ type, literal: (literal as string).slice(0, end) }];
    },
    describe: () => "cut at the first NUL character",
  },
  trimmed: {
    suits: isText,
    isCleanup: true,
    alter: ({ type, literal }) =>
      typeof literal === "string" ? trimsOf(literal).map((trimmed) => ({ type, literal: trimmed })) : [],
    describe: () => "spaces trimmed from the ends",
  },
  cut: {
    suits: canBeCut,
    argument: lengthArgument("512", /^[1-9]\d{0,8}$/),
    alter({ type, literal }, _, argument) {
      const length = Number(argument);
      if (typeof literal === "string") return cutsOf(literal, length).map((cut) => ({ type, literal: cut }));
      const isLonger = literal instanceof Uint8Array && literal.length > length;
      return isLonger ? [{ type, literal: literal.subarray(0, length) }] : [];
    },
    inBulk: cutTo,
    describe: (length) => `cut at ${length} characters or bytes`,
  },
  padded: {
    suits: canBeCut,
    argument: lengthArgument("10", /^[1-9]\d{0,4}$/),
    alter: (expected, _, length) =>
      paddingsOf(expected, Number(length)).map((literal) => ({ type: expected.type, literal })),
    describe: (length) => `padded to ${length} characters or bytes, as CHAR and BINARY columns do`,
  },
  "zero-padded": {
    suits: isText,
    argument: lengthArgument("5", /^[1-9]\d{0,4}$/),
    alter({ type, literal }, _, length) {
      const gap = typeof literal === "string" ? Number(length) - [...literal].length : 0;
      return gap > 0 ? [{ type, literal: "0".repeat(gap) + literal }] : [];
    },
    describe: (length) => `padded on the left with zeros to ${length} characters`,
  },
  "number-respelled": {
    suits: isText,
    alter(expected, found) {
      const [before, after] = [expected, found].map(({ literal }) =>
        typeof literal === "string" ? parseDecimal(literal) : undefined,
      );
      return before && before.digits === after?.digits && before.exponent === after.exponent ? [found] : [];
    },
    typical: ({ type, literal }) => ({ type, literal: (literal as string).replace(LEADING_ZEROS, "") }),
    describe: () => "text taken for a number, which changed its zeros or its sign: 007 became 7",
  },
  "json-respelled": {
    suits: isText,
    alter(expected, found) {
      const meaning = meaningOf(expected);
      return meaning !== undefined && meaning === meaningOf(found) ? [found] : [];
    },
    describe: () => "the same JSON value in another spelling",
  },
  "as-hex": {
    suits: isText,
    alter: ({ type, literal }) =>
      literal ? [{ type, literal: Buffer.from(literal as string).toString("hex") }] : [],
    describe: () => "text turned into the hex digits of its bytes",
  },
  "as-base64": {
    suits: (type) => isBytes(type) || isText(type),
    alter({ type, literal }, found, argument) {
      if (typeof literal !== "string") return asBase64({ type, literal }, found, argument);
      return literal ? [{ type, literal: Buffer.from(literal).toString("base64") }] : [];
    },
    describe: () => "bytes written in base64",
  },
  "as-escapes": {
    suits: isBytes,
    alter: spelledAs(escapesOf),
    describe: () => "bytes written with escapes such as \\xFF",
  },
  "as-bracketed-hex": {
    suits: isBytes,
    alter: spelledAs(bracketedHexOf),
    describe: () => "bytes written as [0A FF]",
  },
  "hex-as-base64": {
    suits: isBytes,
    nullIsNoSign: true,
    alter({ type, literal }) {
      if (!(literal instanceof Uint8Array) || literal.length === 0) return [];
      const digits = Buffer.from(literal).toString("hex");
      const decoded: Value = { type: { kind: "binary" }, literal: Buffer.from(digits, "base64") };
      // Base64 comes in fours, and Spark gives null for what does not.
      return digits.length % 4 === 0 ? [decoded] : [decoded, { type, literal: null }];
    },
    describe: () => "the hex digits of bytes read as base64",
  },
};
