import { isDeepStrictEqual } from "node:util";
import { isNested, type Literal } from "../schema/types.ts";
import {
  type Condition,
  cellAt,
  ID_COLUMN,
  mapTests,
  type Test,
  testsOf,
  VALUE_COLUMN,
} from "./cases/condition.ts";
import { type Query, rowsOf, type Sample, type Slice } from "./cases/sample.ts";
import { coreValues } from "./cases/values.ts";
import { type Simplification, simplerTypes } from "./simpler-types.ts";

export interface Trial {
  sample: Sample;
  query: Query;
}

/** Gives the trials that are one step simpler, the boldest first. */
export type Step = (trial: Trial) => Iterable<Trial>;

/** Rows are dropped in at most so many pieces, which keeps a failure that needs a full batch cheap. */
const MOST_PIECES = 16;

export function* fewerFeatures({ sample, query }: Trial): Iterable<Trial> {
  const { features, groupRows } = sample;
  if (features.length > 1) yield { query, sample: { ...sample, features: [] } };
  for (const dropped of features)
    yield { query, sample: { ...sample, features: features.filter((name) => name !== dropped) } };
  if (groupRows !== undefined) yield { query, sample: { ...sample, groupRows: undefined } };
}

export function* simplerQueries({ sample, query }: Trial): Iterable<Trial> {
  const { columns, condition, aggregate, slice } = query;
  if (columns && (condition || slice) && !aggregate)
    yield { sample, query: { ...query, columns: undefined } };
  if (condition && (aggregate || slice)) yield { sample, query: { ...query, condition: undefined } };
  if (!condition) return;
  const parts = "operands" in condition ? [...condition.operands] : [];
  if (condition.op === "not" && "operands" in condition.operands[0]!) {
    const inner = condition.operands[0].operands;
    parts.push(...inner.map((operand): Condition => ({ op: "not", operands: [operand] })), ...inner);
  }
  if (condition.op === "in") {
    const { values } = condition;
    const half = Math.ceil(values.length / 2);
    if (values.length > 3)
      parts.push(
        ...[values.slice(0, half), values.slice(-half)].map((some) => ({ ...condition, values: some })),
      );
    parts.push(...values.map((value): Test => ({ ...condition, op: "=", values: [value] })));
  }
  for (const part of parts) yield { sample, query: { ...query, condition: part } };
}

function simplified({ sample, query }: Trial, { field, convert, move }: Simplification): Trial | undefined {
  const tests = query.condition
    ? testsOf(query.condition).filter(({ path }) => path[0] === VALUE_COLUMN)
    : [];
  const isLeaf = !isNested(sample.field.type);
  if (tests.some(({ path }) => !move(path.slice(1)))) return undefined;
  if (isLeaf && tests.some(({ op }) => op === "starts with")) return undefined;
  const values = sample.rows.flatMap(({ value }) => (value === null ? [null] : convert(value)));
  if (!field.nullable && values.includes(null)) return undefined;
  const rows =
    values.length === sample.rows.length
      ? sample.rows.map(({ id }, at) => ({ id, value: values[at]! }))
      : rowsOf(values);
  const moveTest = (test: Test): Test =>
    test.path[0] === ID_COLUMN
      ? test
      : {
          ...test,
          path: [VALUE_COLUMN, ...move(test.path.slice(1))!],
          values: isLeaf ? test.values.flatMap(convert) : test.values,
        };
  return {
    sample: { ...sample, field, rows },
    query: { ...query, condition: query.condition && mapTests(query.condition, moveTest) },
  };
}

export function* plainerTypes(trial: Trial): Iterable<Trial> {
  const { sample, query } = trial;
  const { field, rows } = sample;
  const tests = query.condition ? testsOf(query.condition) : [];
  const compared = tests.flatMap(({ path, values }) => (path[0] === VALUE_COLUMN ? values : []));
  const values = rows.map(({ value }) => value).filter((value) => value !== null);
  const isStruct = field.type.kind === "struct";
  const all = simplerTypes(field, isNested(field.type) ? values : [...values, ...compared]);
  // A filter's values are not converted inside a struct, so there it can only be unwrapped.
  const place = tests.find(({ path }) => path.length > 1)?.path[1] ?? 0;
  const possible =
    isStruct && compared.length > 0 ? all.filter((each) => each.move([place])?.length === 0) : all;
  for (const simplification of possible) {
    const simpler = simplified(trial, simplification);
    if (simpler) yield simpler;
  }
  if (!field.nullable) yield { query, sample: { ...sample, field: { ...field, nullable: true } } };
}

