import { FRACTION_DIGITS } from "../../../schema/literal-time.ts";
import { UINT64_DIGITS } from "../../../schema/promotion.ts";
import { type DataType, isBinary } from "../../../schema/types.ts";
import { hasNanoseconds, isDocument } from "../types.ts";

/** The type of a new column. `json` is chosen over `jsonb`, which rewrites a document. */
export function columnTypeOf(type: DataType): string {
  if (type.kind === "list" && !isDocument(type.element.type)) return `${columnTypeOf(type.element.type)}[]`;
  if (isDocument(type)) return "json";
  if (isBinary(type)) return "bytea";
  if (hasNanoseconds(type)) return "text";
  switch (type.kind) {
    case "int": {
      const bits = type.signed ? type.bits : type.bits * 2;
      if (bits > 64) return `numeric(${UINT64_DIGITS})`;
      return bits <= 16 ? "smallint" : bits === 32 ? "integer" : "bigint";
    }
    case "float":
      return type.bits === 64 ? "double precision" : "real";
    case "decimal":
      return `numeric(${type.precision},${type.scale})`;
    case "null":
    case "string":
    case "enum":
      return "text";
    case "time":
    case "timestamp":
      return `${type.kind}${type.utc ? "tz" : ""}(${FRACTION_DIGITS[type.unit]})`;
    case "duration":
      return "interval";
    case "boolean":
    case "json":
    case "uuid":
    case "date":
    case "interval":
      return type.kind;
  }
}
