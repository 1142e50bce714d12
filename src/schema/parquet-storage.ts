import { INT64_DIGITS } from "./layout.ts";
import type {
  ParquetColumnOptions,
  ParquetEncoding,
  ParquetOptions,
  PhysicalType,
} from "./parquet-options.ts";
import { type Field, isByteArray, isText, type PrimitiveType } from "./types.ts";

const INT32_DIGITS = 9;

/** The physical types that can hold a type. The first is the default. */
export function physicalTypesOf(type: PrimitiveType): [PhysicalType, ...PhysicalType[]] {
  if (isText(type) || isByteArray(type)) return ["BYTE_ARRAY"];
  switch (type.kind) {
    case "boolean":
      return ["BOOLEAN"];
    case "null":
    case "date":
      return ["INT32"];
    case "int":
      return [type.bits === 64 ? "INT64" : "INT32"];
    case "float":
      if (type.bits === 16) return ["FIXED_LEN_BYTE_ARRAY"];
      return [type.bits === 32 ? "FLOAT" : "DOUBLE"];
    case "decimal":
      if (type.precision <= INT32_DIGITS) return ["INT32", "INT64", "FIXED_LEN_BYTE_ARRAY", "BYTE_ARRAY"];
      if (type.precision <= INT64_DIGITS) return ["INT64", "FIXED_LEN_BYTE_ARRAY", "BYTE_ARRAY"];
      return ["FIXED_LEN_BYTE_ARRAY", "BYTE_ARRAY"];
    case "time":
      return [type.unit === "s" || type.unit === "ms" ? "INT32" : "INT64"];
    case "timestamp":
      return ["INT64", "INT96"];
    case "duration":
      return ["INT64"];
    case "uuid":
    case "fixed":
    case "interval":
      return ["FIXED_LEN_BYTE_ARRAY"];
  }
}

export function storedPhysicalType(
  type: PrimitiveType,
  column: ParquetColumnOptions,
  file: ParquetOptions,
): PhysicalType {
  if (type.kind === "timestamp" && file.useDeprecatedInt96Timestamps) return "INT96";
  return column.physicalType ?? physicalTypesOf(type)[0];
}

/** Which physical types each encoding is defined for (Encodings.md in parquet-format). */
export function encodingSuits(encoding: ParquetEncoding, physicalType: PhysicalType): boolean {
  switch (encoding) {
    case "plain":
      return true;
    case "dictionary":
      return physicalType !== "BOOLEAN";
    case "rle":
      return physicalType === "BOOLEAN";
    case "delta_binary_packed":
      return physicalType === "INT32" || physicalType === "INT64";
    case "delta_length_byte_array":
      return physicalType === "BYTE_ARRAY";
    case "delta_byte_array":
      return physicalType === "BYTE_ARRAY" || physicalType === "FIXED_LEN_BYTE_ARRAY";
    case "byte_stream_split":
      return physicalType !== "BOOLEAN" && physicalType !== "INT96" && physicalType !== "BYTE_ARRAY";
  }
}

/** Whether a list's element can itself be the repeated field, as "Backward-compatibility rules" in LogicalTypes.md has it. */
export function fitsTwoLevels({ type }: Field): boolean {
  if (type.kind !== "list" || type.element.nullable) return false;
  const inner = type.element.type;
  if (inner.kind === "list") return fitsTwoLevels(type.element);
  // A map is never repeated, and a variant, once shredded, could be taken for the middle level.
  return inner.kind !== "map" && inner.kind !== "variant" && !(inner.kind === "struct" && inner.isVariant);
}

/** Whether a list can be one repeated field, with no group around it. */
export function fitsBareRepeated(field: Field): boolean {
  const { type, nullable } = field;
  return !nullable && fitsTwoLevels(field) && type.kind === "list" && type.element.type.kind !== "list";
}
