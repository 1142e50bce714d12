import { promotionOf } from "../schema/promotion.ts";
import { leavesOf } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type Field, isNested, type Literal } from "../schema/types.ts";
import {
  type Condition,
  cellAt,
  evaluate,
  fieldsAt,
  hasPath,
  ID_COLUMN,
  isDisputed,
  mapTests,
  testsOf,
  VALUE_COLUMN,
  whereOf,
} from "./cases/condition.ts";
import { isWhole, type Query, type Sample } from "./cases/sample.ts";
import { type Comparison, compareRows, isIdentical } from "./compare.ts";
import { type Laboratory, MOST_SHARED_ROWS, type Specimen } from "./laboratory.ts";
import type { Answer } from "./readers/reader.ts";
import { project } from "./readers/request.ts";
import { aggregateFailure, reduced, reductionFailure } from "./reductions.ts";
import { CHANGES_ROWS, failureWithoutRows, type Verdict } from "./verdict.ts";

function rowsIn({ rows }: Specimen): Literal[][] {
  return rows.map(({ id, value }) => [value, BigInt(id)]);
}

/** The query with its values in the type that the column has been widened to. */
export function queryFor(sample: Sample, { fields }: Specimen, query: Query): Query {
  const [from, to] = [sample.field.type, fields[VALUE_COLUMN]!.type];
  const promotion = isNested(from) || isNested(to) ? undefined : promotionOf(from, to);
  if (promotion?.kind !== "rescale" || !query.condition) return query;
  const condition = mapTests(query.condition, (test) =>
    test.path[0] === ID_COLUMN
      ? test
      : { ...test, values: test.values.map((value) => (value as bigint) * promotion.multiplier) },
  );
  return { ...query, condition };
}

function foundField({ fields }: Specimen, answer: Answer): Field | undefined {
  if (answer.kind !== "rows") return undefined;
  return answer.fields.find(({ name }) => name === fields[VALUE_COLUMN]!.name);
}

/** With the zones, since a filter's instant is no value for a column of local times. */
function leafKinds(field: Field | undefined): string {
  return String(
    field && leavesOf([field]).map(({ type }) => ("utc" in type ? [type.kind, type.utc] : type.kind)),
  );
}

async function judgeWhole(laboratory: Laboratory, specimen: Specimen): Promise<Verdict> {
  const answer = await laboratory.read(specimen, {});
  const expected = rowsIn(specimen);
  if (answer.kind === "unsupported") return { difference: `is not supported: ${answer.message}` };
  if (answer.kind !== "rows" && answer.kind !== "malformed")
    return { failure: failureWithoutRows(answer, expected) };

  if (answer.kind === "rows" && isIdentical(specimen.fields, expected, answer))
    return { isChecked: true, takesFilters: true };

  const control = await laboratory.controlOf(specimen);
  const controlAnswer = await laboratory.read(control, {});
  if (answer.kind !== "rows") {
    if (controlAnswer.kind === "rows") return { failure: failureWithoutRows(answer, expected) };
    return { difference: `comes back as something else: ${answer.message}` };
  }
  const found = foundField(specimen, answer);
  const inControl = foundField(control, controlAnswer);
  const comparison = compareRows(specimen.fields, expected, answer);
  if ("mismatch" in comparison) {
    // A reader that does not know an annotation gives the stored values. Another shape is another matter.
    const isComparable =
      controlAnswer.kind === "rows" && !("mismatch" in compareRows(control.fields, expected, controlAnswer));
    const isReshaped = !found || (isNested(found.type) && leafKinds(found) === leafKinds(inControl));
    if (!isComparable || !isReshaped) return { difference: comparison.mismatch };
    const message = comparison.mismatch;
    return {
      failure: { kind: "wrong", symptoms: ["gives another schema"], message, expected, found: answer },
    };
  }
  if (comparison.missing.length + comparison.unexpected.length > 0)
    return { failure: { kind: "wrong", symptoms: [CHANGES_ROWS], expected, found: answer, comparison } };
  if (comparison.isCoarser) return { isChecked: true, difference: `reads it as ${typeName(found!.type)}` };
  return { isChecked: true, takesFilters: leafKinds(found) === leafKinds(inControl) };
}

