import { decimalByteLength, widthOf } from "../schema/layout.ts";
import type { ParquetColumnOptions, PhysicalType } from "../schema/parquet-options.ts";
import { physicalTypesOf } from "../schema/parquet-storage.ts";
import { decimalType, parseType, typeName } from "../schema/type-syntax.ts";
import { type DataType, isNested, type NestedType, type PrimitiveType } from "../schema/types.ts";
import { choice, filledText, flag, wholeNumber } from "./key-kinds.ts";
import { type Checked, group } from "./keys.ts";
import { MOST_DECIMAL_DIGITS, MOST_FIXED_BYTES } from "./limits.ts";
import type { Place } from "./problems.ts";

/** The widest decimal that readers take. */
const MOST_DECIMAL_BYTES = 32;
const NESTED_KINDS = ["list", "map", "struct"] as const;

/** What each physical type holds when it has no logical type, in the short syntax. */
const BARE_TYPES = {
  BOOLEAN: "boolean",
  INT32: "int32",
  INT64: "int64",
  INT96: "timestamp(ns)",
  FLOAT: "float",
  DOUBLE: "double",
  BINARY: "binary",
  FIXED_LEN_BYTE_ARRAY: "fixed",
  LIST: "list",
  MAP: "map",
  STRUCT: "struct",
};
const CLOCK_TYPES: Record<string, string> = {
  TIME_MILLIS: "time(ms)",
  TIME_MICROS: "time(us)",
  TIME_NANOS: "time(ns)",
  TIMESTAMP_MILLIS: "timestamp(ms)",
  TIMESTAMP_MICROS: "timestamp(us)",
  TIMESTAMP_NANOS: "timestamp(ns)",
};
const LOGICAL_TYPES = [
  ...[8, 16, 32, 64].flatMap((bits) => [`INT${bits}`, `UINT${bits}`]),
  ...["FLOAT16", "DECIMAL", "STRING", "ENUM", "JSON", "BSON", "UUID", "GEOMETRY", "GEOGRAPHY", "DATE"],
  ...Object.keys(CLOCK_TYPES),
];

export const TYPE_KEYS = {
  type: filledText("The type in short, such as int64, decimal(18,2), timestamptz(us) or list<string>."),
  physicalType: choice(Object.keys(BARE_TYPES) as (keyof typeof BARE_TYPES)[], "How Parquet stores it.", {
    BYTE_ARRAY: "BINARY",
  }),
  logicalType: choice(LOGICAL_TYPES, "Parquet's annotation of the physical type.", { UTF8: "STRING" }),
  logicalTypeParams: group(
    {
      precision: wholeNumber(1, MOST_DECIMAL_DIGITS, "All digits of a DECIMAL."),
      scale: wholeNumber(0, MOST_DECIMAL_DIGITS, "Digits of a DECIMAL after the point. 0 by default."),
      is_adjusted_to_utc: flag("Whether a time or timestamp is in UTC. False by default."),
    },
    "Parameters of the logical type.",
  ),
  fixedLength: wholeNumber(1, MOST_FIXED_BYTES, "Bytes of a FIXED_LEN_BYTE_ARRAY."),
};
type TypeKeys = Checked<typeof TYPE_KEYS>;

/** A whole type, or only the kind of one whose children are stated by their own keys. */
export type StatedType = DataType | NestedType["kind"];

function readShortType(text: string): StatedType {
  return NESTED_KINDS.find((kind) => kind === text.trim().toLowerCase()) ?? parseType(text);
}

function readParquetType(keys: TypeKeys, place: Place): StatedType | undefined {
  const { physicalType, logicalType, fixedLength, logicalTypeParams: parameters = {} } = keys;
  const name = logicalType ? (CLOCK_TYPES[logicalType] ?? logicalType) : BARE_TYPES[physicalType!];
  if (name === "fixed") {
    if (fixedLength !== undefined) return { kind: "fixed", length: fixedLength };
    return place.report('A FIXED_LEN_BYTE_ARRAY has no length. Add "fixedLength".');
  }
  if (name === "DECIMAL") {
    const { precision, scale = 0 } = parameters;
    if (precision === undefined) {
      return place.report('A DECIMAL has no precision. Add "logicalTypeParams": { "precision": 18 }.');
    }
    return place.at("logicalTypeParams").attempt(() => decimalType(precision, scale));
  }
  const type = readShortType(name);
  const hasClock = typeof type !== "string" && "utc" in type;
  return hasClock ? { ...type, utc: parameters.is_adjusted_to_utc ?? false } : type;
}

