import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { damaged } from "../../damaged.ts";

/** The library's name for each field number that parquet.thrift uses. */
const KEYS = Array.from({ length: 20 }, (_, id) => `field_${id}`);

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/**
 * A Thrift struct, by the field numbers of parquet.thrift. The library's own metadata reader is not used because it
 * rounds statistics and trusts types. As in Thrift, a field of the wrong type counts as missing.
 */
export class Struct {
  readonly #fields: Fields;

  constructor(fields: Fields) {
    this.#fields = fields;
  }

  #get(id: number): unknown {
    return this.#fields[KEYS[id]!];
  }

  has(id: number): boolean {
    return this.#get(id) !== undefined;
  }

  integer(id: number): number | undefined {
    const value = this.#get(id);
    const number = typeof value === "bigint" ? Number(value) : value;
    return Number.isSafeInteger(number) ? (number as number) : undefined;
  }

  /** A required number that cannot be negative. */
  count(id: number): number {
    const value = this.integer(id);
    if (value === undefined || value < 0) throw damaged("its metadata lacks a number or has a negative one");
    return value;
  }

  flag(id: number): boolean | undefined {
    const value = this.#get(id);
    return typeof value === "boolean" ? value : undefined;
  }

  bytes(id: number): Buffer | undefined {
    const value = this.#get(id);
    return value instanceof Uint8Array
      ? Buffer.from(value.buffer, value.byteOffset, value.length)
      : undefined;
  }

  text(id: number): string | undefined {
    return this.bytes(id)?.toString();
  }

  optionalChild(id: number): Struct | undefined {
    const value = this.#get(id);
    return isFields(value) ? new Struct(value) : undefined;
  }

  child(id: number): Struct {
    const child = this.optionalChild(id);
    if (!child) throw damaged("a part of its metadata is missing");
    return child;
  }

  #list(id: number): unknown[] {
    const value = this.#get(id);
    return Array.isArray(value) ? value : [];
  }

  children(id: number): Struct[] {
    return this.#list(id)
      .filter(isFields)
      .map((fields) => new Struct(fields));
  }

  integers(id: number): number[] {
    return this.#list(id).filter((value) => typeof value === "number");
  }
}

/** The struct at the start of `bytes`, or `undefined` if they do not hold a whole one. Its binaries are views. */
export function parseStruct(bytes: Uint8Array): { struct: Struct; length: number } | undefined {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  try {
    return { struct: new Struct(deserializeTCompactProtocol(reader)), length: reader.offset };
  } catch {
    return undefined;
  }
}