/** The ids of the rows that the reader lets pass. */
async function passingIds(
  laboratory: Laboratory,
  specimen: Specimen,
  { condition }: Query,
): Promise<Set<Literal> | undefined> {
  const answer = await laboratory.read(specimen, { condition });
  if (answer.kind !== "rows") return undefined;
  const place = answer.fields.findIndex(({ name }) => name === specimen.fields[ID_COLUMN]!.name);
  return new Set(answer.columns[place]);
}

function symptomsOf(verb: string, rows: Literal[][], query: Query): string[] {
  const path = (query.condition && testsOf(query.condition)[0]!.path) ?? [VALUE_COLUMN];
  const cells = rows.map((row) => cellAt(row, path));
  return [
    ...new Set(
      cells.map((cell) => `${verb} ${cell === null ? "null " : Number.isNaN(cell) ? "NaN " : ""}rows`),
    ),
  ];
}

/** Whether a row on which a list or a combination fails is judged rightly by each part alone, which no design explains. */
async function isRightInParts(
  laboratory: Laboratory,
  control: Specimen,
  condition: Condition,
  row: Literal[],
): Promise<boolean> {
  if (!("operands" in condition) && condition.op !== "in") return false;
  for (const test of testsOf(condition)) {
    const isListed = test.op === "in" && evaluate(test, row);
    const part = { ...test, values: isListed ? [cellAt(row, test.path)] : test.values.slice(0, 1) };
    const ids = await passingIds(laboratory, control, { condition: part });
    if (ids?.has(row[ID_COLUMN]!) !== evaluate(part, row)) return false;
  }
  return true;
}

/** Engines have their own ways to order text, times and floats. Integers, and whether null is null, leave no room. */
function isBeyondDoubt({ fields }: Specimen, condition: Condition, row: Literal[]): boolean {
  return testsOf(condition).every(({ path, values }) =>
    values.length === 0 ? cellAt(row, path) === null : fieldsAt(fields, path).at(-1)!.type.kind === "int",
  );
}

async function judgeQuery(laboratory: Laboratory, specimen: Specimen, query: Query): Promise<Verdict> {
  const { condition } = query;
  const all = rowsIn(specimen);
  const passes = (row: Literal[]) => !condition || evaluate(condition, row) === true;
  const isSettled = (row: Literal[]) => !condition || !isDisputed(condition, row);
  const projected = (rows: Literal[][]) => rows.map((row) => project(row, query));
  const fields = project(specimen.fields, query);

  const answer = await laboratory.read(specimen, query);
  if (answer.kind === "unsupported") return {};
  if (answer.kind === "crash" || answer.kind === "hang")
    return { failure: failureWithoutRows(answer, projected(all.filter(passes))) };
  const controlAnswer = async () => laboratory.read(await laboratory.controlOf(specimen), query);
  if (answer.kind !== "rows") {
    // A query that fails on the control too is one that the reader, or its adapter, has no way to put.
    if ((await controlAnswer()).kind === "rows")
      return { failure: failureWithoutRows(answer, projected(all.filter(passes))) };
    return { difference: `refuses some queries in every layout: ${answer.message}` };
  }

  // A long file has a control of its own, which is worth its cost only if the answer is not SQL's.
  if (all.length > MOST_SHARED_ROWS && isIdentical(fields, projected(all.filter(passes)), answer))
    return { isChecked: true };
  const needsControl = !answer.isSuperset && !all.every(isSettled);
  const ids = needsControl
    ? await passingIds(laboratory, await laboratory.controlOf(specimen), query)
    : undefined;
  if (needsControl && !ids) return {};
  const kept = all.filter((row) => (isSettled(row) ? passes(row) : ids?.has(row[ID_COLUMN]!)));
  const expected = projected(kept);
  const comparison = compareRows(fields, expected, answer);
  if ("mismatch" in comparison) return {};
  if (comparison.missing.length + comparison.unexpected.length === 0) return { isChecked: true };
  const ofAll = compareRows(fields, projected(all), answer) as Comparison;
  if (answer.isSuperset) comparison.unexpected = ofAll.unexpected;
  if (comparison.missing.length + comparison.unexpected.length === 0) return { isChecked: true };

  const inControl = await controlAnswer();
  if (inControl.kind !== "rows") return {};
  const controlComparison = compareRows(fields, expected, inControl);
  const isAlike =
    !("mismatch" in controlComparison) &&
    String(controlComparison.missing) === String(comparison.missing) &&
    (answer.isSuperset
      ? ofAll.unexpected.length === 0
      : inControl.rowCount === answer.rowCount &&
        controlComparison.unexpected.length === comparison.unexpected.length);
  const lost = comparison.missing.map((index) => kept[index]!);
  const absent = new Set(ofAll.missing);
  const keptRows = new Set(kept);
  const added = all.filter((row, index) => !absent.has(index) && !keptRows.has(row));
  const misjudged = [...lost, ...(answer.isSuperset ? [] : added)].find(isSettled);
  const isInexcusable = async () =>
    condition &&
    misjudged &&
    (isBeyondDoubt(specimen, condition, misjudged) ||
      (await isRightInParts(laboratory, await laboratory.controlOf(specimen), condition, misjudged)));
  if (isAlike && !(await isInexcusable())) {
    const asked = condition ? whereOf(condition, specimen.fields) : "a projection";
    return { difference: `answers some queries otherwise in every layout: ${asked}` };
  }
  // Beside a fault, the answer may have a difference that the control has too.
  const controlIds = isAlike
    ? undefined
    : await passingIds(laboratory, await laboratory.controlOf(specimen), query);
  const isOwn = (row: Literal[]) => controlIds?.has(row[ID_COLUMN]!) !== !keptRows.has(row);
  const symptoms =
    ofAll.unexpected.length > 0
      ? [CHANGES_ROWS]
      : [
          ...symptomsOf("loses", lost.filter(isOwn), query),
          ...(comparison.unexpected.length > 0 ? symptomsOf("adds", added.filter(isOwn), query) : []),
        ];
  if (symptoms.length === 0 && ![...lost, ...added].every(isOwn)) return {};
  return {
    failure: {
      kind: "wrong",
      symptoms: symptoms.length > 0 ? symptoms : [CHANGES_ROWS],
      expected,
      found: answer,
      comparison,
      isInControl: isAlike,
    },
  };
}