function checkParameters({ logicalTypeParams = {} }: TypeKeys, type: StatedType, place: Place): void {
  for (const [name, value] of Object.entries(logicalTypeParams)) {
    const property = name === "is_adjusted_to_utc" ? "utc" : name;
    const applies = typeof type !== "string" && property in type;
    // Stating the default changes nothing, whatever the type.
    if (applies || !value) continue;
    const owners = property === "utc" ? "TIME and TIMESTAMP" : "DECIMAL";
    place
      .at("logicalTypeParams", name)
      .report(`"${name}" applies only to ${owners}. Remove it, or change "logicalType".`);
  }
}

/** The type that a column's keys state. One of `type`, `physicalType` and `logicalType` must be there. */
export function readType(keys: TypeKeys, place: Place): StatedType | undefined {
  const { type: text } = keys;
  if (text === undefined) {
    const type = readParquetType(keys, place);
    if (type) checkParameters(keys, type, place);
    return type;
  }
  for (const name of ["logicalType", "logicalTypeParams"] as const) {
    if (name in keys) place.at(name).report(`"type" and "${name}" both state the type. Keep one.`);
  }
  return place.at("type").attempt(() => readShortType(text));
}

/** Readers meet more types than a spec can ask for. */
export function isGenerated(type: PrimitiveType): boolean {
  if (type.kind === "decimal") return type.precision <= MOST_DECIMAL_DIGITS;
  if (type.kind === "fixed") return type.length <= MOST_FIXED_BYTES;
  if (type.kind === "time" || type.kind === "timestamp") return type.unit !== "s";
  return type.kind !== "null" && type.kind !== "duration" && type.kind !== "interval";
}

function readFixedLength(
  type: DataType,
  stored: string,
  fixedLength: number,
  place: Place,
): ParquetColumnOptions | undefined {
  if (isNested(type) || stored !== "FIXED_LEN_BYTE_ARRAY") {
    return place.report(
      `"fixedLength" applies only to FIXED_LEN_BYTE_ARRAY, and this column is ${stored}. Remove it, or change "physicalType".`,
    );
  }
  const isDecimal = type.kind === "decimal";
  const least = isDecimal ? decimalByteLength(type.precision) : widthOf(type)!;
  const most = isDecimal ? MOST_DECIMAL_BYTES : least;
  if (fixedLength >= least && fixedLength <= most) return isDecimal ? { fixedLength } : {};
  return place.report(
    `${typeName(type)} takes ${isDecimal ? `${least} to ${most}` : least} bytes, not ${fixedLength}. Change "fixedLength" or remove it.`,
  );
}

/** How the keys pin a column's storage in Parquet. */
export function readStorage(keys: TypeKeys, type: DataType, place: Place): ParquetColumnOptions {
  const allowed: string[] = isNested(type) ? [type.kind.toUpperCase()] : physicalTypesOf(type);
  const pinned = keys.physicalType === "BINARY" ? "BYTE_ARRAY" : keys.physicalType;
  if (pinned && !allowed.includes(pinned)) {
    place
      .at("physicalType")
      .report(`${keys.physicalType} cannot hold ${typeName(type)}. Use ${allowed.join(" or ")}.`);
    return {};
  }
  const storage: ParquetColumnOptions = pinned ? { physicalType: pinned as PhysicalType } : {};
  if (keys.logicalType === "INT32" || keys.logicalType === "INT64") storage.annotateInteger = true;
  if (keys.fixedLength === undefined) return storage;
  const stored = pinned ?? allowed[0]!;
  return { ...storage, ...readFixedLength(type, stored, keys.fixedLength, place.at("fixedLength")) };
}