function* shorterSlices({ sample, query }: Trial, { offset, limit }: Slice): Iterable<Trial> {
  if (offset > 0) yield { sample, query: { ...query, slice: { offset: offset >> 1, limit } } };
  if (limit > 1) yield { sample, query: { ...query, slice: { offset, limit: limit >> 1 } } };
}

/** Keeps one row, or drops halves, then quarters and so on. Whole groups go first, so that the others keep their statistics. */
export function* fewerRows({ sample, query }: Trial): Iterable<Trial> {
  const { rows, groupRows = 1 } = sample;
  if (query.slice) yield* shorterSlices({ sample, query }, query.slice);
  // A hang is allowed few steps.
  if (rows.length > 2) yield { query, sample: { ...sample, rows: rows.slice(0, 1) } };
  const sizes = new Set<number>();
  for (const unit of [groupRows, 1]) {
    for (let pieces = 2; pieces <= MOST_PIECES; pieces *= 2)
      sizes.add(unit * Math.ceil(rows.length / unit / pieces));
  }
  for (const size of sizes) {
    for (let start = 0; size < rows.length && start < rows.length; start += size)
      yield { query, sample: { ...sample, rows: rows.toSpliced(start, size) } };
  }
  // A failure at a batch boundary needs one row past a power of two.
  const pastBoundary = 2 ** Math.floor(Math.log2(rows.length - 1)) + 1;
  if (pastBoundary < rows.length) yield { query, sample: { ...sample, rows: rows.slice(0, pastBoundary) } };
}

export function* plainerValues({ sample, query }: Trial): Iterable<Trial> {
  const { field, rows } = sample;
  const plain = coreValues(field.type)[0]!;
  const replaced = (index: number, value: Literal) => ({
    query,
    sample: { ...sample, rows: rows.with(index, { ...rows[index]!, value }) },
  });
  const odd = [...rows.keys()].filter((index) => !isDeepStrictEqual(rows[index]!.value, plain));
  const { condition } = query;
  // The value that a filter names changes in the rows too.
  if (condition && "values" in condition && condition.path.join() === `${VALUE_COLUMN}`) {
    const [named] = condition.values;
    if (condition.values.length === 1 && !isDeepStrictEqual(named, plain)) {
      const swapped = rows.map(({ id, value }) => ({
        id,
        value: isDeepStrictEqual(value, named) ? plain : value,
      }));
      yield {
        query: { ...query, condition: { ...condition, values: [plain] } },
        sample: { ...sample, rows: swapped },
      };
    }
  }
  if (odd.length > 1)
    yield { query, sample: { ...sample, rows: rows.map(({ id }) => ({ id, value: plain })) } };
  if (rows.length <= MOST_PIECES) for (const index of odd) yield replaced(index, plain);
}

/** One cause shows under many filters. A test for null, or a comparison with a value of the file, is the one to report. */
export function* plainerFilters({ sample, query }: Trial): Iterable<Trial> {
  if (!query.condition || sample.rows.length > MOST_PIECES) return;
  const { path } = testsOf(query.condition)[0]!;
  const cells = sample.rows.map(({ id, value }) => cellAt([value, BigInt(id)], path));
  const values = cells
    .filter((cell) => cell !== null && !Number.isNaN(cell))
    .map((cell) => (cell === 0 ? 0 : cell));
  const isCompared = testsOf(query.condition)[0]!.values.length > 0;
  const plainest: Test[] = [
    ...(cells.includes(null) ? [{ op: "is null" as const, path, values: [] }] : []),
    ...(["=", "!=", "<", ">"] as const).flatMap((op) =>
      values.slice(0, isCompared ? 3 : 0).map((value) => ({ op, path, values: [value] })),
    ),
  ];
  for (const condition of plainest) {
    if (isDeepStrictEqual(condition, query.condition)) return;
    yield { sample, query: { ...query, condition } };
  }
}
