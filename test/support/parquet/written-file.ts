import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { generate } from "../../../src/index.ts";
import {
  DEFAULT_PAGE_OPTIONS,
  type ParquetColumnOptions,
  type ParquetPageOptions,
  type PhysicalType,
} from "../../../src/schema/parquet-options.ts";
import { storedPhysicalType } from "../../../src/schema/parquet-storage.ts";
import { childrenOf, type Leaf, leavesOf, pathName } from "../../../src/schema/traverse.ts";
import { type Field, isNested, type Literal, TICKS_PER_SECOND } from "../../../src/schema/types.ts";
import type { Table } from "../../../src/spec/dataset.ts";
import { loadDataset, type Spec } from "../../../src/spec/load.ts";
import { expectedColumns } from "../expected-rows.ts";

export interface StoredLeaf extends Leaf {
  name: string;
  physicalType: PhysicalType;
  options: ParquetColumnOptions & ParquetPageOptions;
  /** For each row, what the leaf holds: a null for each null or empty list on the way to it. */
  slots: Literal[][];
}

/** A file that lakeproof wrote, with what it should hold. */
export interface WrittenFile {
  path: string;
  rowCount: number;
  rowGroupSize?: number;
  fields: Field[];
  /** INT96 has no unit of its own, so its values are in nanoseconds. */
  columns: Literal[][];
  leaves: StoredLeaf[];
}

function slotsOf([field, ...inner]: Field[], value: Literal): Literal[] {
  if (value === null || inner.length === 0) return [value];
  const { type } = field!;
  const items = value as Literal[];
  const child = childrenOf(type).indexOf(inner[0]!);
  if (type.kind === "struct") return slotsOf(inner, items[child]!);
  if (items.length === 0) return [null];
  return items.flatMap((item) => slotsOf(inner, type.kind === "map" ? (item as Literal[])[child]! : item));
}

/** Replaces each value, other than null, of each leaf in a value of `field`. */
export function mapLeaves<From, To>(
  field: Field,
  value: unknown,
  change: (leaf: Field, value: From) => To,
): To {
  const { type } = field;
  if (value === null) return null as To;
  if (!isNested(type)) return change(field, value as From);
  const members = (items: unknown) =>
    childrenOf(type).map((child, index) => mapLeaves(child, (items as unknown[])[index], change));
  if (type.kind === "struct") return members(value) as To;
  const entry = type.kind === "map" ? members : (item: unknown) => mapLeaves(type.element, item, change);
  return (value as unknown[]).map<unknown>(entry) as To;
}

export function leafOf({ leaves }: WrittenFile, field: Field): StoredLeaf {
  return leaves.find((leaf) => leaf.field === field)!;
}

export function storedLeavesOf(table: Table): Omit<StoredLeaf, "slots">[] {
  const { columns: columnOptions = {}, ...fileOptions } = table.writerOptions.parquet ?? {};
  return leavesOf(table.columns.map((column) => column.field)).map((leaf) => {
    const options = { ...DEFAULT_PAGE_OPTIONS, ...fileOptions, ...columnOptions[leaf.field.id!] };
    const physicalType = storedPhysicalType(leaf.type, options, fileOptions);
    return { ...leaf, name: pathName(leaf.path), physicalType, options };
  });
}

/** Writes a spec into a folder of its own inside `parent`. */
export async function writeSpec(spec: Spec, parent: string): Promise<WrittenFile> {
  const output = mkdtempSync(join(parent, "case-"));
  await generate(spec, { output, threads: 1 });
  const table = (await loadDataset(spec)).tables[0]!;
  return writtenFileOf(table, join(output, `${table.name}.parquet`));
}

export function writtenFileOf(table: Table, path: string): WrittenFile {
  const fields = table.columns.map((column) => column.field);
  const leaves = storedLeavesOf(table);
  const int96 = new Set(leaves.filter((leaf) => leaf.physicalType === "INT96").map((leaf) => leaf.field));
  const asStored = (leaf: Field, value: Literal) =>
    int96.has(leaf) && leaf.type.kind === "timestamp"
      ? (value as bigint) * (TICKS_PER_SECOND.ns / TICKS_PER_SECOND[leaf.type.unit])
      : value;
  const columns = expectedColumns(table).map((values, column) =>
    values.map((value) => mapLeaves(fields[column]!, value, asStored)),
  );
  return {
    path,
    rowCount: table.rowCount,
    rowGroupSize: table.writerOptions.parquet?.rowGroupSize,
    fields,
    columns,
    leaves: leaves.map((leaf) => ({
      ...leaf,
      slots: columns[fields.indexOf(leaf.path[0]!)]!.map((value) => slotsOf(leaf.path, value)),
    })),
  };
}
