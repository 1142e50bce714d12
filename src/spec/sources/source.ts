import type { DataType, Field } from "../../schema/types.ts";
import type { Column, Values } from "../dataset.ts";
import type { Checked, Shape } from "../keys.ts";
import type { Place } from "../problems.ts";

/** A top-level column, and its table's rows. */
export interface TableColumn {
  column: Column;
  table: string;
  firstRow: number;
  rowCount: number;
  /** Whether the column that is being read is a top-level one of the same table. */
  isBeside: boolean;
}

/** The column whose values are being read. */
export interface SourceContext {
  field: Field;
  place: Place;
  /** The run asks it for positions from this one on, and below `positionCount`. */
  firstPosition: bigint;
  positionCount: bigint;
  nullRatio: number;
  /** Whether its type is stated by `physicalType` alone, as in configs for the Parquet test generator. */
  isParquetStyle: boolean;
  /** Reads the field at an index of `childrenOf`, of which each value holds up to `entries`. */
  child(index: number, entries: number): Column;
  /** How many fields the spec describes inside it. */
  childCount: number;
  /** Reads a column of the same table or struct. `undefined` if it is faulty, or after reporting at `place`. */
  sibling(name: string, place: Place): Column | undefined;
  /** The same for a name such as `customers.id`. */
  tableColumn(name: string, place: Place): TableColumn | undefined;
  /** Whether a sibling names it in "sameRowAs". */
  hasCompanions(): boolean;
}

/** One way to say where a column's values come from. */
export interface SourceDefinition<Keys extends Shape = Shape> {
  /** All the value keys that take effect with it. */
  keys: Keys;
  /** The key that asks for it. A source without one is the default for the types that it suits. */
  askedBy?: keyof Keys & string;
  /** Its values belong to their rows, so they cannot be pooled or counted out. */
  followsPosition?: boolean;
  /** It is made from other columns, and has nulls of its own only where "nullRatio" asks. */
  isDerived?: boolean;
  suits(type: DataType): boolean;
  /** `undefined` after reporting a problem. */
  read(keys: Checked<Keys>, context: SourceContext): Values | undefined;
}

/** Stands in after a problem, so that the checks go on. No dataset is returned then. */
export const FAULTY_VALUES: Values = { kind: "cycle", values: [null] };

export function isFaulty({ values }: Column): boolean {
  return values === FAULTY_VALUES || (values.kind === "struct" && values.fields.some(isFaulty));
}
