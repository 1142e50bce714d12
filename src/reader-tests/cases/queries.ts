import { orderOf } from "../../schema/layout.ts";
import { type DataType, isNested, type Literal } from "../../schema/types.ts";
import { distinctLiterals } from "../../spec/values/listed.ts";
import {
  COMPARISONS,
  type Condition,
  cellAt,
  compareLiterals,
  ID_COLUMN,
  type Test,
  VALUE_COLUMN,
} from "./condition.ts";
import type { Random } from "./random.ts";
import type { Query, Sample } from "./sample.ts";

/** Engines turn a short list into equalities, and look a longer one up in a set. */
const LONG_LIST = 24;
const LAST_FIELD_FILTERS = 8;

/** The column itself, or the first or the last field of its structs. */
function testedLeaf(
  type: DataType,
  isLast = false,
  path = [VALUE_COLUMN],
): { type: DataType; path: number[] } {
  if (type.kind !== "struct") return { type, path };
  const place = isLast ? type.fields.length - 1 : 0;
  return testedLeaf(type.fields[place]!.type, isLast, [...path, place]);
}

/** Engines compare JSON as text or as documents. */
function isCompared(type: DataType): boolean {
  return !isNested(type) && orderOf(type) !== undefined && type.kind !== "json";
}

function nullTests(path: number[]): Test[] {
  return (["is null", "is not null"] as const).map((op) => ({ op, path, values: [] }));
}

function not(operand: Condition): Condition {
  return { op: "not", operands: [operand] };
}

/** Prefixes that are shorter and longer than a truncated bound or partition value, and the whole text. */
function prefixTests(path: number[], texts: string[]): Condition[] {
  const longest = texts.toSorted((first, second) => second.length - first.length).slice(0, 2);
  const prefixes = longest.flatMap((text) => [1, 2, 3].map((length) => [...text].slice(0, length).join("")));
  // It shares its start with a value, and is the prefix of none.
  const absent = longest.map((text) => `${[...text].slice(0, 2).join("")}!`);
  const test = (prefix: string): Test => ({ op: "starts with", path, values: [prefix] });
  const tests = [...new Set([...prefixes, ...longest, texts[0]!])].map(test);
  return [...tests, ...[...tests, ...absent.map(test)].map(not)];
}

/** Equality with each of these values of a leaf, each other operator with some, and combinations. */
function conditionsOnLeaf(
  { field, rows }: Sample,
  isLast: boolean,
  among: Literal[],
  random: Random,
): Condition[] {
  const { type, path } = testedLeaf(field.type, isLast);
  const onNulls = nullTests(path);
  const values = among.map((value) => cellAt([value], path)).filter((value) => value !== null);
  if (!isCompared(type) || values.length === 0) return onNulls;
  const test = (op: Test["op"], value = random.pick(values)): Test => ({ op, path, values: [value] });
  const laterIds: Test = { op: ">=", path: [ID_COLUMN], values: [BigInt(rows.length >> 1)] };
  const [low, high = low] = random.some(2, values).sort(compareLiterals);
  const between: Condition = { op: "and", operands: [test(">=", low), test("<=", high)] };
  const either: Condition = { op: "or", operands: [test("="), random.pick([onNulls[0]!, test(">")])] };
  return [
    ...onNulls,
    ...values.map((value) => test("=", value)),
    ...COMPARISONS.slice(1).flatMap((op) => [test(op, values[0]), test(op)]),
    { op: "in", path, values: random.some(2, values) },
    not({ op: "in", path, values: values.slice(0, 2) }),
    not(random.pick([test("<"), test(">=")])),
    not(random.pick([between, either])),
    between,
    either,
    { op: "and", operands: [test(random.pick(COMPARISONS)), laterIds] },
    { op: "or", operands: [test(random.pick(COMPARISONS)), laterIds] },
    ...(type.kind === "string" ? prefixTests(path, values as string[]) : []),
  ];
}

export function conditionsOn(sample: Sample, among: Literal[], random: Random): Condition[] {
  const { type } = sample.field;
  const onFirst = conditionsOnLeaf(sample, false, among, random);
  if (type.kind !== "struct") return onFirst;
  const onLast = type.fields.length > 1 ? conditionsOnLeaf(sample, true, among, random) : [];
  return [...nullTests([VALUE_COLUMN]), ...onFirst, ...inTurns(onLast, random).slice(0, LAST_FIELD_FILTERS)];
}

/** What readers answer from statistics alone. */
export function aggregateQueries({ field }: Sample, conditions: Condition[], random: Random): Query[] {
  const aggregates = isCompared(field.type) ? (["count", "min", "max"] as const) : (["count"] as const);
  return [
    { aggregate: "count" },
    { aggregate: "count", condition: random.pick(conditions) },
    ...aggregates.map((aggregate): Query => ({ aggregate, columns: ["value"] })),
  ];
}

/** These start and stop a reader inside a page. */
export function sliceQueries({ rows }: Sample, conditions: Condition[], random: Random): Query[] {
  const somewhere = () => 1 + random.below(rows.length + 1);
  return [
    { slice: { offset: somewhere(), limit: somewhere() } },
    {
      slice: { offset: 0, limit: somewhere() },
      condition: random.pick([undefined, random.pick(conditions)]),
    },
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
