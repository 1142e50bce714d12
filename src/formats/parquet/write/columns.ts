import { unsupported } from "../../../base/error.ts";
import { decimalByteLength, widthOf } from "../../../schema/layout.ts";
import {
  DEFAULT_PAGE_OPTIONS,
  type ParquetColumnOptions,
  type ParquetOptions,
  type ParquetPageOptions,
  type PhysicalType,
} from "../../../schema/parquet-options.ts";
import { encodingSuits, physicalTypesOf, storedPhysicalType } from "../../../schema/parquet-storage.ts";
import { type Leaf, leavesOf, pathName, walkFields } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";

/** A leaf of the schema, with everything decided about how it is stored. */
export interface LeafColumn extends Leaf {
  physicalType: PhysicalType;
  /** For FIXED_LEN_BYTE_ARRAY. */
  fixedLength?: number;
  annotateInteger: boolean;
  options: ParquetPageOptions;
  /** As in its column's `ColumnSize`. */
  hasDoubledRows?: boolean;
}

const NO_OPTIONS: ParquetColumnOptions = {};

function fixedLengthOf({ type }: Leaf, pinned?: number): number | undefined {
  return type.kind === "decimal" ? (pinned ?? decimalByteLength(type.precision)) : widthOf(type);
}

function statedIn(options: object): Partial<ParquetPageOptions> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** Leaves without options of their own share the file's, since a table may have tens of thousands. */
function pageOptionsOf(
  shared: ParquetPageOptions,
  own: ParquetColumnOptions,
  physicalType: PhysicalType,
): ParquetPageOptions {
  const options = own === NO_OPTIONS ? shared : { ...shared, ...statedIn(own) };
  // A column that turns the dictionary off overrules a file that asks for it.
  const isOverruled = options.encoding === "dictionary" && !own.encoding && own.useDictionary === false;
  const isUnfit = options.encoding && (isOverruled || !encodingSuits(options.encoding, physicalType));
  return isUnfit ? { ...options, encoding: undefined } : options;
}

function describeLeaf(leaf: Leaf, file: ParquetOptions, shared: ParquetPageOptions): LeafColumn {
  // A variant's columns take its options, and the physical types that the specification gives them.
  const variant = leaf.path.find(({ type }) => type.kind === "struct" && type.isVariant);
  const { id } = variant ?? leaf.field;
  const own = (id !== undefined && file.columns?.[id]) || NO_OPTIONS;
  const physicalType = variant ? physicalTypesOf(leaf.type)[0] : storedPhysicalType(leaf.type, own, file);
  return {
    physicalType,
    fixedLength: physicalType === "FIXED_LEN_BYTE_ARRAY" ? fixedLengthOf(leaf, own.fixedLength) : undefined,
    annotateInteger: own.annotateInteger ?? false,
    options: pageOptionsOf(shared, own, physicalType),
    ...leaf,
  };
}

export function hasBloomFilter({ options, physicalType }: LeafColumn): boolean {
  return options.writeBloomFilter === true && physicalType !== "BOOLEAN";
}

/** The leaf as the row group of this number stores it. */
export function inRowGroup(leaf: LeafColumn, group: number): LeafColumn {
  const { alternateDictionary, encoding = "dictionary" } = leaf.options;
  const isPlain = alternateDictionary && encoding === "dictionary" && group % 2 === 1;
  return isPlain ? { ...leaf, options: { ...leaf.options, encoding: "plain" } } : leaf;
}

function refuseUnfitTypes(fields: Field[]): void {
  for (const { field, path } of walkFields(fields)) {
    const { type } = field;
    const refuse = (what: string): never => {
      throw unsupported(
        `Column ${pathName(path)}: Parquet cannot hold ${what}. Leave the column out or choose another format.`,
        { column: pathName(path) },
      );
    };
    if (type.kind === "interval") refuse("an interval with a sign or nanoseconds");
    if (type.kind === "struct" && type.fields.length === 0) refuse("a struct without fields");
    if (type.kind === "decimal" && (type.scale < 0 || type.scale > type.precision))
      refuse(`a decimal of scale ${type.scale}`);
  }
}

/** The leaves under each top-level field. */
export function describeColumns(fields: Field[], options: ParquetOptions): LeafColumn[][] {
  refuseUnfitTypes(fields);
  const shared = { ...DEFAULT_PAGE_OPTIONS, ...statedIn(options) };
  return fields.map((field) => leavesOf([field]).map((leaf) => describeLeaf(leaf, options, shared)));
}
