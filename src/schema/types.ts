export type TimeUnit = "s" | "ms" | "us" | "ns";

export const TICKS_PER_SECOND: Record<TimeUnit, bigint> = {
  s: 1n,
  ms: 1_000n,
  us: 1_000_000n,
  ns: 1_000_000_000n,
};
export const SECONDS_PER_DAY = 86_400n;

export type PrimitiveType =
  | { kind: "null" }
  | { kind: "boolean" }
  | { kind: "int"; bits: 8 | 16 | 32 | 64; signed: boolean }
  | { kind: "float"; bits: 16 | 32 | 64 }
  | { kind: "decimal"; precision: number; scale: number }
  | { kind: "string" | "enum" | "json" }
  | { kind: "binary" | "bson" }
  | { kind: "geometry" | "geography" }
  | { kind: "variant" }
  | { kind: "uuid" }
  | { kind: "fixed"; length: number }
  | { kind: "date" }
  | { kind: "time" | "timestamp"; unit: TimeUnit; utc: boolean }
  | { kind: "duration"; unit: TimeUnit }
  | { kind: "interval" };

export type NestedType =
  | { kind: "list"; element: Field }
  | { kind: "map"; key: Field; value: Field }
  | {
      kind: "struct";
      fields: Field[];
      /** For a writer: the fields store a variant. */
      isVariant?: true;
    };

export type DataType = PrimitiveType | NestedType;

export const INT32: PrimitiveType = { kind: "int", bits: 32, signed: true };
export const INT64: PrimitiveType = { kind: "int", bits: 64, signed: true };
export const DOUBLE: PrimitiveType = { kind: "float", bits: 64 };
export const STRING: PrimitiveType = { kind: "string" };

/** How a control file prints a value. Only delimited text follows it; typed formats hold the value itself. */
export type TextStyle =
  | { kind: "datePattern"; pattern: string }
  | { kind: "booleanWords"; whenFalse: string; whenTrue: string }
  | { kind: "javaFloat" }
  | { kind: "nullText"; text: string }
  /** The entries of a list, or the fields of a struct, with a separator between them. */
  | { kind: "joined"; separator: string };

/** What Kafka Connect knows of a type beyond its storage. An Avro schema has each entry as `connect.NAME`. */
export interface ConnectSchema {
  /** That of a record, or of a logical type. */
  name?: string;
  version?: number;
  parameters?: Record<string, string>;
  type?: "int16";
  default?: string;
}

export interface Field {
  /** Every field of a spec has one; files from other writers may not. */
  id?: number;
  name: string;
  type: DataType;
  nullable: boolean;
  /** What a reader gives where a file lacks the field. */
  initialDefault?: Literal;
  /** What a writer of an Iceberg table stores where it has no value. */
  writeDefault?: Literal;
  /** The file states no unit for this timestamp, and a finer one would not reach all its values. */
  needsRange?: true;
  /** Why a file's field cannot be read, which matters only to a scan that wants it. Its type is then a stand-in. */
  obstacle?: string;
  /** The file does not say whether this timestamp is an instant or a local time, so `utc` is a convention. */
  lacksZoneFlag?: true;
  /** The date, time or decimal for which its plain values stand, by a name of Kafka Connect or Debezium. */
  meaning?: PrimitiveType;
  /**
   * How text is read into this column. By default, any text that spells a value of its type will do. `faithful`
   * refuses another kind of JSON value, and a time zone that was added or left out. `verbatim` keeps JSON's quotes.
   */
  parsing?: "faithful" | "verbatim";
  /** Refuses the text of a number that has leading zeros, or more digits than a float keeps. It holds for nested fields too. */
  keepsDigits?: boolean;
  style?: TextStyle;
  connect?: ConnectSchema;
}

/**
 * One exact value, in the form in which its type stores it.
 *
 * | Type | Literal |
 * |---|---|
 * | int, decimal (unscaled), date (days), time, timestamp and duration (ticks) | `bigint` |
 * | float | `number`, or the little-endian bytes where a NaN's payload matters |
 * | string, enum, json | `string` |
 * | binary, bson, geo types, uuid, fixed, interval | `Uint8Array` |
 * | variant | `Uint8Array`: the metadata, and then the value |
 * | list; struct | an array of the entries; of the fields, in order |
 * | map | an array of `[key, value]` pairs |
 */
