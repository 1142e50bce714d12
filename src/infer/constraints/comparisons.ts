import { isIntegral, isNumber, isText } from "../../schema/types.ts";
import type { DraftField } from "../draft.ts";
import { call, type Expression, isCall, namesIn, partsOf, value } from "../sql/expression.ts";
import { rangesThatHold } from "./arithmetic.ts";
import type { Condition, Ordering } from "./conditions.ts";
import { evaluate } from "./evaluate.ts";
import type { ColumnOrder } from "./orders.ts";
import { escaped, patternOf } from "./patterns.ts";

// One test of a constraint, as what it demands of the columns.

export type Demand = { column: DraftField; condition: Condition } | { order: ColumnOrder };
/** An OR of ANDs: one alternative is enough, and it needs all of its demands. */
export type Alternatives = Demand[][];
export type FindColumn = (name: string) => DraftField | undefined;

const OPPOSITES: Record<string, string> = {
  "=": "<>",
  "<>": "=",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};
const MIRRORS: Record<string, string> = { "<": ">", ">": "<", "<=": ">=", ">=": "<=" };
/** Values do not depend on the day of the run, so "now" is taken to lie between these. */
const PRESENT_YEARS = { earliest: 2025, latest: 2100 };
const INTERVAL = /^(\d+) ?(year|mon|week|day|hour|min|sec)[a-z]*$/i;
const CLOCK_INTERVAL = /^(\d+):(\d\d):(\d\d)$/;
const SECONDS: Record<string, number> = {
  year: 31_622_400,
  mon: 2_678_400,
  week: 604_800,
  day: 86_400,
  hour: 3600,
  min: 60,
  sec: 1,
};
const SIZE_FUNCTIONS = ["LENGTH", "CARDINALITY", "ARRAY_LENGTH"];
const JSON_OF_KIND = new Map(
  Object.entries({ array: "[1, 2]", string: '"text"', number: "1", boolean: "true" }),
);

/** Months and years count as their longest. */
function secondsOf(interval: string): number | undefined {
  const [, count, unit = ""] = INTERVAL.exec(interval) ?? [];
  if (count) return Number(count) * SECONDS[unit.toLowerCase()]!;
  return CLOCK_INTERVAL.exec(interval)
    ?.slice(1)
    .reduce((total, part) => total * 60 + Number(part), 0);
}

/** The text of a value that is safe on the side that `operator` asks for. */
function constantOf(expression: Expression, operator: string): string | undefined {
  if (expression.kind === "value") return expression.text;
  const [moment, shift] = isCall(expression, "+", "-") ? expression.operands : [expression, value("0 days")];
  const seconds = shift?.kind === "value" ? secondsOf(shift.text) : undefined;
  if (!isCall(moment, "NOW") || seconds === undefined || !MIRRORS[operator]) return undefined;
  const year = operator.startsWith("<") ? PRESENT_YEARS.earliest : PRESENT_YEARS.latest;
  const time = Date.UTC(year, 0) + (isCall(expression, "-") ? -1000 : 1000) * seconds;
  return new Date(time).toISOString().slice(0, "YYYY-MM-DD".length);
}

function conditionsOfConstant(operator: string, text: string, isOfLength: boolean): Condition[][] {
  const bound = (test: string): Condition => ({ test: test as Ordering, value: text, isOfLength });
  if (MIRRORS[operator]) return [[bound(operator)]];
  if (!isOfLength) return [[{ test: operator === "=" ? "IN" : "NOT IN", values: [text] }]];
  return operator === "=" ? [[bound(">="), bound("<=")]] : [[bound(">")], [bound("<")]];
}

/** Of `subject operator constant`. */
function conditionsOfSubject(
  column: DraftField,
  subject: Expression,
  operator: string,
  text: string,
): Condition[][] {
  if (subject.kind !== "call") {
    if (!isText(column.type) || operator === "=") return conditionsOfConstant(operator, text, false);
    return operator === "<>" && text === "" ? conditionsOfConstant(">", "0", true) : [];
  }
  const [operand, second] = subject.operands;
  if (operand?.kind !== "column") return [];
  if (SIZE_FUNCTIONS.includes(subject.name)) return conditionsOfConstant(operator, text, true);
  if (subject.name === "ABS" && operator.startsWith("<"))
    return [
      [
        { test: operator as Ordering, value: text },
        { test: MIRRORS[operator] as Ordering, value: `-${text}` },
      ],
    ];
  if (operator !== "=") return [];
  if (subject.name === "%" && second?.kind === "value" && Number(text) === 0)
    return [[{ test: "MULTIPLE", value: second.text }]];
  if (!/^JSONB?_TYPE(OF)?$/.test(subject.name)) return [];
  const sample = JSON_OF_KIND.get(text.toLowerCase());
  if (sample) return [[{ test: "IN", values: [sample] }]];
  return text.toLowerCase() === "object" ? [[{ test: "JSON" }]] : [];
}

