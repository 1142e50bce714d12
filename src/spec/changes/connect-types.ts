import { UINT64_DIGITS } from "../../schema/promotion.ts";
import {
  type ConnectSchema,
  type DataType,
  type Field,
  INT32,
  INT64,
  isBinary,
  isNested,
  STRING,
} from "../../schema/types.ts";

// The types in which Debezium, under its default settings, sends a table that lakeproof has created in PostgreSQL.

type ConnectType = Pick<Field, "type" | "connect">;

const TICK_NAMES = {
  time: { ms: "Time", us: "MicroTime" },
  timestamp: { ms: "Timestamp", us: "MicroTimestamp" },
};
const ZONED_NAMES = { time: "ZonedTime", timestamp: "ZonedTimestamp" };

function named(type: DataType, name: string): ConnectType {
  return { type, connect: { version: 1, name: `io.debezium.${name}` } };
}

function decimalOf(precision: number, scale: number, isJson: boolean): ConnectType {
  if (isJson) return { type: STRING };
  const parameters = { scale: `${scale}`, "connect.decimal.precision": `${precision}` };
  const connect: ConnectSchema = { version: 1, parameters, name: "org.apache.kafka.connect.data.Decimal" };
  return { type: { kind: "decimal", precision, scale }, connect };
}

/** Any other nested value is one JSON document. */
export function isConnectArray({ element: { type } }: DataType & { kind: "list" }): boolean {
  return !isNested(type) && type.kind !== "variant";
}

function connectTypeOf(type: DataType, isJson: boolean): ConnectType {
  if (type.kind === "list" && isConnectArray(type))
    return { type: { kind: "list", element: { ...connectFieldOf(type.element, isJson), nullable: true } } };
  if (isNested(type)) return named(STRING, "data.Json");
  if (isBinary(type)) return { type: isJson ? STRING : { kind: "binary" } };
  switch (type.kind) {
    case "boolean":
      return { type };
    case "int": {
      const bits = type.signed ? type.bits : type.bits * 2;
      if (bits > 64) return decimalOf(UINT64_DIGITS, 0, isJson);
      return bits <= 16 ? { type: INT32, connect: { type: "int16" } } : { type: bits === 32 ? INT32 : INT64 };
    }
    case "float":
      return { type: type.bits === 16 ? { kind: "float", bits: 32 } : type };
    case "decimal":
      return decimalOf(type.precision, type.scale, isJson);
    case "json":
    case "variant":
      return named(STRING, "data.Json");
    case "uuid":
      return named(STRING, "data.Uuid");
    case "date":
      return named(INT32, "time.Date");
    case "time":
    case "timestamp": {
      const { kind, unit, utc } = type;
      // PostgreSQL holds other units as text.
      if (unit !== "ms" && unit !== "us") return { type: STRING };
      if (utc) return named(STRING, `time.${ZONED_NAMES[kind]}`);
      return named(kind === "time" && unit === "ms" ? INT32 : INT64, `time.${TICK_NAMES[kind][unit]}`);
    }
    default:
      return { type: STRING };
  }
}

/** A column as Debezium sends it. JSON has Base64 in place of bytes and decimals. */
export function connectFieldOf({ name, type, nullable }: Field, isJson: boolean): Field {
  return { name, nullable: nullable || type.kind === "null", ...connectTypeOf(type, isJson) };
}

/** Whether Debezium sends the values as the shortest big-endian bytes of their digits. */
export function isConnectDecimal(type: DataType): boolean {
  return type.kind === "decimal" || (type.kind === "int" && type.bits === 64 && !type.signed);
}
