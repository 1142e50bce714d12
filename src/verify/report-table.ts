import { badOption } from "../base/error.ts";
import { option } from "../base/options.ts";
import type { Check } from "../scan/check.ts";
import { describeNotes } from "../scan/notes.ts";
import type { ScanPlan } from "../scan/scan.ts";
import type { Field } from "../schema/types.ts";
import { WorkerPool } from "../threads/pool.ts";
import type { ColumnPair } from "./cells/columns.ts";
import { furtherFields } from "./cells/match-fields.ts";
import { type StorageNote, storageNotes } from "./cells/storage.ts";
import type { ExpectedPlan } from "./expected/expected.ts";
import type { Subject } from "./match/passes.ts";
import type { CompareOptions } from "./options.ts";
import { describeContradictions } from "./report/contradictions.ts";
import { type ColumnReport, isPassing, type TableReport } from "./report/report.ts";
import { bareOutcome, type Summary } from "./report/summarize.ts";
import { withColumnUnparsed } from "./unparsed.ts";

/** A target with its columns paired, whatever the expected rows come from. */
type Compared = Pick<Subject, "pool" | "plan" | "pairs" | "options">;

export interface Comparing<Sides extends Compared> {
  sides: Sides;
  summarize(sides: Sides): Promise<Summary>;
  /** Adds to the report while the threads still work. */
  finish?(report: TableReport, pool: WorkerPool): Promise<TableReport>;
}

/** Hands `report` a pool that still works. A text column that does not parse is read again, as text. */
async function withSummary<Sides extends Compared, T>(
  { sides, summarize }: Comparing<Sides>,
  report: (summary: Summary, pool: WorkerPool) => Promise<T>,
): Promise<T> {
  let summary: Summary;
  try {
    summary = await summarize(sides);
  } catch (error) {
    const lenient = withColumnUnparsed(sides, error);
    if (!lenient) throw error;
    await sides.pool.close();
    const pool = new WorkerPool(sides.pool.openers, sides.options);
    return withSummary({ sides: { ...lenient, pool }, summarize }, report).finally(() => pool.close());
  }
  return report(summary, sides.pool);
}

function notesOn({ expected, found, formats }: ColumnPair): StorageNote[] {
  return storageNotes(expected, found, formats);
}

/** What fails under `strictSchema`. */
function schemaChanges(pairs: ColumnPair[], further: string[]): string[] {
  const changes = pairs.flatMap(notesOn).filter(({ changesSchema }) => changesSchema);
  return [
    ...further.map((name) => `The target has a further column, ${name}.`),
    ...changes.map(({ text }) => text),
  ].map((text) => `${option("strictSchema")}: ${text}`);
}

function reportColumns(
  fields: Field[],
  pairs: ColumnPair[],
  summary: Summary,
  ignored: string[],
): ColumnReport[] {
  const places = new Map(pairs.map(({ expected }, place) => [expected.name, place]));
  return fields.map(({ name }) => {
    const place = places.get(name);
    if (place === undefined)
      return { name, ...bareOutcome(ignored.includes(name) ? "ignored" : "missing"), notes: [] };
    return { name, ...summary.columns[place]!, notes: notesOn(pairs[place]!).map(({ text }) => text) };
  });
}

export function asUnproven(report: TableReport): TableReport {
  const problems = [...report.problems, "There are no rows, so nothing is proven."];
  return { ...report, passed: false, problems };
}

export function notesOf({ table, notes }: ScanPlan): string[] {
  return [
    ...(table ? [`The ${table.title} was read from ${table.metadataFile}.`] : []),
    ...describeNotes(notes),
  ];
}

function withoutValues(check: Check): Check {
  return { ...check, expected: "one answer", found: check.passed ? "the same" : "another" };
}

/** Runs a comparison of rows, and adds all else that decides whether the target passes. */
export async function reportTable<Sides extends Compared>(
  target: string,
  rows: Pick<ExpectedPlan, "name" | "fields" | "isFiltered">,
  options: CompareOptions & { hidesValues?: boolean },
  comparing: Comparing<Sides>,
): Promise<TableReport> {
  const { name, fields } = rows;
  const { ignoreColumns = [], strictSchema, hidesValues } = options;
  const {
    plan,
    pairs,
    options: { signal },
  } = comparing.sides;
  if (fields.every(({ name }) => ignoreColumns.includes(name))) {
    throw badOption(
      `${option("ignoreColumns")} leaves no column of ${name} to verify. Keep one.`,
      "ignoreColumns",
    );
  }
  if (strictSchema && plan.ownTypesReason)
    throw badOption(`${plan.ownTypesReason} Leave out ${option("strictSchema")}.`, "strictSchema");
  const further = furtherFields(plan.scan.fields, fields);

  return withSummary(comparing, async (summary, pool) => {
    const { matchedBy, key, rows: counts, causes } = summary;
    const problems = [
      ...summary.problems,
      ...(rows.isFiltered && counts.expected === 0
        ? [`No row passes ${option("where")}, so nothing is proven.`]
        : []),
      ...describeContradictions(plan.audit, hidesValues),
      ...(strictSchema ? schemaChanges(pairs, further) : []),
    ];
    const columns = reportColumns(fields, pairs, summary, ignoreColumns);
    const compared = columns.filter(({ verdict }) => verdict !== "ignored").map(({ name }) => name);
    const answered = (await plan.runChecks?.(pool, compared, signal)) ?? [];
    const checks = hidesValues ? answered.map(withoutValues) : answered;
    const passed =
      [counts.lost, counts.doubled, counts.extra, counts.unfiltered].every((finding) => !finding?.count) &&
      columns.every(isPassing) &&
      checks.every((check) => check.passed) &&
      problems.length === 0;
    const notes = [
      ...(summary.notes ?? []),
      ...further.map((name) => `The target has a further column, ${name}, which is not checked.`),
    ];
    const report = {
      name,
      target,
      passed,
      matchedBy,
      key,
      rows: counts,
      ...(causes && { causes }),
      columns,
      checks,
      problems,
      notes,
    };
    return comparing.finish?.(report, pool) ?? report;
  });
}
