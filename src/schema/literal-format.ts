import { formatFloat, formatScaled } from "./literal-number.ts";
import { formatDate, formatDuration, formatInterval, formatTime, formatTimestamp } from "./literal-time.ts";
import { type DataType, isBinary, isExactNumber, isNested, type Literal } from "./types.ts";
import { decodeVariant } from "./variant/decode.ts";
import { isScalar, sortedMembers, type Variant } from "./variant/value.ts";

const UUID_GROUPS = /(.{8})(.{4})(.{4})(.{4})/;

function hexOf(literal: Literal): string {
  return Buffer.from(literal as Uint8Array).toString("hex");
}

/** Text that `parseLiteral` reads back. Strings are bare, nested values are JSON, and null is `null`. */
export function formatLiteral(type: DataType, literal: Literal): string {
  if (literal === null) return "null";
  const items = literal as Literal[];
  if (isBinary(type)) return hexOf(literal);
  switch (type.kind) {
    case "null":
    case "boolean":
    case "int":
    case "string":
    case "enum":
    case "json":
      return String(literal);
    case "float":
      return typeof literal === "number" ? formatFloat(type.bits, literal) : "NaN";
    case "decimal":
      return formatScaled(literal as bigint, type.scale);
    case "date":
      return formatDate(literal as bigint);
    case "time":
      return formatTime(literal as bigint, type);
    case "timestamp":
      return formatTimestamp(literal as bigint, type);
    case "duration":
      return formatDuration(literal as bigint, type.unit);
    case "interval":
      return formatInterval(literal as Uint8Array);
    case "variant":
      return variantAsJson(decodeVariant(literal as Uint8Array));
    case "uuid":
      return hexOf(literal).replace(UUID_GROUPS, "$1-$2-$3-$4-");
    case "list":
      return `[${items.map((item) => literalAsJson(type.element.type, item)).join(",")}]`;
    case "map": {
      const pairs = (items as [Literal, Literal][]).map(
        ([key, value]) => `[${literalAsJson(type.key.type, key)},${literalAsJson(type.value.type, value)}]`,
      );
      return `[${pairs.join(",")}]`;
    }
    case "struct": {
      const members = type.fields.map(
        (field, index) => `${JSON.stringify(field.name)}:${literalAsJson(field.type, items[index]!)}`,
      );
      return `{${members.join(",")}}`;
    }
  }
}

/** Compact JSON with sorted keys. A value that JSON has no kind for is a string of its text. */
function variantAsJson(variant: Variant): string {
  if (isScalar(variant)) return literalAsJson(variant.type, variant.literal);
  if (Array.isArray(variant)) return `[${variant.map(variantAsJson).join(",")}]`;
  const members = sortedMembers(variant).map(
    ([key, member]) => `${JSON.stringify(key)}:${variantAsJson(member)}`,
  );
  return `{${members.join(",")}}`;
}

/** A value as a spec would hold it. */
export function literalAsJson(type: DataType, literal: Literal): string {
  const text = formatLiteral(type, literal);
  const isNumber = isExactNumber(type) || Number.isFinite(literal);
  const isBare =
    literal === null || isNumber || type.kind === "boolean" || type.kind === "variant" || isNested(type);
  return isBare ? text : JSON.stringify(text);
}
