import { option } from "../base/options.ts";
import { Workspace } from "../batch/workspace.ts";
import type { OpenScan } from "../scan/open-scan.ts";
import { rowCountAsOf } from "../spec/changes/timeline.ts";
import { recipeOf } from "../threads/recipe.ts";
import { findMergeCauses } from "./changes/merge-causes.ts";
import { withRowKeys } from "./changes/row-keys.ts";
import { type ExpectedPlan, ordinalCountOf } from "./expected/expected.ts";
import { withVariantsAsHeld } from "./expected/variants.ts";
import { matchRows } from "./match/match.ts";
import { findMoves } from "./match/moves.ts";
import { digestExpected, type Subject } from "./match/passes.ts";
import type { VerifyOptions } from "./options.ts";
import { pairColumns } from "./pair-columns.ts";
import { withRenameAdvice } from "./report/renames.ts";
import type { TableReport } from "./report/report.ts";
import { bareOutcome, countedRows, summarize } from "./report/summarize.ts";
import { reportTable } from "./report-table.ts";

export function lostTableReport(target: string, rows: ExpectedPlan): TableReport {
  const { name, fields } = rows;
  return {
    name,
    target,
    passed: false,
    matchedBy: "digest",
    rows: countedRows(ordinalCountOf(rows), 0),
    columns: fields.map((field) => ({ name: field.name, ...bareOutcome("missing"), notes: [] })),
    checks: [],
    problems: [
      `The target holds no file or folder named ${name}. To verify one table alone, use ${option("table")}.`,
    ],
    notes: [],
  };
}

/** The rows as the target's format would hold them, after the one that they were generated in. */
function asHeld(rows: ExpectedPlan, plan: OpenScan["plan"], options: VerifyOptions): ExpectedPlan {
  const { lines, format, holdsVariantsLike = format } = plan;
  return lines
    ? { ...rows, recipe: recipeOf("expectedLines", { inner: rows.recipe, lines }) }
    : withVariantsAsHeld(rows, holdsVariantsLike, options.format);
}

async function countPresent(pool: OpenScan["pool"], rows: ExpectedPlan): Promise<number> {
  const { state, isFiltered } = rows;
  if (state && !isFiltered) return rowCountAsOf(state.changes.timeline, state.changes.asOf!);
  return (await digestExpected({ pool, rows, pairs: [] })).rowCount;
}

async function subjectOf(
  { pool, plan }: OpenScan,
  stated: ExpectedPlan,
  options: VerifyOptions,
): Promise<Subject> {
  const rows = asHeld(stated, plan, options);
  const workspace = new Workspace(pool.kernels);
  const expected = await pool.contextFor(workspace).open(rows.recipe);
  const expectedCount = expected.presence ? await countPresent(pool, stated) : ordinalCountOf(rows);
  const sides = { plan, rows, expected, workspace };
  return { ...sides, pool, expectedCount, pairs: pairColumns(sides, options), options };
}

export async function verifyTable(
  target: string,
  open: OpenScan,
  rows: ExpectedPlan,
  options: VerifyOptions,
  rowsAsOf: (batch: number) => Promise<ExpectedPlan>,
): Promise<TableReport> {
  const subject = await subjectOf(open, rows, options);
  return reportTable(target, rows, options, {
    sides: subject,
    async summarize(sides) {
      const summary = await summarize(sides, await matchRows(sides));
      if (!rows.state) return summary;
      const heldAsOf = async (batch: number) => asHeld(await rowsAsOf(batch), open.plan, options);
      return { ...withRowKeys(sides, summary), causes: await findMergeCauses(sides, summary, heldAsOf) };
    },
    finish: (report, pool) =>
      withRenameAdvice(report, subject.rows, open.plan.scan.fields, (sought, further) =>
        findMoves({ ...subject, pool }, sought, further, report.rows.found),
      ),
  });
}
