import { parseType } from "../../schema/type-syntax.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import type { AvroLeaf } from "./type-mapping.ts";

// Kafka Connect's Avro converter keeps a logical type's name in "connect.name", and Debezium's have no other mark.

export interface ConnectAttributes {
  "connect.name"?: unknown;
  "connect.type"?: unknown;
  "connect.parameters"?: Record<string, unknown> | null;
}

const CONNECT = "org.apache.kafka.connect.data";
export const DEBEZIUM = "io.debezium";

/** Each with the Avro type that holds it. */
const TIME_TYPES = new Map<unknown, [type: string, storage: string]>([
  [`${CONNECT}.Date`, ["date", "int"]],
  [`${CONNECT}.Time`, ["time(ms)", "int"]],
  [`${CONNECT}.Timestamp`, ["timestamptz(ms)", "long"]],
  [`${DEBEZIUM}.time.Date`, ["date", "int"]],
  [`${DEBEZIUM}.time.Time`, ["time(ms)", "int"]],
  [`${DEBEZIUM}.time.MicroTime`, ["time(us)", "long"]],
  [`${DEBEZIUM}.time.NanoTime`, ["time(ns)", "long"]],
  [`${DEBEZIUM}.time.Timestamp`, ["timestamp(ms)", "long"]],
  [`${DEBEZIUM}.time.MicroTimestamp`, ["timestamp(us)", "long"]],
  [`${DEBEZIUM}.time.NanoTimestamp`, ["timestamp(ns)", "long"]],
]);
const DEFAULT_PRECISION = 38;

/** The date, time or decimal that a name makes of a type which has no logical type of Avro's. */
export function connectTypeOf(leaf: AvroLeaf & ConnectAttributes): PrimitiveType | undefined {
  const name = leaf["connect.name"];
  if (name === undefined || leaf.logicalType !== undefined) return undefined;
  const [type, storage] = TIME_TYPES.get(name) ?? [];
  if (type) return storage === leaf.type ? (parseType(type) as PrimitiveType) : undefined;
  const parameters = leaf["connect.parameters"] ?? {};
  const [scale, precision] = [
    Number(parameters.scale),
    Number(parameters["connect.decimal.precision"] ?? DEFAULT_PRECISION),
  ];
  const isValid =
    [scale, precision].every(Number.isInteger) && scale >= 0 && scale <= precision && precision > 0;
  const isDecimal =
    name === `${CONNECT}.Decimal` && leaf.type === "bytes" && isValid && precision <= DEFAULT_PRECISION;
  return isDecimal ? { kind: "decimal", precision, scale } : undefined;
}
