import type { ParquetColumnOptions } from "../schema/parquet-options.ts";
import { fitsBareRepeated, fitsTwoLevels } from "../schema/parquet-storage.ts";
import { leavesOf, walkFields } from "../schema/traverse.ts";
import type { DataType, Field, TimeUnit } from "../schema/types.ts";
import type { FileFormat, WriterOptions } from "../schema/writer-options.ts";

/** Some types of one kind. What it leaves unsaid does not matter. */
export interface TypePattern {
  kind: DataType["kind"];
  bits?: number[];
  signed?: boolean;
  utc?: boolean;
  units?: TimeUnit[];
  /** The least and the greatest precision of a decimal. */
  digits?: [number, number];
  /** The older form of Parquet's lists that a list must fit. */
  fits?: "two levels" | "bare repeated";
}

/** One named way in which a format's writer can lay out the same rows. Plain data. */
export interface Layout<Format extends FileFormat = FileFormat> {
  name: string;
  about: string;
  /** The format's writer options that it sets. */
  options?: WriterOptions[Format];
  /** Parquet's options for single columns, which the leaves of its types take in turn. */
  columns?: ParquetColumnOptions[];
  /** The types that it changes, at any depth. All, if this is missing. */
  types?: TypePattern[];
  /** Kinds of type that a file with this layout can hold only as far as they are among `types`. */
  restricts?: DataType["kind"][];
  /** Whether it changes what a reader may skip, so that its faults show in filtered reads. */
  affectsFilters?: boolean;
  /** Layouts without which it changes nothing. */
  needs?: string[];
  /** Layouts that it cannot be combined with, beside those that give one of its options another value. */
  excludes?: string[];
}

export function ofKinds(...kinds: DataType["kind"][]): TypePattern[] {
  return kinds.map((kind) => ({ kind }));
}

function matches({ kind, bits, signed, utc, units, digits, fits }: TypePattern, field: Field): boolean {
  const { type } = field;
  if (type.kind !== kind) return false;
  if (bits && "bits" in type && !bits.includes(type.bits)) return false;
  if (signed !== undefined && "signed" in type && type.signed !== signed) return false;
  if (utc !== undefined && "utc" in type && type.utc !== utc) return false;
  if (units && "unit" in type) return units.includes(type.unit);
  if (digits && type.kind === "decimal") return type.precision >= digits[0] && type.precision <= digits[1];
  if (!fits) return true;
  return fits === "two levels" ? fitsTwoLevels(field) : fitsBareRepeated(field);
}

function changes({ types }: Layout, field: Field): boolean {
  return types?.some((pattern) => matches(pattern, field)) ?? true;
}

/** Whether a layout changes how a column, or a field inside it, is written. */
export function appliesTo(layout: Layout, column: Field): boolean {
  const fields = Array.from(walkFields([column]), ({ field }) => field);
  const isHeld = (field: Field): boolean =>
    !layout.restricts?.includes(field.type.kind) || changes(layout, field);
  return fields.some((field) => changes(layout, field)) && fields.every(isHeld);
}

function contradicts(first: Layout, second: Layout): boolean {
  const settingsOf = ({ options = {}, columns = [] }: Layout) =>
    [options, ...columns].flatMap(Object.entries);
  const others = settingsOf(second);
  return settingsOf(first).some(([key, value]) =>
    others.some(([otherKey, otherValue]) => key === otherKey && value !== otherValue),
  );
}

/** Whether one file can have all of these layouts, and they include those that each needs. */
export function canCombine(layouts: Layout[]): boolean {
  const names = new Set(layouts.map(({ name }) => name));
  return layouts.every(
    (layout, index) =>
      (layout.needs ?? []).every((name) => names.has(name)) &&
      !layout.excludes?.some((name) => names.has(name)) &&
      !layouts.slice(index + 1).some((other) => contradicts(layout, other)),
  );
}

/** The options with which a writer gives a table these layouts. Its fields must have ids. */
export function optionsOfLayouts(format: FileFormat, layouts: Layout[], fields: Field[]): WriterOptions {
  const options = Object.assign({}, ...layouts.map((layout) => layout.options));
  if (format !== "parquet") return { [format]: options };
  const columns: Record<number, ParquetColumnOptions> = {};
  for (const layout of layouts) {
    const turns = layout.columns;
    if (!turns) continue;
    const leaves = leavesOf(fields).filter(({ field }) => changes(layout, field));
    for (const [index, { field }] of leaves.entries())
      columns[field.id!] = { ...columns[field.id!], ...turns[index % turns.length] };
  }
  return { parquet: { ...options, columns } };
}
