import { unsupported } from "../base/error.ts";
import { option } from "../base/options.ts";
import type { Expectation, PlanOptions } from "../scan/reading.ts";
import type { ScanPlan } from "../scan/scan.ts";
import { withWideningScan } from "../scan/widen.ts";
import { unlessRefused } from "../schema/obstacles.ts";
import type { FormatName } from "../schema/writer-options.ts";
import { type ChangingTable, tableAsOf } from "../spec/changes/views.ts";
import type { Dataset, Table } from "../spec/dataset.ts";
import { historyOf, snapshotTables } from "../spec/history/snapshots.ts";
import type { Spec } from "../spec/load.ts";
import { WorkerPool } from "../threads/pool.ts";
import { asGenerated, blameDirt, checksUnder, fileFormatOf, outcomeHint } from "../verify/dirty/options.ts";
import { verifyOutcome } from "../verify/dirty/verify-outcome.ts";
import { changeExpected } from "../verify/expected/change.ts";
import type { ExpectedPlan } from "../verify/expected/expected.ts";
import { flagsHint } from "../verify/expected/flags-hint.ts";
import { expectOutcome } from "../verify/expected/outcome.ts";
import { expectProjected } from "../verify/expected/projected.ts";
import { planProjection } from "../verify/expected/projection.ts";
import { expectSpecRows } from "../verify/expected/spec-rows.ts";
import { digestExpected } from "../verify/match/passes.ts";
import type { ColumnReport, TableReport, VerifyOptions, VerifyReport } from "../verify/options.ts";
import { placeTables, type TablePlace } from "../verify/places.ts";
import { countedRows } from "../verify/report/summarize.ts";
import { asUnproven, notesOf } from "../verify/report-table.ts";
import type { TableCheck } from "../verify/settings.ts";
import { attributed, optionsOfChecks, planChecks, uncheckedNotes } from "../verify/table-checks.ts";
import { faithful } from "../verify/unparsed.ts";
import { lostTableReport, verifyTable } from "../verify/verify-table.ts";
import { REGISTRIES } from "./connectors.ts";
import { loadForFormat } from "./load.ts";

type Load = (format?: FormatName) => Promise<Dataset>;

/** These options speak of the expected rows, and must hide nothing in the target. */
const WHOLE_TARGET = { where: undefined, columns: undefined };

/** The format whose limits the rows are under: the stated one, or else that of the target. */
function formatOf(plan: ScanPlan, table: Table, { format }: VerifyOptions): FormatName | undefined {
  if (format) return format;
  if (plan.lines || plan.format === "iceberg") return plan.format;
  if (table.changes?.envelope) return fileFormatOf(plan);
  const holds = (name: FormatName) => plan.files.some((file) => "format" in file && file.format === name);
  if (table.writerOptions.csv?.dialect === "postgresql" && holds("csv")) return "csv";
  return holds("orc") ? "orc" : undefined;
}

function expectedTables(
  table: Table,
  format: FormatName,
  { table: state }: ScanPlan,
  { asOf }: VerifyOptions,
): Table[] {
  if (format !== "iceberg") return [table];
  if (!state || state.isCurrent) return snapshotTables(table);
  if (table.changes) {
    const ordinal = asOf === undefined ? state.commitCount : table.changes.asOf! + 1;
    if (ordinal && ordinal <= table.changes.asOf! + 1) return snapshotTables(table, ordinal);
    throw unsupported(
      `The snapshot's batch is unknown, since expired snapshots lead to it, or more than the spec has batches. Name it with ${option("asOf")}.`,
    );
  }
  // Without a history, it does not matter in how many commits another writer brought the rows.
  const ordinal = historyOf(table).appends.length === 1 ? 1 : state.appendCount;
  if (ordinal) return snapshotTables(table, ordinal);
  throw unsupported(
    "The snapshot's place in the spec's history is unknown, since no appends or only expired ones lead to it. Verify the current one.",
  );
}

/** What a place that states no types is taken to hold. */
function expectationOf(name: string, { format }: Dataset, table: Table, options: VerifyOptions): Expectation {
  const whole = expectSpecRows(format === "iceberg" ? snapshotTables(table) : [table]);
  const project = () => expectProjected(whole, planProjection(whole.fields, options));
  // The options may name a column of another snapshot, and are held against that once it is known.
  const { fields, keys } =
    table.history || table.changes?.evolvedFields ? unlessRefused(project, () => whole) : project();
  return {
    name,
    fields: faithful(fields),
    key: keys[0],
    hasChanges: table.changes?.asOf !== undefined,
    writerOptions: table.writerOptions,
    isDelimited: format === "delimited",
  };
}