/** Any test of one text column that can be evaluated. */
function conditionsOfText(test: Expression, wanted: boolean): Condition[][] {
  if (evaluate(test, () => "") === undefined) return [];
  const accepts = (text: string): boolean => evaluate(test, () => text) === wanted;
  const texts = partsOf(test).flatMap((part) => (part.kind === "value" ? part.text : []));
  const pattern = patternOf(test);
  const literals = pattern ? texts.map((text) => text.replace(/[%^$]/g, "")) : texts;
  const passes: Condition = { test: "TEXT", accepts, literals, regex: wanted ? pattern?.regex : undefined };
  const [subject] = test.kind === "call" ? test.operands : [];
  const isChoice = isCall(test, wanted ? "=" : "<>", ...(wanted ? ["IN"] : [])) && !isCall(subject, "LENGTH");
  if (isChoice && texts.length > 0) return [[{ test: "IN", values: texts }, passes]];
  // Text of one stated length, as in `length(trim(code)) = 3`, is found by these.
  const lengths = isCall(subject, "LENGTH") ? texts.filter((text) => /^\d+$/.test(text)) : [];
  return [[passes], ...lengths.map((length) => [{ ...passes, regex: `^[A-Z]{${escaped(length)}}$` }])];
}

function conditionsOfTest(column: DraftField, test: Expression, wanted: boolean): Condition[][] {
  if (test.kind !== "call") return [[{ test: "IN", values: [`${wanted}`] }]];
  const [subject, ...others] = test.operands;
  if (test.name === "JSON_VALID" && wanted) return [[{ test: "JSON" }]];
  const operator = wanted ? test.name : OPPOSITES[test.name];
  const text = others.length === 1 && OPPOSITES[test.name] ? constantOf(others[0]!, operator!) : undefined;
  const direct = text === undefined ? [] : conditionsOfSubject(column, subject!, operator!, text);
  if (direct.length > 0) return direct;
  const values = others.flatMap((other) => (other.kind === "value" ? other.text : []));
  if (test.name === "IN" && values.length === others.length) {
    if (subject!.kind === "column" && (wanted || !isText(column.type)))
      return [[{ test: wanted ? "IN" : "NOT IN", values }]];
    const ways = wanted ? values.flatMap((each) => conditionsOfSubject(column, subject!, "=", each)) : [];
    if (ways.length > 0) return ways;
  }
  return isText(column.type) ? conditionsOfText(test, wanted) : [];
}

/** An amount between two values of the column, as a spec writes a step. */
function amountOf({ type }: DraftField, amount: Expression | undefined): string | undefined {
  if (amount?.kind !== "value") return undefined;
  const seconds = isNumber(type) ? undefined : secondsOf(amount.text);
  return seconds === undefined ? amount.text : `${seconds}s`;
}

/** Of `a < b`, `a < b + 5` and `a - b < 5`, with any comparison. */
function alternativesOfPair(
  left: Expression,
  operator: string,
  right: Expression,
  find: FindColumn,
): Alternatives | undefined {
  const [first, second, amount] = isCall(left, "-")
    ? [...left.operands, right]
    : [left, ...(isCall(right, "+") ? right.operands : [right, value("0")])];
  const [column, base] = [first, second].map((side) =>
    side?.kind === "column" ? find(side.name) : undefined,
  );
  const gap = column && amountOf(column, amount);
  if (!column || !base || column === base || gap === undefined) return undefined;
  if (![column, base].every(({ type }) => isIntegral(type) || type.kind === "float" || isText(type)))
    return undefined;
  const isStrict = !operator.endsWith("=");
  const after = { order: { earlier: base, later: column, least: gap, isStrict } };
  if (operator.startsWith(">")) return [[after]];
  if (operator === "=") return [[{ order: { ...after.order, most: gap } }]];
  if (parseFloat(gap) === 0) {
    const before = { order: { earlier: column, later: base, least: "0", isStrict } };
    return operator === "<>" ? [[before], [after]] : [[before]];
  }
  return operator === "<>" ? undefined : [[{ order: { ...after.order, least: "0", most: gap } }]];
}

/** The alternatives under which a test without AND, OR and NOT has the wanted result or is null. */
export function alternativesOf(test: Expression, wanted: boolean, find: FindColumn): Alternatives {
  const [left, right] = test.kind === "call" && OPPOSITES[test.name] ? test.operands : [];
  const name = test.kind === "call" ? test.name : "";
  const columns = [...new Set(namesIn(test).map(find))];
  if (columns.includes(undefined) || columns.length === 0) return [];
  if (left && right && namesIn(left).length === 0)
    return alternativesOf(call(MIRRORS[name] ?? name, right, left), wanted, find);
  const [column] = columns as [DraftField];
  const own = columns.length === 1 ? conditionsOfTest(column, test, wanted) : [];
  if (own.length > 0 || !left || !right)
    return own.map((way) => way.map((condition) => ({ column, condition })));
  const operator = wanted ? name : OPPOSITES[name]!;
  const ofPair =
    alternativesOfPair(left, operator, right, find) ??
    alternativesOfPair(right, MIRRORS[operator] ?? operator, left, find);
  const ofRanges = (): Alternatives =>
    rangesThatHold([left, operator, right], columns as DraftField[], find).map((way) =>
      way.flatMap((conditions, index) =>
        conditions.map((condition) => ({ column: columns[index]!, condition })),
      ),
    );
  return ofPair ?? ofRanges();
}
