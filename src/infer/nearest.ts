import { refuseObstacles } from "../schema/obstacles.ts";
import { childrenOf } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type DataType, INT64, isNested, type PrimitiveType, STRING } from "../schema/types.ts";
import { MOST_DECIMAL_DIGITS, MOST_FIXED_BYTES } from "../spec/limits.ts";
import { addNote, addUnfollowed, type DraftField, freeName } from "./draft.ts";

export const LIST_SYMBOLS = 'List its symbols in "set".';

/** Each level of lists and maps makes a row up to five times as large. Deeper ones get one entry. */
const MOST_FULL_LEVELS = 3;

type Substitute = Pick<DraftField, "type" | "values">;

function nearestDecimal(precision: number, scale: number): PrimitiveType {
  const digits = scale < 0 ? precision - scale : Math.max(precision, scale);
  return {
    kind: "decimal",
    precision: Math.min(digits, MOST_DECIMAL_DIGITS),
    scale: Math.min(Math.max(scale, 0), MOST_DECIMAL_DIGITS),
  };
}

function substituteFor({ type, nullable }: DraftField): Substitute {
  const absent = { type: STRING, values: nullable ? { nullRatio: 1 } : undefined };
  switch (type.kind) {
    case "null":
      return absent;
    case "struct":
      return type.fields.length === 0 ? { type: { kind: "json" }, values: { set: ["{}"] } } : { type };
    case "decimal":
      return { type: nearestDecimal(type.precision, type.scale) };
    case "fixed":
      if (type.length > MOST_FIXED_BYTES) return { type: { kind: "binary" } };
      return type.length === 0 ? { type: { kind: "binary" }, values: { length: 0 } } : { type };
    case "time":
    case "timestamp":
      return { type: type.unit === "s" ? { ...type, unit: "ms" } : type };
    case "duration":
      return { type: INT64 };
    case "interval":
      return { type: STRING, values: { pattern: "P##DT##M" } };
    default:
      return { type };
  }
}

/** Whether the generator can keep the values of this type apart, as a map's keys must be. */
function canDiffer(type: DataType): boolean {
  if (type.kind !== "struct") return !isNested(type) && type.kind !== "variant";
  return type.fields.some(({ type: inner, values }: DraftField) => !values?.nullRatio && canDiffer(inner));
}

function nameFields(fields: DraftField[]): void {
  const stated = new Set(fields.map(({ name }) => name));
  const used = new Set<string>();
  for (const [index, field] of fields.entries()) {
    if (field.name === "" || used.has(field.name)) {
      addNote(
        field,
        field.name === "" ? "It has no name in the source." : "Its name comes twice in the source.",
      );
      field.name = freeName(field.name || `column${index + 1}`, (name) => stated.has(name) || used.has(name));
    }
    used.add(field.name);
  }
}

function adapt(field: DraftField, levels: number): void {
  const original = field.type;
  const substitute = substituteFor(field);
  if (substitute.type !== original && typeName(substitute.type) !== typeName(original)) {
    addUnfollowed(field, `In place of ${typeName(original)}, which no spec generates.`);
    Object.assign(field, substitute);
  }
  const { type } = field;
  if (type.kind === "enum" && !field.values) addNote(field, LIST_SYMBOLS);
  if (type.kind === "struct") nameFields(type.fields);
  if (type.kind === "map" && type.key.nullable) {
    addNote(type.key, "It may be null in the source, but not in a spec.");
    type.key.nullable = false;
  }
  const hasEntries = type.kind === "list" || type.kind === "map";
  for (const child of childrenOf(type)) adapt(child, levels + Number(hasEntries));
  if (type.kind === "map" && !canDiffer(type.key.type)) {
    addUnfollowed(field, 'Empty, as such keys cannot be kept distinct. Give the key a "set" to fill it.');
    field.values = { length: 0 };
  } else if (hasEntries && levels >= MOST_FULL_LEVELS) {
    field.values ??= { length: { max: 1 } };
  }
}

/** Changes, in place, what no spec can state to the nearest that one can, and notes each change. */
export function makeGenerable(columns: DraftField[]): void {
  refuseObstacles(columns);
  nameFields(columns);
  for (const column of columns) adapt(column, 0);
}