/** The reports under the names that the spec gives their columns. */
function underSpecNames(columns: ColumnReport[], { rename = {} }: VerifyOptions): ColumnReport[] {
  const originals = new Map(Object.entries(rename).map(([from, to]) => [to, from]));
  return columns.map((column) => ({ ...column, name: originals.get(column.name) ?? column.name }));
}

/** For a table that the target lacks. Where a filter is given, the rows that pass are counted. */
async function reportLost(target: string, whole: ExpectedPlan, options: VerifyOptions): Promise<TableReport> {
  const { rows } = await changeExpected(whole, options);
  const report = lostTableReport(target, rows);
  if (!rows.isFiltered) return report;
  const pool = new WorkerPool(REGISTRIES.openers, options);
  const { rowCount } = await digestExpected({ pool, rows, pairs: [] }).finally(() => pool.close());
  return { ...report, rows: countedRows(rowCount, 0) };
}

async function verifyPlace(
  target: string,
  check: TableCheck,
  { name, place }: TablePlace,
  load: Load,
  options: VerifyOptions & Pick<PlanOptions, "sharedSnapshot">,
): Promise<TableReport> {
  const { index } = check;
  const stated = await load(options.format);
  const table = stated.tables[index]!;
  if (place === undefined) {
    const whole = { ...expectSpecRows([table]), name };
    return reportLost(target, expectOutcome(whole, table, options), options);
  }
  const expected = expectationOf(name, stated, table, options);
  return withWideningScan(
    REGISTRIES,
    place,
    { ...options, ...WHOLE_TARGET, expected, audits: true },
    { canRestart: true },
    async (open) => {
      const { tables, format } = await load(formatOf(open.plan, table, options));
      const own = tables[index]!;
      const generated = options.expect
        ? own
        : asGenerated(own, options.format ?? fileFormatOf(open.plan) ?? format);
      const parts = expectedTables(generated, format, open.plan, options);
      const whole = { ...expectSpecRows(parts), name: check.name };
      const rowsAsOf = async (batch: number) => {
        const rows = expectSpecRows([tableAsOf(parts[0] as ChangingTable, batch)]);
        return (await changeExpected(rows, options)).rows;
      };
      const compare = async (rows: ExpectedPlan) => {
        const changed = await changeExpected(rows, { ...options, format });
        return verifyTable(place, open, changed.rows, changed.options, rowsAsOf);
      };
      const report = generated.wantedDirt
        ? await verifyOutcome({ target: place, open, table, whole, compare, options })
        : await compare(whole);
      const hint = report.causes?.length
        ? undefined
        : (outcomeHint(generated, report) ??
          flagsHint(parts, report.rows, underSpecNames(report.columns, options)));
      return { ...report, notes: [...notesOf(open.plan), ...report.notes], hint };
    },
  );
}

/**
 * Compares a target, cell by cell, with the rows that a spec describes. `spec` is the path of a spec or control file,
 * or a spec itself. A difference is no error: it resolves with a report that has not `passed`.
 */
export async function verify(
  spec: string | Spec,
  target: string,
  options: VerifyOptions = {},
): Promise<VerifyReport> {
  const datasets = new Map<FormatName | undefined, Dataset>();
  const load: Load = async (format) => {
    if (!datasets.has(format))
      datasets.set(format, (await loadForFormat(spec, { ...options, format }, target)).dataset);
    return datasets.get(format)!;
  };
  const { tables } = await load(options.format);
  const planned = planChecks(tables, options);
  const checks = checksUnder(tables, planned, options);
  const names = checks.map(({ name }) => name);
  const { places, notes, database } = await placeTables(REGISTRIES, target, names, options);
  const chosen = places.map(({ index }) => checks[index]!);

  const found: TableReport[] = [];
  try {
    for (const [position, own] of optionsOfChecks(tables, chosen, options).entries()) {
      const check = chosen[position]!;
      const shared = { ...own, sharedSnapshot: database?.sharedSnapshot };
      const report = await verifyPlace(target, check, places[position]!, load, shared).catch((error) => {
        throw attributed(check, blameDirt(error, tables[check.index]!, options));
      });
      found.push(report);
    }
  } finally {
    database?.close();
  }
  found[0]!.notes.unshift(...notes, ...(options.table === undefined ? uncheckedNotes(tables, planned) : []));
  // A table may be empty, as long as another has rows. One that a filter leaves empty has failed already.
  const isEmpty = found.every(({ rows }) => rows.expected === 0 && rows.found === 0);
  const reports = found.map((report) => (isEmpty && !report.rows.unfiltered ? asUnproven(report) : report));
  return { passed: reports.every(({ passed }) => passed), tables: reports };
}
