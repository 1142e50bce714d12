import { isDeepStrictEqual } from "node:util";
import { storageTypeOf } from "../../formats/arrow/conventions.ts";
import { avroLeafOf } from "../../formats/avro/type-mapping.ts";
import { storedTypeOf } from "../../formats/orc/types.ts";
import { childrenOf, withChildren } from "../../schema/traverse.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, type Field, isNested, isText, type PrimitiveType } from "../../schema/types.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import { icebergTypeOf } from "../../spec/history/types.ts";
import { furtherFields, matchFields, NO_PLACE } from "./match-fields.ts";
import { entryFieldsOf, entryPlacesOf, isEmptyStruct } from "./values.ts";

// How a found field is stored, held against the expected one.

/** What the formats that lack some types hold in their place, as docs/types.md lists it. */
const STORED_TYPES: Partial<Record<FormatName, (type: PrimitiveType) => unknown>> = {
  orc: storedTypeOf,
  avro: avroLeafOf,
  arrow: storageTypeOf,
  iceberg: (type) => icebergTypeOf(type, 2),
};

/** The formats that the rows have been in, as far as they are known. Either may lack an expected type. */
export interface Formats {
  target?: FormatName;
  generated?: FormatName;
}

export interface StorageNote {
  text: string;
  /** Whether it tells of a further field, or of a type that is not a format's own way to hold the expected one. */
  changesSchema: boolean;
}

function storeAlike(first: DataType, second: DataType, formats: Formats): boolean {
  if (isNested(first) || isNested(second)) return false;
  return [formats.target, formats.generated].some((format) => {
    const store = format && STORED_TYPES[format];
    return store && isDeepStrictEqual(store(first), store(second));
  });
}

/** The found fields inside a type, and the place among them of each expected one. Nothing if the shapes differ. */
function alignChildren(
  expected: DataType,
  found: DataType,
): { fields: Field[]; places: number[] } | undefined {
  const entry = expected.kind === "map" ? entryFieldsOf(found) : undefined;
  if (entry) return { fields: entry, places: entryPlacesOf(found) };
  if (!isNested(expected) || expected.kind !== found.kind) return undefined;
  const fields = childrenOf(found);
  return { fields, places: expected.kind === "struct" ? matchFields(fields, expected.fields) : [0] };
}

/**
 * The found type, but with the expected meaning wherever the formats have no way to state it: ORC holds a time as
 * its ticks, and INT96 says nothing of a zone. The values lie in memory just as before.
 */
export function meantType(expected: DataType, found: Field, formats: Formats): DataType {
  const { type, lacksZoneFlag } = found;
  const aligned = alignChildren(expected, type);
  if (aligned) {
    const ours = new Map(childrenOf(expected).map((child, index) => [aligned.places[index]!, child]));
    const fields = aligned.fields.map((field, place) =>
      ours.has(place) ? { ...field, type: meantType(ours.get(place)!.type, field, formats) } : field,
    );
    if (type.kind === "list" && expected.kind === "map")
      return withChildren(type, [{ ...type.element, type: { kind: "struct", fields } }]);
    return withChildren(type, fields);
  }
  if (expected.kind === "variant" && isText(type) && storeAlike(expected, type, formats))
    return { kind: "json" };
  if (type.kind === "int" && isDeepStrictEqual(found.meaning, expected)) return expected;
  if (expected.kind === "time" && type.kind === "int")
    return storeAlike(expected, type, formats) ? expected : type;
  if (!("utc" in expected && "utc" in type) || expected.kind !== type.kind) return type;
  const zoned = { ...type, utc: expected.utc };
  return lacksZoneFlag || storeAlike(zoned, type, formats) ? zoned : type;
}

function isFormatConvention(
  expected: DataType,
  { type, lacksZoneFlag, meaning }: Field,
  formats: Formats,
): boolean {
  if (isDeepStrictEqual(meaning, expected)) return true;
  if (isEmptyStruct(type)) return isText(expected) && formats.target === "avro";
  if (lacksZoneFlag) return expected.kind === "timestamp";
  if (expected.kind !== "map") return storeAlike(expected, type, formats);
  // The keys of Avro's maps are strings.
  return (
    Object.values(formats).includes("avro") && !isText(expected.key.type) && entryFieldsOf(type) !== undefined
  );
}

function typeNotes(expected: DataType, found: Field, formats: Formats, path: string): StorageNote[] {
  const aligned = alignChildren(expected, found.type);
  const [wanted, stored] = [typeName(expected), typeName(found.type)];
  const isSame = aligned ? expected.kind === found.type.kind : wanted === stored;
  const text = `${path} is stored as ${stored}, not ${wanted}.`;
  const own = isSame ? [] : [{ text, changesSchema: !isFormatConvention(expected, found, formats) }];
  if (!aligned) return own;
  const ours = childrenOf(expected);
  const inside = ours.flatMap((child, index) => {
    const place = aligned.places[index]!;
    if (place === NO_PLACE) return [{ text: `${path} lacks the field ${child.name}.`, changesSchema: true }];
    const [other, inner] = [aligned.fields[place]!, `${path}.${child.name}`];
    return expected.kind === "struct"
      ? storageNotes(child, other, formats, inner)
      : typeNotes(child.type, other, formats, inner);
  });
  const further = expected.kind === "struct" ? furtherFields(aligned.fields, ours) : [];
  return [
    ...own,
    ...inside,
    ...further.map((name) => ({ text: `${path} has a further field, ${name}.`, changesSchema: true })),
  ];
}

/** A sentence for each way in which a field is named or typed otherwise than expected. */
export function storageNotes(
  expected: Field,
  found: Field,
  formats: Formats,
  path = expected.name,
): StorageNote[] {
  const renamed =
    expected.name === found.name ? [] : [{ text: `${path} is named ${found.name}.`, changesSchema: false }];
  return [...renamed, ...typeNotes(expected.type, found, formats, path)];
}
