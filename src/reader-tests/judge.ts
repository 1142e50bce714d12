import { promotionOf } from "../schema/promotion.ts";
import { leavesOf } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type Field, isNested, type Literal } from "../schema/types.ts";
import {
  cellAt,
  evaluate,
  ID_COLUMN,
  isDisputed,
  mapTests,
  testsOf,
  VALUE_COLUMN,
  whereOf,
} from "./cases/condition.ts";
import type { Query, Sample } from "./cases/sample.ts";
import { type Comparison, compareRows, isIdentical } from "./compare.ts";
import { type Laboratory, MOST_SHARED_ROWS, type Specimen } from "./laboratory.ts";
import type { Answer, FoundRows } from "./readers/reader.ts";
import { placesOf } from "./readers/request.ts";
import type { FindingKind } from "./types.ts";

export interface Failure {
  kind: FindingKind;
  /** What goes wrong, apart from the values. A failure with two symptoms may have two causes. */
  symptoms: string[];
  /** The reader's own words. */
  message?: string;
  /** The rows that should have come, with the query's columns, and those that came. */
  expected: Literal[][];
  found?: FoundRows;
  comparison?: Comparison;
  /** The control file shows it too. */
  isInControl?: boolean;
}

export interface Verdict {
  failure?: Failure;
  /** Something that the layout is not to blame for. */
  difference?: string;
  /** Rows came and were compared. */
  isChecked?: boolean;
  /** For a whole read: the values came back exactly, and in a type that filters can be written for. */
  takesFilters?: boolean;
}

export const HANGS = "hangs";
const CHANGES_ROWS = "gives other rows";

function rowsIn({ rows }: Specimen): Literal[][] {
  return rows.map(({ id, value }) => [value, BigInt(id)]);
}

function project<Item>(items: Item[], query: Query): Item[] {
  return placesOf(query).map((place) => items[place]!);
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

function failureWithoutRows(answer: Exclude<Answer, { kind: "rows" }>, expected: Literal[][]): Failure {
  const { kind, message } = answer;
  if (kind === "malformed") return { kind: "wrong", symptoms: ["gives invalid values"], message, expected };
  if (kind === "hang") return { kind: "crash", symptoms: [HANGS], message, expected };
  if (kind === "crash") return { kind, symptoms: ["crashes"], message, expected };
  return { kind: "refusal", symptoms: ["refuses"], message, expected };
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

/** The ids of the rows that pass in the control file, which shows how the reader understands the filter. */
async function idsInControl(
  laboratory: Laboratory,
  specimen: Specimen,
  query: Query,
): Promise<Set<Literal> | Answer> {
  const control = await laboratory.controlOf(specimen);
  const answer = await laboratory.read(control, { condition: query.condition });
  if (answer.kind !== "rows") return answer;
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

/** Whether a row that a list has lost comes back when its value is alone in the list, which no design explains. */
async function isFoundAlone(
  laboratory: Laboratory,
  specimen: Specimen,
  { condition }: Query,
  row: Literal[] | undefined,
): Promise<boolean> {
  if (!row || condition?.op !== "in" || isDisputed(condition, row)) return false;
  const alone = { ...condition, values: [cellAt(row, condition.path)] };
  const ids = await idsInControl(laboratory, specimen, { condition: alone });
  return ids instanceof Set && ids.has(row[ID_COLUMN]!);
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
  const ids = needsControl ? await idsInControl(laboratory, specimen, query) : undefined;
  if (ids && !(ids instanceof Set)) return {};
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
  if (isAlike && !(await isFoundAlone(laboratory, specimen, query, lost[0]))) {
    const asked = condition ? whereOf(condition, specimen.fields) : "a projection";
    return { difference: `answers some queries otherwise in every layout: ${asked}` };
  }
  const absent = new Set(ofAll.missing);
  const added = all.filter((row, index) => !absent.has(index) && !kept.includes(row));
  const symptoms =
    ofAll.unexpected.length > 0
      ? [CHANGES_ROWS]
      : [
          ...symptomsOf("loses", lost, query),
          ...(comparison.unexpected.length > 0 ? symptomsOf("adds", added, query) : []),
        ];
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

/** Has the reader answer a query on a sample, and holds the answer against the known rows and the control file. */
export async function judge(
  laboratory: Laboratory,
  sample: Sample,
  specimen: Specimen,
  query: Query,
): Promise<Verdict> {
  if (!query.columns && !query.condition) return judgeWhole(laboratory, specimen);
  return judgeQuery(laboratory, specimen, queryFor(sample, specimen, query));
}
