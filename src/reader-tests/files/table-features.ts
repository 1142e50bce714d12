import { canHold as orcCanHold } from "../../formats/orc/limits.ts";
import { canTransform, parseTransform } from "../../schema/iceberg-transform.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import type { ParquetOptions } from "../../schema/parquet-options.ts";
import { leavesOf, pathName, walkFields } from "../../schema/traverse.ts";
import {
  DOUBLE,
  type Field,
  INT64,
  isExactNumber,
  isNested,
  isShape,
  type Literal,
  type PrimitiveType,
} from "../../schema/types.ts";
import type { Catalogue, Feature } from "./catalogue.ts";

/** What a feature does to an Iceberg table. table.ts carries it out. */
export interface TableFeature extends Feature {
  /** A table has one feature of each group at most. */
  group: "partition" | "evolution" | "files" | "version" | "schema" | "deletes" | "metrics" | "columns";
  /** How it changes the table's Parquet files. */
  parquet?: ParquetOptions;
  /** A term of `partitionBy`, for the column of this name. */
  term?(name: string): string;
  suits?(field: Field): boolean;
  holds?(field: Field, value: Literal): boolean;
}

const TRUNCATED_WIDTH = 2;
const MOST_PARTITION_BYTES = 255;

function partition(transform: string, size?: number): TableFeature {
  const parsed = parseTransform(size ? `${transform}[${size}]` : transform)!;
  return {
    name: `${transform}-partition`,
    about: `Partitioned by ${transform}`,
    group: "partition",
    affectsFilters: true,
    term: (name) => `${transform}(${size ? `${size}, ` : ""}${name})`,
    suits: ({ type }) => canTransform(parsed, type),
    holds({ type }, value) {
      if (transform === "truncate" && isExactNumber(type))
        return (value as bigint) >= rangeOf(type as never).min + BigInt(TRUNCATED_WIDTH);
      return typeof value !== "string" || Buffer.byteLength(value) <= MOST_PARTITION_BYTES;
    },
  };
}

function widerType(type: PrimitiveType): PrimitiveType | undefined {
  if (type.kind === "date") return { kind: "timestamp", unit: "us", utc: false };
  if (type.kind === "decimal")
    return type.precision < 38 ? { ...type, precision: Math.min(type.precision * 2, 38) } : undefined;
  if ("bits" in type && type.bits === 32) return type.kind === "int" ? INT64 : DOUBLE;
  return undefined;
}

/** The first leaf that Iceberg can widen, outside the keys of maps. */
export function wideningOf(column: Field): { name: string; type: PrimitiveType } | undefined {
  for (const { path, type } of leavesOf([column])) {
    const wider = widerType(type);
    const isInKey = path.some((field, at) => field.type.kind === "map" && field.type.key === path[at + 1]);
    if (wider && !isInKey) return { name: pathName(path), type: wider };
  }
  return undefined;
}

/** The path to the first struct. */
export function structIn(column: Field): Field[] | undefined {
  return [...walkFields([column])].find(({ field }) => field.type.kind === "struct")?.path;
}

function schemaChange(name: string, about: string, suits?: TableFeature["suits"]): TableFeature {
  return { name, about, group: "schema", suits };
}

/** Gives a reader more to skip by, inside a data file. */
function skippable(name: string, about: string, parquet: ParquetOptions): TableFeature {
  const suits = ({ type }: Field) => !isNested(type) && type.kind !== "boolean";
  return { name, about, group: "files", parquet, suits, affectsFilters: true };
}

const takesDefault = ({ type }: Field) => !isNested(type) && !isShape(type) && type.kind !== "variant";
const hasStruct = (field: Field) => structIn(field) !== undefined;
const IN_ORC: Pick<TableFeature, "group" | "holds" | "suits"> = {
  group: "files",
  holds: ({ type }, value) => orcCanHold(type, value),
  suits: (field) => leavesOf([field]).every(({ type }) => type.kind !== "variant"),
};

