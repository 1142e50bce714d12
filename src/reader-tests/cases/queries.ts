import { orderOf } from "../../schema/layout.ts";
import { type DataType, isNested, type Literal } from "../../schema/types.ts";
import { distinctLiterals } from "../../spec/values/listed.ts";
import { COMPARISONS, type Condition, cellAt, ID_COLUMN, type Test, VALUE_COLUMN } from "./condition.ts";
import type { Random } from "./random.ts";
import type { Query, Sample } from "./sample.ts";

/** Engines turn a short list into equalities, and look a longer one up in a set. */
const LONG_LIST = 24;

/** The column itself, or the first field of its structs. */
function testedLeaf(type: DataType, path = [VALUE_COLUMN]): { type: DataType; path: number[] } {
  return type.kind === "struct" ? testedLeaf(type.fields[0]!.type, [...path, 0]) : { type, path };
}

/** Engines compare JSON as text or as documents. */
function isCompared(type: DataType): boolean {
  return !isNested(type) && orderOf(type) !== undefined && type.kind !== "json";
}

function nullTests(path: number[]): Test[] {
  return (["is null", "is not null"] as const).map((op) => ({ op, path, values: [] }));
}

/** Equality with each of these values of the column, each other operator with some, and combinations. */
export function conditionsOn({ field, rows }: Sample, among: Literal[], random: Random): Condition[] {
  const { type, path } = testedLeaf(field.type);
  const onNulls = [...nullTests([VALUE_COLUMN]), ...(path.length > 1 ? nullTests(path) : [])];
  const values = among.map((value) => cellAt([value], path)).filter((value) => value !== null);
  if (!isCompared(type) || values.length === 0) return onNulls;
  const test = (op: Test["op"], value = random.pick(values)): Test => ({ op, path, values: [value] });
  const laterIds: Test = { op: ">=", path: [ID_COLUMN], values: [BigInt(rows.length >> 1)] };
  return [
    ...onNulls,
    ...values.map((value) => test("=", value)),
    ...COMPARISONS.slice(1).flatMap((op) => [test(op, values[0]), test(op)]),
    { op: "in", path, values: random.some(2, values) },
    {
      op: "not",
      operands: [random.pick([test("<"), test(">="), { ...test("in"), values: values.slice(0, 2) }])],
    },
    { op: "and", operands: [test(">="), test("<=")] },
    { op: "or", operands: [test("="), random.pick([onNulls[0]!, test(">")])] },
    { op: random.pick(["and", "or"]), operands: [test(random.pick(COMPARISONS)), laterIds] },
  ];
}

/** `IN` with many values, if the column has so many. */
export function longListQueries({ field, rows }: Sample, random: Random): Query[] {
  const { type, path } = testedLeaf(field.type);
  if (!isCompared(type)) return [];
  const values = distinctLiterals(rows.map(({ value }) => cellAt([value], path)));
  if (values.length <= LONG_LIST) return [];
  return [{ condition: { op: "in", path, values: random.some(LONG_LIST, values) } }];
}

/** In such an order that the first few already have an equality, a test for null, a range and a combination. */
export function inTurns(conditions: Condition[], random: Random): Condition[] {
  const kindOf = ({ op }: Condition) =>
    op === "=" ? 0 : op.endsWith("null") ? 2 : COMPARISONS.includes(op as never) ? 1 : 3;
  const counts = [0, 0, 0, 0];
  const firstKind = random.oneIn(2) ? random.below(4) : 0;
  return random
    .shuffled(conditions)
    .map((each) => ({
      each,
      turn: counts[kindOf(each)]!++ * 4 + (kindOf(each) === firstKind ? -1 : kindOf(each)),
    }))
    .sort((first, second) => first.turn - second.turn)
    .map(({ each }) => each);
}

/** Filters on the ids make a reader skip values of the tested column. */
export function skippingQueries({ rows }: Sample, random: Random): Query[] {
  if (rows.length === 0) return [];
  const test = (op: Test["op"], ...places: number[]): Query => ({
    condition: { op, path: [ID_COLUMN], values: places.map((place) => BigInt(rows.at(place)!.id)) },
  });
  const somewhere = () => random.below(rows.length);
  return [test("in", somewhere(), somewhere(), -1), test(">=", somewhere()), test("=", somewhere())];
}

const PROJECTIONS: Query["columns"][] = [["value"], ["id"], ["id", "value"]];

export function projection(random: Random): Query {
  return { columns: random.pick(PROJECTIONS) };
}

/** Some filters are on a column that is not read. */
export function queryOf(condition: Condition, random: Random): Query {
  return random.oneIn(6) ? { condition, ...projection(random) } : { condition };
}