/** An aggregate or a limit must agree with the rows that the reader itself gives for the filter. */
async function judgeReduction(laboratory: Laboratory, specimen: Specimen, query: Query): Promise<Verdict> {
  const { condition, aggregate } = query;
  const { fields } = specimen;
  const all = rowsIn(specimen);
  const inSql = all.filter((row) => !condition || evaluate(condition, row) === true);
  const answer = await laboratory.read(specimen, query);
  if (answer.kind === "unsupported") return {};
  if (answer.kind === "rows" && !reductionFailure(fields, inSql, query, answer)) return { isChecked: true };

  // A fault of the filter is reported without the reduction.
  if (condition && !(await judgeQuery(laboratory, specimen, { condition })).isChecked) return {};
  const ids = await passingIds(laboratory, specimen, query);
  const passing = all.filter((row) => ids?.has(row[ID_COLUMN]!));
  const inControl = await laboratory.read(await laboratory.controlOf(specimen), query);
  if (answer.kind === "refusal" && inControl.kind !== "rows") return {};
  if (answer.kind !== "rows") return { failure: failureWithoutRows(answer, reduced(passing, query)) };
  if (inControl.kind !== "rows") return {};
  const failure = reductionFailure(fields, passing, query, answer);
  const controlFailure = reductionFailure(fields, passing, query, inControl);
  if (!failure || !controlFailure) return { failure, isChecked: !failure };
  if (!aggregate || aggregate === "count") return { failure: { ...failure, isInControl: true } };
  // Readers order NaN and some types in ways of their own, which the control shows.
  const hasNaN = passing.some((row) => Number.isNaN(row[VALUE_COLUMN]));
  return hasNaN ? { failure: aggregateFailure(fields, inControl.columns, query, answer) } : {};
}

/** Has the reader answer a query on a sample, and holds the answer against the known rows and the control file. */
export async function judge(
  laboratory: Laboratory,
  sample: Sample,
  specimen: Specimen,
  query: Query,
): Promise<Verdict> {
  if (isWhole(query)) return judgeWhole(laboratory, specimen);
  // A table's history may have dropped the field.
  if (query.condition && !testsOf(query.condition).every(({ path }) => hasPath(specimen.fields, path)))
    return {};
  const judgeBy = query.aggregate || query.slice ? judgeReduction : judgeQuery;
  return judgeBy(laboratory, specimen, queryFor(sample, specimen, query));
}
