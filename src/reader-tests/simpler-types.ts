import { rangeOf } from "../schema/literal-primitive.ts";
import { childrenOf, withChildren } from "../schema/traverse.ts";
import {
  DOUBLE,
  type Field,
  INT64,
  isIntegral,
  isNested,
  type Literal,
  TICKS_PER_SECOND,
} from "../schema/types.ts";
import { compareLiterals } from "./cases/condition.ts";

/** A simpler column that may show the same failure. */
export interface Simplification {
  field: Field;
  /** The values that stand for one of the former column, which is not null. */
  convert(value: Literal): Literal[];
  /** Where a field of its structs now lies, if it is still there. */
  move(path: number[]): number[] | undefined;
}

const INT64_RANGE = rangeOf(INT64 as never);

/** Keeps the order of the values, and the ends of an integer's range. */
function asInt64(field: Field, values: Literal[]): Simplification {
  const { type } = field;
  const sorted = values.toSorted(compareLiterals);
  const range = isIntegral(type) ? rangeOf(type) : undefined;
  function convert(value: Literal): bigint {
    if (!range) return BigInt(sorted.findIndex((other) => compareLiterals(other, value) === 0));
    if (value === range.min && range.min < 0n) return INT64_RANGE.min;
    return value === range.max ? INT64_RANGE.max : BigInt.asIntN(64, value as bigint);
  }
  return { field: { ...field, type: INT64 }, convert: (value) => [convert(value)], move: (path) => path };
}

/** A float as a double, and a time in microseconds. */
function asUsualOfKind(field: Field, values: Literal[]): Simplification[] {
  const { type } = field;
  const move = (path: number[]) => path;
  if (type.kind === "float" && type.bits < 64)
    return [{ field: { ...field, type: DOUBLE }, convert: (value) => [value], move }];
  if (!("unit" in type) || type.unit === "us") return [];
  const scaled = (value: Literal) => ((value as bigint) * TICKS_PER_SECOND.us) / TICKS_PER_SECOND[type.unit];
  if (values.map(scaled).some((ticks) => ticks !== BigInt.asIntN(64, ticks))) return [];
  return [{ field: { ...field, type: { ...type, unit: "us" } }, convert: (value) => [scaled(value)], move }];
}

function cellsOf({ type }: Field, value: Literal, place: number): Literal[] {
  const items = value as Literal[];
  if (type.kind === "struct") return [items[place]!];
  return type.kind === "list" ? items : items.map((entry) => (entry as Literal[])[place]!);
}

/** The same column with one of its children simplified. */
function within(field: Field, place: number, inner: Simplification): Simplification {
  const { type } = field;
  const convertCell = (cell: Literal) => (cell === null ? [null] : inner.convert(cell));
  const convertMembers = (members: Literal) =>
    (members as Literal[]).with(place, convertCell((members as Literal[])[place]!)[0] ?? null);
  return {
    field: { ...field, type: withChildren(type, childrenOf(type).with(place, inner.field)) },
    convert(value) {
      if (type.kind === "struct") return [convertMembers(value)];
      return [
        type.kind === "list"
          ? (value as Literal[]).flatMap(convertCell)
          : (value as Literal[]).map(convertMembers),
      ];
    },
    move([first, ...rest]) {
      if (first !== place) return first === undefined ? [] : [first, ...rest];
      const moved = inner.move(rest);
      return moved && [first, ...moved];
    },
  };
}

/** The boldest first. `values` are those of the column that are not null. */
export function simplerTypes(field: Field, values: Literal[]): Simplification[] {
  const { type } = field;
  if (!isNested(type)) {
    const isInt64 = type.kind === "int" && type.bits === 64 && type.signed;
    return isInt64 ? [] : [asInt64(field, values), ...asUsualOfKind(field, values)];
  }
  const children = childrenOf(type);
  const unwrapped = children.map(
    (child, place): Simplification => ({
      field: { name: field.name, type: child.type, nullable: true },
      convert: (value) => cellsOf(field, value, place),
      move: ([first = place, ...rest]) => (first === place ? rest : undefined),
    }),
  );
  if (type.kind === "map") {
    const element = { ...type.value, name: "element" };
    const convert = (value: Literal) => [cellsOf(field, value, 1)];
    unwrapped.push({ field: { ...field, type: { kind: "list", element } }, convert, move: (path) => path });
  }
  const inside = children.flatMap((child, place) => {
    // Simpler keys could fall together.
    if (type.kind === "map" && place === 0) return [];
    const cells = values.flatMap((value) => cellsOf(field, value, place)).filter((cell) => cell !== null);
    return simplerTypes(child, cells).map((inner) => within(field, place, inner));
  });
  const alone = type.kind === "struct" && children.length > 1 ? children : [];
  const narrowed = alone.map(
    (child, place): Simplification => ({
      field: { ...field, type: withChildren(type, [child]) },
      convert: (value) => [cellsOf(field, value, place)],
      move: ([first, ...rest]) => (first === undefined ? [] : first === place ? [0, ...rest] : undefined),
    }),
  );
  return [...unwrapped, ...narrowed, ...inside];
}
