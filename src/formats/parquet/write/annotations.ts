import type { ParquetForm } from "../../../schema/parquet-options.ts";
import type { DataType, TimeUnit } from "../../../schema/types.ts";
import { METADATA_VERSION } from "../../../schema/variant/value.ts";
import type { ThriftWriter } from "./thrift.ts";

type WriteFields = (thrift: ThriftWriter) => void;

/** A type's logical annotation and, where one exists, the older converted type (LogicalTypes.md). */
export interface Annotation {
  /** Writes the one field of the `LogicalType` union. */
  logical?: WriteFields;
  converted?: number;
}

const LOGICAL = {
  string: 1,
  map: 2,
  list: 3,
  enum: 4,
  decimal: 5,
  date: 6,
  time: 7,
  timestamp: 8,
  int: 10,
  null: 11,
  json: 12,
  bson: 13,
  uuid: 14,
  float: 15,
  variant: 16,
  geometry: 17,
  geography: 18,
} as const;

const CONVERTED = { string: 0, map: 1, list: 3, enum: 4, decimal: 5, date: 6, json: 19, bson: 20 } as const;
const CONVERTED_TEMPORAL: Record<"time" | "timestamp", Partial<Record<TimeUnit, number>>> = {
  time: { s: 7, ms: 7, us: 8 },
  timestamp: { s: 9, ms: 9, us: 10 },
};
const CONVERTED_UINT_8 = 11;
const CONVERTED_INT_8 = 15;
/** Parquet has no seconds, so they are stored as milliseconds. */
const UNITS: Record<TimeUnit, number> = { s: 1, ms: 1, us: 2, ns: 3 };

export const MAP_KEY_VALUE: Annotation = { converted: 2 };

function logical(kind: keyof typeof LOGICAL, writeParameters?: WriteFields): WriteFields {
  return (thrift) => {
    thrift.begin(LOGICAL[kind]);
    writeParameters?.(thrift);
    thrift.end();
  };
}

function annotationOf(type: DataType, annotateInteger: boolean): Annotation {
  switch (type.kind) {
    case "string":
    case "enum":
    case "json":
    case "bson":
    case "date":
    case "list":
    case "map":
      return { logical: logical(type.kind), converted: CONVERTED[type.kind] };
    case "null":
    case "uuid":
    case "geometry":
    case "geography":
      return { logical: logical(type.kind) };
    case "int":
      if (type.signed && type.bits >= 32 && !annotateInteger) return {};
      return {
        logical: logical("int", (thrift) => thrift.i8(1, type.bits).bool(2, type.signed)),
        converted: (type.signed ? CONVERTED_INT_8 : CONVERTED_UINT_8) + Math.log2(type.bits / 8),
      };
    case "float":
      return type.bits === 16 ? { logical: logical("float") } : {};
    case "decimal":
      return {
        logical: logical("decimal", (thrift) => thrift.i32(1, type.scale).i32(2, type.precision)),
        converted: CONVERTED.decimal,
      };
    case "time":
    case "timestamp":
      // The specification asks for the converted type on local times too, for the sake of old readers.
      return {
        logical: logical(type.kind, (thrift) =>
          thrift.bool(1, type.utc).begin(2).begin(UNITS[type.unit]).end().end(),
        ),
        converted: CONVERTED_TEMPORAL[type.kind][type.unit],
      };
    case "struct":
    case "variant":
      if (type.kind === "struct" && !type.isVariant) return {};
      return { logical: logical("variant", (thrift) => thrift.i8(1, METADATA_VERSION)) };
    case "boolean":
    case "binary":
    case "fixed":
    case "duration":
    case "interval":
      return {};
  }
}

/** A type keeps its logical annotation where the converted type alone would mean another. */
export function annotationInForm(
  type: DataType,
  annotateInteger: boolean,
  form: ParquetForm<"annotations">,
): Annotation {
  const both = annotationOf(type, annotateInteger);
  const isLocal = (type.kind === "time" || type.kind === "timestamp") && !type.utc;
  return form === "converted" && both.converted !== undefined && !isLocal
    ? { converted: both.converted }
    : both;
}
