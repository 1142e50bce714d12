import { appliesTo, canCombine, type Layout } from "../../formats/layout.ts";
import { FORMATS } from "../../formats/registry.ts";
import type { Field } from "../../schema/types.ts";
import type { FileFormat } from "../../schema/writer-options.ts";
import type { TestedFormat } from "../types.ts";

export type Feature = Pick<Layout, "name" | "about" | "needs" | "types"> & { affectsFilters?: boolean };

/** The ways in which a format can hold the same rows: a file's layouts, or a table's partitions and history. */
export interface Catalogue {
  format: TestedFormat;
  features: Feature[];
  /** The features that change how all others are decoded, and so are mixed in most often. */
  companions?: Feature[];
  /** Whether these go together, and each makes a difference to this column. */
  allows(names: string[], field: Field): boolean;
}

const COMPANIONS = [
  "dictionary",
  "page-v2",
  "uneven-pages",
  "split-rows",
  "small-row-groups",
  "small-blocks",
];

export const DOTTED_NAME = "dotted-name";
export const NAMESAKE_FIELDS = "namesake-fields";

/** Readers find a column's statistics by its name or by its place among the leaves. */
const SCHEMA_FEATURES: Feature[] = [
  { name: DOTTED_NAME, about: "The column's name has a dot, a space and capitals" },
  { name: NAMESAKE_FIELDS, about: "A struct comes first, whose fields are named like the other columns" },
].map((feature) => ({ ...feature, affectsFilters: true }));

export async function layoutsOf(format: FileFormat): Promise<Layout[]> {
  return (await FORMATS[format].layouts!()).LAYOUTS;
}

export async function fileCatalogue(format: TestedFormat & FileFormat): Promise<Catalogue> {
  const all = await layoutsOf(format);
  // Avro has no statistics, and allows no such name.
  const features = format === "avro" ? all : [...all, ...SCHEMA_FEATURES];
  function allows(names: string[], field: Field): boolean {
    const layouts = all.filter(({ name }) => names.includes(name));
    return canCombine(layouts) && layouts.every((layout) => appliesTo(layout, field));
  }
  return { format, features, companions: features.filter(({ name }) => COMPANIONS.includes(name)), allows };
}
