import { unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { sumBy } from "../../base/sum.ts";
import { type SharedSpillFile, type SpillFile, shareSpillFile } from "../../write/scanned/spill.ts";
import type { ColumnPair } from "../cells/columns.ts";
import type { ColumnOutcome } from "../report/explain.ts";
import type { RowsReport } from "../report/report.ts";
import { bareOutcome, countedRows, MIXED_UP, type Summary } from "../report/summarize.ts";
import type { JoinMode, JoinResult } from "./join.ts";
import type { OutputBlock } from "./output-rows.ts";
import {
  changedTableError,
  type Joined,
  joinSuspects,
  type Sums,
  spillSuspects,
  sumTables,
  type Tables,
  withTemporaryFile,
} from "./passes.ts";
import { sharedColumns } from "./shared-columns.ts";
import { summarizeColumns, summarizeRows } from "./summarize.ts";
import { findUnfiltered } from "./unfiltered.ts";

type Spilled = Pick<Joined, "spilling" | "suspects">;

export interface Request {
  /** The places among the pairs of the key's columns. Empty without a key. */
  key: number[];
  exampleCount: number;
  /** Where to spill the rows that differ. */
  output?: SharedSpillFile;
}

export interface DiffSummary extends Summary {
  output: OutputBlock[];
}

async function joinByKey(tables: Tables, sums: Sums, request: Request, file: SpillFile): Promise<Joined> {
  const { pool } = tables;
  const { key: wholeKey, output, exampleCount } = request;
  const compared = tables.pairs.filter((_, column) => output || !sums.isIntact[column]);
  const pairs = tables.pairs.filter((pair, column) => wholeKey.includes(column) || compared.includes(pair));
  const key = wholeKey.map((column) => pairs.indexOf(tables.pairs[column]!));
  const spilling = { key, isKeyed: true, suspects: sums.suspects, file: shareSpillFile(file) };
  const suspects = await spillSuspects({ ...tables, pairs }, sums, spilling);
  const job = { pairs, compared: compared.map((pair) => pairs.indexOf(pair)), mode: "key" as const, output };
  const result = await joinSuspects(pool, suspects, job);
  return { pool, spilling, suspects, job, result, key, exampleCount };
}

/**
 * The rows that have no equal are paired by the columns whose values are all still there. Where rows are also lost or
 * extra, no column is, and samples of those rows must tell which columns they share.
 */
async function joinByContent(tables: Tables, sums: Sums, request: Request, file: SpillFile): Promise<Joined> {
  const { pool, pairs } = tables;
  const { output, exampleCount } = request;

  async function spillBy(key: number[]): Promise<Spilled> {
    const spilling = { key, isKeyed: false, suspects: sums.suspects, file: shareSpillFile(file) };
    return { spilling, suspects: await spillSuspects(tables, sums, spilling) };
  }

  async function join(spilled: Spilled, mode: JoinMode): Promise<Joined> {
    const job = { pairs, compared: [...pairs.keys()], mode, output };
    const result = await joinSuspects(pool, spilled.suspects, job);
    return { ...spilled, pool, job, result, key: [], exampleCount };
  }

  async function pairBy(columns: number[]): Promise<Joined | undefined> {
    if (columns.length === 0 || columns.length === pairs.length) return undefined;
    const spilled = await spillBy(columns);
    return spilled.suspects.expected.rows.isCrowded ? undefined : join(spilled, "content");
  }

  const intact = [...pairs.keys()].filter((column) => sums.isIntact[column]);
  const paired = await pairBy(intact);
  if (paired) return paired;
  const unpaired = await join(await spillBy([]), "equality");
  const { expected, found } = unpaired.result.rows;
  if (intact.length > 0 || expected.unmatched.count === 0 || found.unmatched.count === 0) return unpaired;
  return (await pairBy(await sharedColumns(unpaired))) ?? unpaired;
}

/** Where lost and extra rows could not be paired, only the columns' sums tell which of them differ. */
function outcomesOfSums({ isIntact, rowCounts }: Sums): ColumnOutcome[] {
  const isCountRight = rowCounts.expected === rowCounts.found;
  return isIntact.map((intact) => bareOutcome(intact ? "same" : isCountRight ? "different" : "unchecked"));
}

function unjoinedCountOf({ rows: { expected } }: JoinResult): number {
  return sumBy(Object.values(expected), ({ count }) => count);
}

async function outcomesOf(joined: Joined, sums: Sums, rows: RowsReport, pairs: ColumnPair[]) {
  const { job, result } = joined;
  if (job.mode === "equality" && rows.lost.count > 0 && result.rows.found.unmatched.count > 0)
    return outcomesOfSums(sums);
  if (unjoinedCountOf(result) === rows.expected) return pairs.map(() => bareOutcome("unchecked"));
  const outcomes = await summarizeColumns(joined);
  return pairs.map((pair) => outcomes[job.compared.indexOf(job.pairs.indexOf(pair))] ?? bareOutcome("same"));
}

/** Without a key, a row may have been held against the wrong one, and then an accepted loss cannot excuse it. */
function refuseUndecided(
  { job, result }: Joined,
  { rows, columns }: Pick<Summary, "rows" | "columns">,
): void {
  const isSure = job.mode !== "equality" && (result.guessCount === 0 || rows.lost.count > 0);
  if (isSure || rows.expected !== rows.found) return;
  const different = job.pairs.filter((_, column) => columns[column]!.verdict === "different");
  if (different.length === 0 || different.some(({ accepted }) => accepted.length === 0)) return;
  const names = different.map(({ expected }) => expected.name).join(", ");
  throw unsupported(
    `Column ${names} differs, but the rows cannot be matched to tell whether the accepted losses explain it. Name their key with ${option("key")}.`,
  );
}

function hasFindings(result: JoinResult): boolean {
  const rows = Object.values(result.rows).flatMap((side) => Object.values(side));
  return (
    rows.some(({ count }) => count > 0) ||
    result.findings.columns.some(({ differenceCount, excused }) => differenceCount > 0 || excused.size > 0)
  );
}

/** Sums tell whether the tables differ, and in which buckets of rows. Only those rows are then joined. */
export async function compareTables(tables: Tables, request: Request): Promise<DiffSummary> {
  const { pairs } = tables;
  const { key } = request;
  const isKeyed = key.length > 0;
  const isFiltered = tables.options.where !== undefined;
  const sums = await (isKeyed
    ? withTemporaryFile((file) => sumTables(tables, key, file), tables)
    : sumTables(tables, key));
  const { rowCounts } = sums;
  const matching = isKeyed
    ? { matchedBy: "key" as const, key: key.map((column) => pairs[column]!.expected.name).join(", ") }
    : { matchedBy: "content" as const };
  if (!sums.suspects.includes(1)) {
    const rows = countedRows(rowCounts.expected, rowCounts.found);
    if (isFiltered) rows.unfiltered = { count: 0, examples: [] };
    return { ...matching, rows, columns: pairs.map(() => bareOutcome("same")), problems: [], output: [] };
  }

  return withTemporaryFile(async (file) => {
    const joined = await (isKeyed ? joinByKey : joinByContent)(tables, sums, request, file);
    const { result } = joined;
    if (!hasFindings(result)) throw changedTableError();
    const unfiltered = isFiltered ? await findUnfiltered(tables, joined) : undefined;
    const { rows, problems } = summarizeRows(joined, rowCounts, unfiltered);
    const columns = await outcomesOf(joined, sums, rows, pairs);
    refuseUndecided(joined, { rows, columns });
    if (!isKeyed && !sums.isIntact.includes(false)) problems.push(MIXED_UP);
    const notes =
      result.guessCount > 0
        ? [
            `Some rows that differ are alike in the other columns, and may have been held against the wrong one. ${option("key")} makes the counts exact.`,
          ]
        : [];
    return { ...matching, rows, columns, problems, notes, output: result.output };
  }, tables);
}