export type Literal = null | boolean | bigint | number | string | Uint8Array | Literal[];

interface Traits {
  /** How a vector holds a value. A format that lacks the type writes it as the plain type of this storage. */
  storage: "null" | "boolean" | "integer" | "float" | "text" | "byteArray" | "fixedBytes" | "nested";
  /** The types of a family are parsed, printed and compared alike. */
  family: "number" | "instant" | "binary" | "shape" | "none";
  /** Whether values have an order, and so a minimum and a maximum. */
  isOrdered: boolean;
}

/** Code asks for a trait, by the functions below, in place of listing kinds. */
export const TRAITS = {
  null: { storage: "null", family: "none", isOrdered: false },
  boolean: { storage: "boolean", family: "none", isOrdered: true },
  int: { storage: "integer", family: "number", isOrdered: true },
  float: { storage: "float", family: "number", isOrdered: true },
  decimal: { storage: "integer", family: "number", isOrdered: true },
  string: { storage: "text", family: "none", isOrdered: true },
  enum: { storage: "text", family: "none", isOrdered: true },
  json: { storage: "text", family: "none", isOrdered: true },
  binary: { storage: "byteArray", family: "binary", isOrdered: true },
  bson: { storage: "byteArray", family: "binary", isOrdered: true },
  geometry: { storage: "byteArray", family: "shape", isOrdered: false },
  geography: { storage: "byteArray", family: "shape", isOrdered: false },
  variant: { storage: "byteArray", family: "none", isOrdered: false },
  uuid: { storage: "fixedBytes", family: "none", isOrdered: true },
  fixed: { storage: "fixedBytes", family: "binary", isOrdered: true },
  date: { storage: "integer", family: "instant", isOrdered: true },
  time: { storage: "integer", family: "none", isOrdered: true },
  timestamp: { storage: "integer", family: "instant", isOrdered: true },
  duration: { storage: "integer", family: "none", isOrdered: true },
  interval: { storage: "fixedBytes", family: "none", isOrdered: false },
  list: { storage: "nested", family: "none", isOrdered: false },
  map: { storage: "nested", family: "none", isOrdered: false },
  struct: { storage: "nested", family: "none", isOrdered: false },
} as const satisfies Record<DataType["kind"], Traits>;

/** The types that have some traits. After a guard, the compiler asks a switch only for the other kinds. */
type TypeWith<Wanted extends Partial<Traits>> = Extract<
  DataType,
  {
    kind: {
      [Kind in DataType["kind"]]: (typeof TRAITS)[Kind] extends Wanted ? Kind : never;
    }[DataType["kind"]];
  }
>;

/** The types whose literals are `bigint`. */
export type IntegralType = TypeWith<{ storage: "integer" }>;

export function isNested(type: DataType): type is NestedType {
  return TRAITS[type.kind].storage === "nested";
}

export function isIntegral(type: DataType): type is IntegralType {
  return TRAITS[type.kind].storage === "integer";
}

/** Whether the values are UTF-8 text. */
export function isText(type: DataType): type is TypeWith<{ storage: "text" }> {
  return TRAITS[type.kind].storage === "text";
}

/** Whether the values are bytes that vary in length. */
export function isByteArray(type: DataType): type is TypeWith<{ storage: "byteArray" }> {
  return TRAITS[type.kind].storage === "byteArray";
}

/** Whether the values are bytes with no text of their own. */
export function isBinary(type: DataType): type is TypeWith<{ family: "binary" | "shape" }> {
  return TRAITS[type.kind].family === "binary" || isShape(type);
}

/** Whether the values are well-known binary (WKB). */
export function isShape(type: DataType): type is TypeWith<{ family: "shape" }> {
  return TRAITS[type.kind].family === "shape";
}

export function isNumber(type: DataType): boolean {
  return TRAITS[type.kind].family === "number";
}

export function isExactNumber(type: DataType): type is TypeWith<{ family: "number"; storage: "integer" }> {
  return isNumber(type) && isIntegral(type);
}

export function isInstant(type: DataType): boolean {
  return TRAITS[type.kind].family === "instant";
}
