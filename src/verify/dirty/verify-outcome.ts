import { isDeepStrictEqual } from "node:util";
import { LakeproofError, unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { sumBy } from "../../base/sum.ts";
import { countOf } from "../../base/units.ts";
import type { OpenScan } from "../../scan/open-scan.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Table } from "../../spec/dataset.ts";
import { faultsIn, withDirt } from "../../spec/dirty/hold.ts";
import { changeExpected } from "../expected/change.ts";
import type { ExpectedPlan } from "../expected/expected.ts";
import { expectOutcome } from "../expected/outcome.ts";
import type { VerifyOptions } from "../options.ts";
import { MOST_EXAMPLES, type TableReport } from "../report/report.ts";
import { bareOutcome } from "../report/summarize.ts";
import { countKeys } from "./key-counts.ts";
import { checkQuarantineOptions, fileFormatOf } from "./options.ts";
import { type Tally, tallyKinds } from "./tally.ts";

/** One for each set of faults that a format can hold. */
const TELLING_FORMATS: FormatName[] = ["parquet", "csv", "jsonl", "delimited"];

/** What a pipeline made of a table with dirty rows. */
export interface Cleaning {
  target: string;
  open: OpenScan;
  table: Table;
  /** Every row, as it is without dirt. */
  whole: ExpectedPlan;
  /** Compares the target with some rows, cell by cell. */
  compare(rows: ExpectedPlan): Promise<TableReport>;
  options: VerifyOptions;
}

/** The formats that the rows may have been generated in. They have the same dirty rows, but of other kinds. */
function possibleFormats({ table, open, options }: Cleaning): FormatName[] {
  if (options.format) return [options.format];
  const formats = [fileFormatOf(open.plan) ?? [], TELLING_FORMATS].flat();
  const faults = formats.map((format) => faultsIn(table, format));
  const isNew = (index: number) =>
    faults.findIndex((other) => isDeepStrictEqual(other, faults[index])) === index;
  return formats.filter((_, index) => faults[index]!.length > 0 && isNew(index));
}

function formatNotes(formats: FormatName[], { format, kinds }: Tally): string[] {
  if (formats.length === 1 || kinds.every(({ slipped }) => slipped.count === 0)) return [];
  return [
    `The kinds are named as ${format} holds them, which fits the target best. To be sure, give the format that was generated with ${option("format")}.`,
  ];
}

function keyAdvice(): string {
  return `a REQUIRED column with "sequence" or "unique", which the target must keep. ${option("rowId", "NAME")} adds one.`;
}

/** Reads the target's keys, and tells from them what became of each kind. */
async function tallyTarget(cleaning: Cleaning) {
  const { open, table, whole, options } = cleaning;
  const { expect, signal } = options;
  const changed = await changeExpected(whole, { ...options, where: undefined });
  const keys = await countKeys(open, changed.rows, changed.options);
  if (!keys) return undefined;
  const formats = possibleFormats(cleaning);
  const tally = await tallyKinds(formats, { table, expect: expect!, counts: keys.counts, signal });
  return { ...keys, ...tally, notes: formatNotes(formats, tally) };
}

async function verifyClean(cleaning: Cleaning): Promise<TableReport> {
  const { table, whole, compare, options } = cleaning;
  const report = await compare(expectOutcome(whole, table, options));
  const { doubled, extra, unfiltered } = report.rows;
  if (doubled.count + extra.count + (unfiltered?.count ?? 0) === 0) return report;
  const tally = await tallyTarget(cleaning).catch((error) => {
    // The report already shows the keys that do not parse.
    if (error instanceof LakeproofError && error.code === "BAD_VALUE") return undefined;
    throw error;
  });
  const notes = tally?.notes ?? [`To name the kinds of dirty rows that slipped through takes ${keyAdvice()}`];
  return { ...report, dirtyKinds: tally?.kinds, notes: [...report.notes, ...notes] };
}

async function verifyRejected(cleaning: Cleaning): Promise<TableReport> {
  const { target, whole, options } = cleaning;
  checkQuarantineOptions(options);
  const tally = await tallyTarget(cleaning);
  if (!tally) {
    const keys = whole.keys.length > 0 ? ` The keys of ${whole.name} are: ${whole.keys.join(", ")}.` : "";
    throw unsupported(`A quarantine is checked by its keys, and that takes ${keyAdvice()}${keys}`);
  }
  const { key, kinds, doubled, clean, findings, foundCount, keepsType, notes } = tally;
  const expected = sumBy(kinds, ({ rowCount }) => rowCount);
  const lost = {
    count: sumBy(kinds, ({ slipped }) => slipped.count),
    examples: kinds
      .flatMap(({ slipped }) => slipped.examples)
      .sort((first, second) => first - second)
      .slice(0, MOST_EXAMPLES),
  };
  // A quarantine often holds every column as text, which is no fault of its keys.
  const differenceCount = keepsType ? findings.columns[0]!.differenceCount : 0;
  const problems = [
    ...(expected === 0 ? ["No row is dirty, so nothing is proven."] : []),
    ...(clean.count > 0
      ? [
          `${countOf(clean.count, "clean row")} rejected: ${clean.examples.join(", ")}${clean.count > clean.examples.length ? ", …" : ""}`,
        ]
      : []),
  ];
  const extra = { count: findings.extraCount, examples: findings.extraRows };
  return {
    name: whole.name,
    target,
    passed: lost.count + doubled.count + extra.count + differenceCount + problems.length === 0,
    matchedBy: "key",
    key,
    rows: { expected, found: foundCount, lost, doubled, extra },
    columns: [
      { name: key, ...bareOutcome(differenceCount > 0 ? "different" : "same"), differenceCount, notes: [] },
    ],
    checks: [],
    problems,
    notes,
    dirtyKinds: kinds,
  };
}

/** Checks the good table or the quarantine, as `expect` says. */
export function verifyOutcome(cleaning: Cleaning): Promise<TableReport> {
  const { table, options } = cleaning;
  // What `generate` refuses has no outcome.
  if (options.format || table.history) withDirt(table, options.format ?? "iceberg");
  return options.expect === "clean" ? verifyClean(cleaning) : verifyRejected(cleaning);
}
