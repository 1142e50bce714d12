import { badInput, unsupported } from "../../base/error.ts";
import { parseType } from "../../schema/type-syntax.ts";
import { STRING } from "../../schema/types.ts";
import { isNumeric, isRecord, jsonOf, numberText, type Written } from "../../schema/written.ts";
import { MOST_DEPTH, MOST_FIELDS } from "../../spec/limits.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { narrowed, type Ordering } from "../constraints/conditions.ts";
import { addUnfollowed, type DraftField, type DraftTable, enumOf } from "../draft.ts";
import { MOST_LENGTH } from "../sql/leaf-types.ts";
import { flatten, type Schema } from "./json-schema-flatten.ts";
import { columnsOf, cutField, deepestColumns, entriesField, structField } from "./recursion.ts";

interface Walk {
  root: Written;
  fieldCount: number;
}

interface Place {
  name: string;
  isRequired: boolean;
  depth: number;
  /** The references that were followed on the way here. */
  references: string[];
  repeats: number;
}

const FORMATS = new Map<unknown, [string, ColumnSpec?]>([
  ["date-time", ["timestamptz(us)"]],
  ["date", ["date"]],
  ["time", ["timetz(us)"]],
  ["uuid", ["uuid"]],
  ["duration", ["string", { pattern: "P##DT##M" }]],
  ["email", ["string", { realistic: "email" }]],
  ["uri", ["string", { realistic: "url" }]],
  ["uri-reference", ["string", { realistic: "url" }]],
  ["hostname", ["string", { pattern: "host-####.example.com" }]],
  ["ipv4", ["string", { ip: {} }]],
  ["ipv6", ["string", { pattern: "2001:db8::1###:1###" }]],
]);
const BOUNDS: [string, Ordering][] = [
  ["minimum", ">="],
  ["exclusiveMinimum", ">"],
  ["maximum", "<="],
  ["exclusiveMaximum", "<"],
];
const UNFOLLOWED_KEYWORDS = (
  "pattern multipleOf uniqueItems contains prefixItems patternProperties propertyNames not if " +
  "dependencies dependentRequired dependentSchemas contentEncoding $ref $dynamicRef oneOf"
).split(" ");
/** The most entries that a list gets by default. */
const USUAL_ENTRIES = 5;

function kindOf({ type, properties, items, format }: Schema): Written | undefined {
  const stated = [type].flat().find((name) => name !== "null");
  if (type !== undefined) return stated ?? "null";
  return properties ? "object" : items ? "array" : format ? "string" : undefined;
}

function choicesOf(schema: Schema): Written[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  return Array.isArray(schema.enum) ? schema.enum : undefined;
}

function choiceField(choices: Written[], kind: Written | undefined): Pick<DraftField, "type" | "values"> {
  if (choices.length === 0) return { type: parseType("null") };
  if (choices.every((choice) => typeof choice === "string")) return enumOf(choices);
  if (choices.every((choice) => typeof choice === "boolean"))
    return { type: parseType("boolean"), values: { set: choices } };
  if (!choices.every(isNumeric)) return { type: parseType("json"), values: { set: choices.map(jsonOf) } };
  const isWhole = kind !== "number" && choices.every((choice) => /^-?\d{1,18}$/.test(numberText(choice)));
  const set = choices.map((choice) => (typeof choice === "number" ? choice : numberText(choice)));
  return { type: parseType(isWhole ? "int64" : "double"), values: { set } };
}

function lengthOf(
  least: Written | undefined,
  most: Written | undefined,
  usualMost: number,
): ColumnSpec | undefined {
  if (!isNumeric(least) && !isNumeric(most)) return undefined;
  const min = isNumeric(least) ? Number(numberText(least)) : undefined;
  const max = Math.min(isNumeric(most) ? Number(numberText(most)) : Infinity, Math.max(min ?? 0, usualMost));
  return { length: { min: min ?? (max === 0 ? 0 : undefined), max } };
}

function textField(field: DraftField, { format, minLength, maxLength }: Schema): DraftField {
  const [type, values] = FORMATS.get(format) ?? [];
  const length = lengthOf(minLength, maxLength, maxLength === undefined ? 50 : MOST_LENGTH);
  const text = { ...field, type: type ? parseType(type) : STRING, values: type ? values : length };
  if (type && length) addUnfollowed(text, "Its values follow its format, and may break its lengths.");
  if (!type && format !== undefined)
    addUnfollowed(text, `Its values do not follow the format ${jsonOf(format)}.`);
  return text;
}

