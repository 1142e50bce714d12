import { isNumber } from "../../schema/types.ts";
import type { DraftField } from "../draft.ts";
import { type Expression, isCall, partsOf } from "../sql/expression.ts";
import type { Condition } from "./conditions.ts";

// A comparison of sums and products, such as `width * height <= 500`, is met by trying a few ranges for each column.

type Range = [min: number, max: number];

/** The widest first. */
const RANGES: Range[] = [
  [100, 1000],
  [10, 99],
  [1, 9],
  [-9, -1],
  [1, 1],
  [0, 0],
];
const MOST_COLUMNS = 4;
const MOST_WAYS = 24;
const UNBOUNDED: Range = [NaN, NaN];

const HOLDS: Record<string, (left: Range, right: Range) => boolean> = {
  "<": (left, right) => left[1] < right[0],
  "<=": (left, right) => left[1] <= right[0],
  ">": (left, right) => left[0] > right[1],
  ">=": (left, right) => left[0] >= right[1],
  "=": (left, right) => [...left, ...right].every((end) => end === left[0]),
  "<>": (left, right) => left[1] < right[0] || left[0] > right[1],
};

function rangeOfResult(expression: Expression, rangeOfColumn: (name: string) => Range): Range {
  if (expression.kind === "column") return rangeOfColumn(expression.name);
  if (expression.kind === "value") return [Number(expression.text), Number(expression.text)];
  const [left = UNBOUNDED, right = UNBOUNDED] = expression.operands.map((each) =>
    rangeOfResult(each, rangeOfColumn),
  );
  const spanning = (ends: number[]): Range => [Math.min(...ends), Math.max(...ends)];
  switch (expression.name) {
    case "+":
      return [left[0] + right[0], left[1] + right[1]];
    case "-":
      return [left[0] - right[1], left[1] - right[0]];
    case "*":
      return spanning(left.flatMap((first) => right.map((second) => first * second)));
    case "LEAST":
    case "GREATEST": {
      const pick = expression.name === "LEAST" ? Math.min : Math.max;
      return expression.operands.length === 2
        ? [pick(left[0], right[0]), pick(left[1], right[1])]
        : UNBOUNDED;
    }
    case "ABS":
      return spanning([...left.map(Math.abs), ...(left[0] * left[1] < 0 ? [0] : [])]);
    default:
      return UNBOUNDED;
  }
}

/** The ways to make the comparison true, each with conditions for every column in turn. */
export function rangesThatHold(
  [left, operator, right]: [Expression, string, Expression],
  columns: DraftField[],
  find: (name: string) => DraftField | undefined,
): Condition[][][] {
  if (columns.length > MOST_COLUMNS || !columns.every(({ type }) => isNumber(type))) return [];
  const choices = columns.reduce(
    (starts: Range[][]) => starts.flatMap((start) => RANGES.map((range) => [...start, range])),
    [[]],
  );
  const constantsIn = (ranges: Range[]): number => ranges.filter(([min, max]) => min === max).length;
  const holding = choices.filter((ranges) => {
    const rangeOfColumn = (name: string): Range => ranges[columns.indexOf(find(name)!)]!;
    return HOLDS[operator]!(rangeOfResult(left, rangeOfColumn), rangeOfResult(right, rangeOfColumn));
  });
  const conditionsOf = ([min, max]: Range): Condition[] =>
    min === max
      ? [{ test: "IN", values: [`${min}`] }]
      : [
          { test: ">=", value: `${min}` },
          { test: "<=", value: `${max}` },
        ];
  // These two pass over a null, where the others give one.
  const skipsNulls = [left, right].flatMap(partsOf).some((part) => isCall(part, "LEAST", "GREATEST"));
  const presence: Condition[] = skipsNulls ? [{ test: "NOT NULL" }] : [];
  return holding
    .toSorted((first, second) => constantsIn(first) - constantsIn(second))
    .slice(0, MOST_WAYS)
    .map((ranges) => ranges.map((range) => [...conditionsOf(range), ...presence]));
}
