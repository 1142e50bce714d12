import type { Node } from "jsonc-parser";
import { parseDecimal } from "./literal-number.ts";

/** A number that has more digits than a double keeps, as it was written. */
export class LongNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }
}

/** A value as a user wrote it, in JSON or in a program, before a type gives it a meaning. */
export type Written =
  | null
  | boolean
  | number
  | bigint
  | LongNumber
  | string
  | Uint8Array
  | readonly Written[]
  | { readonly [key: string]: Written };

const MOST_SHOWN_CHARACTERS = 60;

export function isNumeric(value: unknown): value is number | bigint | LongNumber {
  return typeof value === "number" || typeof value === "bigint" || value instanceof LongNumber;
}

export function isRecord(value: unknown): value is Record<string, Written> {
  return Object.prototype.toString.call(value) === "[object Object]" && !(value instanceof LongNumber);
}

export function numberText(value: number | bigint | LongNumber): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

function numberOfText(text: string): number | bigint | LongNumber {
  const number = Number(text);
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  const [written, kept] = [parseDecimal(text), parseDecimal(String(number))];
  const isKept = written?.digits === kept?.digits && written?.exponent === kept?.exponent;
  return isKept && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : new LongNumber(text);
}

/** The value of a sound node of `text`, with every digit of its numbers. */
export function writtenOfNode(node: Node, text: string): Written {
  const children = node.children ?? [];
  switch (node.type) {
    case "number":
      return numberOfText(text.slice(node.offset, node.offset + node.length));
    case "array":
      return children.map((child) => writtenOfNode(child, text));
    case "object":
      return Object.fromEntries(
        children.map((property) => property.children!.map((part) => writtenOfNode(part, text))),
      );
    default:
      return node.value;
  }
}

/** The keys, at any depth, that their object has had before. */
export function* repeatedKeys(node: Node): Generator<Node> {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const key = child.children![0]!;
      if (seen.has(key.value)) yield key;
      seen.add(key.value);
    }
    if (child.children) yield* repeatedKeys(child);
  }
}

/** Compact JSON with every digit. What JSON cannot hold, such as NaN, comes out as invalid JSON. */
export function jsonOf(value: unknown): string {
  if (isNumeric(value)) return numberText(value);
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(",")}]`;
  if (isRecord(value)) {
    const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${jsonOf(member)}`);
    return `{${members.join(",")}}`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "object" && value !== null ? `a ${value.constructor.name}` : String(value);
}

/** A value as a message quotes it. */
export function shown(value: unknown): string {
  const text = jsonOf(value);
  return text.length > MOST_SHOWN_CHARACTERS ? `${text.slice(0, MOST_SHOWN_CHARACTERS)}…` : text;
}
