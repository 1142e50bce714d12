import { childrenOf } from "../../../src/schema/traverse.ts";
import { type Field, isNested } from "../../../src/schema/types.ts";
import { leafOf, type StoredLeaf, type WrittenFile } from "./written-file.ts";

/** An element of the footer's schema, as LogicalTypes.md in parquet-format prescribes it. Null is unset. */
export interface SchemaElement {
  name: string;
  repetition: string;
  id: number | null;
  children: number;
  physicalType: string | null;
  length: number | null;
  /** Such as `INT(8,true)`, `DECIMAL(18,2)` or `TIMESTAMP(MICROS,false)`. */
  logicalType: string | null;
  convertedType: string | null;
  precision: number | null;
  scale: number | null;
}

const UNSET = {
  id: null,
  children: 0,
  physicalType: null,
  length: null,
  logicalType: null,
  convertedType: null,
  precision: null,
  scale: null,
};
const UNITS = { s: "SECONDS", ms: "MILLIS", us: "MICROS", ns: "NANOS" };

function fewestDecimalBytes(precision: number): number {
  return Math.ceil((precision * Math.log2(10) + 1) / 8);
}

export function annotationOf({ type, physicalType, options }: StoredLeaf): Partial<SchemaElement> {
  const name = type.kind.toUpperCase();
  switch (type.kind) {
    case "int":
      if (type.signed && type.bits >= 32 && !options.annotateInteger) return {};
      return {
        logicalType: `INT(${type.bits},${type.signed})`,
        convertedType: `${type.signed ? "" : "U"}INT_${type.bits}`,
      };
    case "float":
      return type.bits === 16 ? { logicalType: "FLOAT16", length: 2 } : {};
    case "decimal": {
      const { precision, scale } = type;
      const length =
        physicalType === "FIXED_LEN_BYTE_ARRAY"
          ? (options.fixedLength ?? fewestDecimalBytes(precision))
          : null;
      return { logicalType: `DECIMAL(${precision},${scale})`, convertedType: name, precision, scale, length };
    }
    case "time":
    case "timestamp":
      if (physicalType === "INT96") return {};
      // Local times carry the older annotation too, for readers that know no other.
      return {
        logicalType: `${name}(${UNITS[type.unit]},${type.utc})`,
        convertedType: type.unit === "ns" ? null : `${name}_${UNITS[type.unit]}`,
      };
    case "string":
      return { logicalType: name, convertedType: "UTF8" };
    case "enum":
    case "json":
    case "bson":
    case "date":
      return { logicalType: name, convertedType: name };
    case "uuid":
      return { logicalType: name, length: 16 };
    case "geometry":
    case "geography":
      return { logicalType: name };
    case "fixed":
      return { length: type.length };
    default:
      return {};
  }
}

function elementsOf(file: WrittenFile, field: Field): SchemaElement[] {
  const { name, type, nullable, id } = field;
  const own = { ...UNSET, name, repetition: nullable ? "OPTIONAL" : "REQUIRED", id: id! };
  if (!isNested(type)) {
    const leaf = leafOf(file, field);
    return [{ ...own, physicalType: leaf.physicalType, ...annotationOf(leaf) }];
  }
  const children = childrenOf(type).length;
  const inner = childrenOf(type).flatMap((child) => elementsOf(file, child));
  if (type.kind === "struct") return [{ ...own, children }, ...inner];
  const annotation = type.kind.toUpperCase();
  return [
    { ...own, children: 1, logicalType: annotation, convertedType: annotation },
    { ...UNSET, name: type.kind === "list" ? "list" : "key_value", repetition: "REPEATED", children },
    ...inner,
  ];
}

/** The schema below its root, each parent before its children. */
export function expectedSchema(file: WrittenFile): SchemaElement[] {
  return file.fields.flatMap((field) => elementsOf(file, field));
}
