import { type ConnectAttributes, DEBEZIUM } from "../../formats/avro/connect-names.ts";
import { parseType } from "../../schema/type-syntax.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import type { DraftField } from "../draft.ts";

// The names of Kafka Connect and Debezium that say which values a type has. Those that travel as text stay text.

const DAY = "201#-10-1#";
const CLOCK = "1#:3#:4#.######Z";
const MICROSECONDS_PER_DAY = 86_400_000_000;

const MEANINGS = new Map<unknown, [string, ColumnSpec?]>([
  ["int8", ["int8"]],
  ["int16", ["int16"]],
  [`${DEBEZIUM}.time.ZonedTime`, ["string", { pattern: CLOCK }]],
  [`${DEBEZIUM}.time.ZonedTimestamp`, ["string", { pattern: `${DAY}T${CLOCK}` }]],
  [`${DEBEZIUM}.time.IsoDate`, ["string", { pattern: `${DAY}Z` }]],
  [`${DEBEZIUM}.time.IsoTime`, ["string", { pattern: CLOCK }]],
  [`${DEBEZIUM}.time.IsoTimestamp`, ["string", { pattern: `${DAY}T${CLOCK}` }]],
  [`${DEBEZIUM}.time.Interval`, ["string", { pattern: "P#Y#M#DT#H#M#S" }]],
  [`${DEBEZIUM}.time.MicroDuration`, ["int64", { min: 0, max: 365 * MICROSECONDS_PER_DAY }]],
  [`${DEBEZIUM}.time.Year`, ["int32", { min: 1901, max: 2155 }]],
  [`${DEBEZIUM}.data.Json`, ["json"]],
  [`${DEBEZIUM}.data.Uuid`, ["string", { pattern: "########-####-4###-8###-############" }]],
  [`${DEBEZIUM}.data.Xml`, ["string", { pattern: "<id>########</id>" }]],
]);

export const VARIABLE_SCALE_DECIMAL = `${DEBEZIUM}.data.VariableScaleDecimal`;

export function connectMeaning(attributes: ConnectAttributes): Partial<DraftField> {
  const name = attributes["connect.name"] ?? attributes["connect.type"];
  const { allowed } = attributes["connect.parameters"] ?? {};
  if (
    typeof allowed === "string" &&
    (name === `${DEBEZIUM}.data.Enum` || name === `${DEBEZIUM}.data.EnumSet`)
  ) {
    return { values: { set: allowed.split(/(?<!\\),/).map((symbol) => symbol.replaceAll("\\,", ",")) } };
  }
  const [type, values] = MEANINGS.get(name) ?? [];
  if (type) return { type: parseType(type), values };
  return typeof name === "string" && name.startsWith(DEBEZIUM)
    ? { unfollowed: [`Its values do not follow ${name}.`] }
    : {};
}

/** Gives the scale and the digits of Debezium's VariableScaleDecimal sizes that a consumer can take. */
export function boundVariableDecimal(fields: (DraftField | undefined)[]): void {
  const [scale, value, ...others] = fields;
  const isDecimal =
    scale?.name === "scale" &&
    scale.type.kind === "int" &&
    value?.name === "value" &&
    value.type.kind === "binary";
  if (!isDecimal || others.length > 0) return;
  scale.values = { min: 0, max: 9 };
  value.values = { length: { min: 1, max: 8 } };
}