function numberField(field: DraftField, schema: Schema, type: string): DraftField {
  const number = { ...field, type: parseType(type) };
  for (const [keyword, inclusiveTest] of BOUNDS) {
    const bound = schema[keyword];
    if (!isNumeric(bound)) continue;
    // Draft 4 makes a bound exclusive by a flag beside it.
    const isExclusive = schema[`exclusiveM${keyword.slice(1)}`] === true;
    const test = isExclusive ? (inclusiveTest[0] as Ordering) : inclusiveTest;
    const result = narrowed(number, [{ test, value: numberText(bound) }]);
    if (result) Object.assign(number, result);
    else addUnfollowed(number, `Its values may break "${keyword}".`);
  }
  return number;
}

function objectField(walk: Walk, field: DraftField, schema: Schema, place: Place): DraftField | undefined {
  const { properties, required, additionalProperties: others } = schema;
  const { name, nullable } = field;
  const members = Object.entries(isRecord(properties) ? properties : {}).filter(
    ([, member]) => member !== false,
  );
  if (members.length === 0 && isRecord(others)) {
    const value = fieldOf(walk, others, { ...place, name: "value", isRequired: true });
    const map = entriesField(name, nullable, value, { name: "key", type: STRING, nullable: false });
    return { values: lengthOf(schema.minProperties, schema.maxProperties, USUAL_ENTRIES), ...map };
  }
  if (members.length === 0 && others !== false) return field;
  const isRequired = (key: string): boolean => Array.isArray(required) && required.includes(key);
  const fields = members.map(([key, member]) =>
    fieldOf(walk, member, { ...place, name: key, isRequired: isRequired(key) }),
  );
  return structField(name, nullable, fields);
}

function typedField(walk: Walk, field: DraftField, schema: Schema, place: Place): DraftField | undefined {
  const kind = kindOf(schema);
  const choices = choicesOf(schema)?.filter((choice) => choice !== null);
  if (choices) return { ...field, ...choiceField(choices, kind) };
  switch (kind) {
    case undefined:
      return field;
    case "null":
    case "boolean":
      return { ...field, type: parseType(kind) };
    case "string":
      return textField(field, schema);
    case "integer":
      return numberField(field, schema, schema.format === "int32" ? "int32" : "int64");
    case "number":
      return numberField(field, schema, schema.format === "float" ? "float" : "double");
    case "object":
      return objectField(walk, field, schema, place);
    case "array": {
      const element = fieldOf(walk, schema.items ?? true, { ...place, name: "element", isRequired: true });
      const list = entriesField(field.name, field.nullable, element);
      if (Array.isArray(schema.items))
        addUnfollowed(list, "Its values do not follow the types of its positions.");
      return { values: lengthOf(schema.minItems, schema.maxItems, USUAL_ENTRIES), ...list };
    }
    default:
      throw badInput(`${field.name}: ${jsonOf(kind)} is not a type of JSON Schema.`);
  }
}

function fieldOf(walk: Walk, stated: Written, place: Place): DraftField | undefined {
  if (place.depth > MOST_DEPTH) throw unsupported(`The schema nests over ${MOST_DEPTH} deep. Flatten it.`);
  if (++walk.fieldCount > MOST_FIELDS)
    throw unsupported(`There are over ${MOST_FIELDS} fields. Split the table.`);
  const { schema, references, takesNull } = flatten(walk.root, stated);
  const nullable = takesNull || !place.isRequired;
  const repeats = place.repeats - Number(references.some((each) => place.references.includes(each)));
  if (repeats < 0) return cutField(place.name, nullable);

  const inside = {
    ...place,
    depth: place.depth + 1,
    references: [...place.references, ...references],
    repeats,
  };
  const field = typedField(walk, { name: place.name, nullable, type: parseType("json") }, schema, inside);
  if (!field) return undefined;
  // A property that may be absent need not take null, and a row has no other way to leave it out.
  if (place.depth === 1 && nullable && !takesNull) field.values = { nullRatio: 0, ...field.values };
  for (const keyword of UNFOLLOWED_KEYWORDS) {
    if (schema[keyword] && !choicesOf(schema)) addUnfollowed(field, `Its values may break "${keyword}".`);
  }
  return field;
}

/** The rows that a JSON Schema describes: objects, or the objects of an array. */
export function tableOfJsonSchema(root: Written): Omit<DraftTable, "name"> {
  const { schema } = flatten(root, root);
  const row = kindOf(schema) === "array" ? (schema.items ?? true) : root;
  let unfollowed: string[] | undefined;
  const columns = deepestColumns((repeats) => {
    const place = { name: "row", isRequired: true, depth: 0, references: ["#"], repeats };
    const [record] = columnsOf([fieldOf({ root, fieldCount: 0 }, row, place)]);
    if (record!.type.kind !== "struct")
      throw badInput('The schema describes no object with "properties", which a row needs.');
    unfollowed = record!.unfollowed;
    return record!.type.fields;
  });
  return { columns, unfollowed };
}
