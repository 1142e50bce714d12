import { TimeUnit as ArrowUnit, DateUnit, Type } from "@uwdata/flechette/src/constants.js";
import { decimalType, typeName } from "../../../schema/type-syntax.ts";
import type { PrimitiveType, TimeUnit } from "../../../schema/types.ts";
import { damaged } from "../../damaged.ts";
import { checkFixedLength } from "../../fixed-length.ts";
import { EXACT_TYPE_KEY } from "../../format.ts";
import { recordedType } from "../../recorded-type.ts";
import { EXTENSION_NAME_KEY, EXTENSIONS, storageTypeOf, TIME_UNITS } from "../conventions.ts";
import type { Table } from "./flatbuffer.ts";

/** How a leaf's values lie in buffers. `width` is the bytes of a value, an offset or a view. */
export interface LeafLayout {
  kind: "null" | "bits" | "fixed" | "bytes" | "views";
  width: number;
}

export interface Leaf {
  type: PrimitiveType;
  layout: LeafLayout;
}

const VIEW_BYTES = 16;
/** Months; days and milliseconds; months, days and nanoseconds. */
const INTERVAL_WIDTHS = [4, 8, 16];

function chosen<T>(choices: readonly T[], index: number): T {
  const choice = choices[index];
  if (choice === undefined) throw damaged("a type has an unknown unit or width");
  return choice;
}

function among<T extends number>(choices: readonly T[], value: number): T {
  return chosen(choices, choices.indexOf(value as T));
}

function fixed(type: PrimitiveType, width: number): Leaf {
  return { type, layout: { kind: "fixed", width } };
}

export function integerTypeOf(parameters: Table): PrimitiveType & { kind: "int" } {
  return {
    kind: "int",
    bits: among([8, 16, 32, 64] as const, parameters.integer(0, 4)),
    signed: parameters.flag(1),
  };
}

function unitOf(parameters: Table, fallback: number): TimeUnit {
  return chosen(TIME_UNITS, parameters.integer(0, 2, fallback));
}

/** The unit of a Field in Schema.fbs, if it is a duration. */
export function durationUnitOf(field: Table): TimeUnit | undefined {
  return field.integer(2, 1) === Type.Duration ? unitOf(field.table(3), ArrowUnit.MILLISECOND) : undefined;
}

function decimalOf(parameters: Table): Leaf {
  // Arrow allows a scale that is negative or above the precision.
  const type = { ...decimalType(parameters.integer(0, 4), 0), scale: parameters.integer(1, 4) };
  if (Math.abs(type.scale) > 127) throw damaged(`a decimal has a scale of ${type.scale}`);
  return fixed(type, among([32, 64, 128, 256], parameters.integer(2, 4, 128)) / 8);
}

/** `parameters` is the member of the Type union in Schema.fbs. */
function storedLeafOf(typeId: number, parameters: Table): Leaf {
  switch (typeId) {
    case Type.Null:
      return { type: { kind: "null" }, layout: { kind: "null", width: 0 } };
    case Type.Bool:
      return { type: { kind: "boolean" }, layout: { kind: "bits", width: 0 } };
    case Type.Int:
      return fixed(integerTypeOf(parameters), integerTypeOf(parameters).bits / 8);
    case Type.Float: {
      const bits = chosen([16, 32, 64] as const, parameters.integer(0, 2));
      return fixed({ kind: "float", bits }, bits / 8);
    }
    case Type.Decimal:
      return decimalOf(parameters);
    case Type.Date:
      return fixed({ kind: "date" }, chosen([4, 8], parameters.integer(0, 2, DateUnit.MILLISECOND)));
    case Type.Time: {
      const width = among([32, 64], parameters.integer(1, 4, 32)) / 8;
      return fixed({ kind: "time", unit: unitOf(parameters, ArrowUnit.MILLISECOND), utc: false }, width);
    }
    case Type.Timestamp:
      return fixed(
        { kind: "timestamp", unit: unitOf(parameters, ArrowUnit.SECOND), utc: parameters.text(1) !== "" },
        8,
      );
    case Type.Duration:
      return fixed({ kind: "duration", unit: unitOf(parameters, ArrowUnit.MILLISECOND) }, 8);
    case Type.Interval:
      return fixed({ kind: "interval" }, chosen(INTERVAL_WIDTHS, parameters.integer(0, 2)));
    case Type.FixedSizeBinary: {
      const length = parameters.integer(0, 4);
      checkFixedLength(length, 0);
      return fixed({ kind: "fixed", length }, length);
    }
    case Type.Utf8:
    case Type.LargeUtf8:
      return { type: { kind: "string" }, layout: { kind: "bytes", width: typeId === Type.Utf8 ? 4 : 8 } };
    case Type.Binary:
    case Type.LargeBinary:
      return { type: { kind: "binary" }, layout: { kind: "bytes", width: typeId === Type.Binary ? 4 : 8 } };
    case Type.Utf8View:
    case Type.BinaryView: {
      const kind = typeId === Type.Utf8View ? "string" : "binary";
      return { type: { kind }, layout: { kind: "views", width: VIEW_BYTES } };
    }
    default:
      throw damaged(`a column has the unknown type ${typeId}`);
  }
}

export function leafOf(typeId: number, parameters: Table, metadata: Map<string, string>): Leaf {
  const leaf = storedLeafOf(typeId, parameters);
  const extension = Object.entries(EXTENSIONS).find(([, name]) => name === metadata.get(EXTENSION_NAME_KEY));
  const type = recordedType(
    extension?.[0] ?? metadata.get(EXACT_TYPE_KEY),
    (exact) => typeName(storageTypeOf(exact)) === typeName(leaf.type),
  );
  return type ? { type, layout: leaf.layout } : leaf;
}