export const TABLE_FEATURES: TableFeature[] = [
  ...["identity", "year", "month", "day", "hour"].map((transform) => partition(transform)),
  partition("bucket", 5),
  partition("truncate", TRUNCATED_WIDTH),
  {
    ...schemaChange("initial-default", "The column was added later, with a default", takesDefault),
    affectsFilters: true,
  },
  {
    ...schemaChange("widened-column", "Older files hold a narrower type", (field) => !!wideningOf(field)),
    affectsFilters: true,
  },
  schemaChange("added-column", "The column was added later", ({ nullable }) => nullable),
  schemaChange("renamed-column", "Older files know the column by another name"),
  schemaChange(
    "reused-name",
    "Older files hold a dropped column of the same name",
    ({ nullable }) => nullable,
  ),
  {
    name: "position-deletes",
    about: "Rows deleted by position: by a file in version 2, else by vectors",
    group: "deletes",
  },
  { name: "deletion-vectors", about: "Rows deleted by vectors, in version 3", group: "deletes" },
  {
    name: "equality-deletes",
    about: "Rows deleted by their value",
    group: "deletes",
    suits: (field) => takesDefault(field) && field.type.kind !== "float",
  },
  {
    name: "name-mapping",
    about: "Parquet files without field ids",
    group: "files",
    parquet: { fieldIds: "none" },
  },
  skippable("dictionary", "Parquet files with dictionaries", { useDictionary: true, encoding: "dictionary" }),
  skippable("bloom-filter", "Parquet files with Bloom filters", { writeBloomFilter: true }),
  skippable("small-row-groups", "One Parquet file, with a row group for every two rows", { rowGroupSize: 2 }),
  { name: "late-partitioning", about: "Only newer files are partitioned", group: "evolution" },
  { name: "ended-partitioning", about: "Only older files are partitioned", group: "evolution" },
  { name: "avro-files", about: "Data files in Avro", group: "files" },
  { name: "orc-files", about: "Data files in ORC", ...IN_ORC },
  { name: "mixed-files", about: "Older files in ORC, newer ones in Parquet", ...IN_ORC },
  { name: "format-version-3", about: "Version 3 of the table format", group: "version" },
  schemaChange("added-field", "A struct got another field", hasStruct),
  schemaChange("field-default", "A struct got another field, with a default", hasStruct),
  schemaChange("renamed-field", "The files know a struct's field by another name", hasStruct),
  schemaChange("dropped-field", "The files hold a field that their struct has lost", hasStruct),
  { ...partition("void"), affectsFilters: undefined },
  {
    name: "partition-only",
    about: "The column is in the partitions alone, as after an import from Hive",
    group: "columns",
    needs: ["identity-partition"],
    affectsFilters: true,
  },
  {
    name: "no-counts",
    about: "Manifests with bounds, but no counts of nulls",
    group: "metrics",
    affectsFilters: true,
  },
  { name: "no-bounds", about: "Manifests with counts, but no bounds", group: "metrics" },
];

export function tableFeatures(names: string[]): TableFeature[] {
  return TABLE_FEATURES.filter(({ name }) => names.includes(name));
}

/** A column that is not there from the start can only partition the newer files. */
export function isAddedLater(names: string[]): boolean {
  return ["initial-default", "added-column", "reused-name"].some((name) => names.includes(name));
}

export const TABLE_CATALOGUE: Catalogue = {
  format: "iceberg",
  features: TABLE_FEATURES,
  allows(names, field) {
    const features = tableFeatures(names);
    const groups = new Set(features.map(({ group }) => group));
    if (groups.has("evolution") && (!groups.has("partition") || isAddedLater(names))) return false;
    if (features.some(({ needs }) => needs?.some((name) => !names.includes(name)))) return false;
    if (groups.has("deletes") && groups.has("partition")) return false;
    if (names.includes("name-mapping") && names.includes("reused-name")) return false;
    // Widening a date would change most of its partitions.
    if (names.includes("widened-column") && field.type.kind === "date" && groups.has("partition"))
      return false;
    return groups.size === features.length && features.every(({ suits }) => suits?.(field) ?? true);
  },
};
