import { option } from "../../base/options.ts";
import { countOf } from "../../base/units.ts";
import { Workspace } from "../../batch/workspace.ts";
import type { Expected } from "../expected/expected.ts";
import { type ColumnOutcome, explainColumns, type Recheck } from "../report/explain.ts";
import type { RowFinding, RowsReport } from "../report/report.ts";
import { type Joined, joinSuspects } from "./passes.ts";
import type { BySide, SideName } from "./side.ts";
import { openSpilledRows } from "./spilled-rows.ts";
import type { Surplus } from "./unfiltered.ts";

const TABLE_NAMES: BySide<string> = { expected: "the expected table", found: "the target" };

function openSides({ pool, suspects, job }: Joined) {
  const workspace = new Workspace(pool.kernels);
  const open = (side: SideName) => openSpilledRows(workspace, side, suspects[side], job.pairs);
  return { workspace, expected: open("expected"), found: open("found") };
}

/** What the join says of whole rows. */
export function summarizeRows(
  joined: Joined,
  counts: BySide<number>,
  surplus?: Surplus,
): { rows: RowsReport; problems: string[] } {
  const { result, key, job, exampleCount } = joined;
  const sides = openSides(joined);
  const { expected, found } = result.rows;
  const everyColumn = [...job.pairs.keys()];
  const identifying = key.length > 0 ? key : everyColumn;

  function chosen(side: SideName, { examples }: RowFinding<number>): number[] {
    const { rowNumberOf } = sides[side];
    return examples
      .toSorted((first, second) => rowNumberOf(first) - rowNumberOf(second))
      .slice(0, exampleCount);
  }

  function numbered(finding: RowFinding<number>, count = finding.count): RowFinding<number> {
    const rows = chosen("expected", finding);
    const keys = rows.map((row) => sides.expected.show(row, identifying));
    return { count, examples: rows.map(sides.expected.rowNumberOf), keys };
  }

  function describeBadKeys(side: SideName, kind: "nullKey" | "repeated", fault: string): string[] {
    const finding = result.rows[side][kind];
    if (finding.count === 0) return [];
    const keys = [...new Set(chosen(side, finding).map((row) => sides[side].show(row, key)))];
    const examples = keys.length > 0 ? `, such as ${keys.join(", ")}` : "";
    return [
      `${countOf(finding.count, "row")} of ${TABLE_NAMES[side]} cannot be joined, for ${fault}${examples}.`,
    ];
  }

  const badKeys = [
    ...describeBadKeys("expected", "nullKey", "a null in the key"),
    ...describeBadKeys("found", "nullKey", "a null in the key"),
    ...describeBadKeys("expected", "repeated", "a repeated key"),
  ];
  const remedy = `Add a column to ${option("key")}, or leave it out to compare whole rows.`;
  const { extra = found.unmatched, unfiltered } = surplus ?? {};
  const showFound = (finding: RowFinding<number>, columns: number[]) =>
    chosen("found", finding).map((row) => sides.found.show(row, columns));
  return {
    rows: {
      ...counts,
      lost: numbered(expected.unmatched),
      doubled: numbered(expected.doubled, found.copy.count),
      extra: { count: extra.count, examples: showFound(extra, everyColumn) },
      ...(unfiltered && {
        unfiltered: { count: unfiltered.count, examples: [], keys: showFound(unfiltered, identifying) },
      }),
    },
    problems: expected.nullKey.count + expected.repeated.count > 0 ? [...badKeys, remedy] : badKeys,
  };
}

/** Joins the spilled rows again. Neither table is read. */
function recheckOf({ pool, suspects, job }: Joined): Recheck {
  return async (advice) => {
    const pairs = job.pairs.map((pair, column) => {
      const more = advice.find((each) => job.compared[each.column] === column)?.losses ?? [];
      return { ...pair, accepted: [...pair.accepted, ...more] };
    });
    const compared = advice.map(({ column }) => job.compared[column]!);
    return (await joinSuspects(pool, suspects, { pairs, compared, mode: job.mode })).findings.columns;
  };
}

/** An outcome for each of the pairs that the job has compared. */
export async function summarizeColumns(joined: Joined): Promise<ColumnOutcome[]> {
  const { job, result, key, exampleCount } = joined;
  const { pairs } = job;
  const { workspace, expected: rows } = openSides(joined);
  const places = new Map(pairs.map(({ expected }, column) => [expected.name, column]));
  const expected: Pick<Expected, "read"> = {
    read: (_, { first }, names) => ({
      rowCount: 1,
      columns: names.map((name) => rows.cell(places.get(name)!, Number(first))),
    }),
  };
  const compared = job.compared.map((column) => pairs[column]!);
  const subject = { workspace, expected, pairs: compared, hidesValues: exampleCount === 0 };
  const outcomes = await explainColumns(subject, result.findings, recheckOf(joined));
  return outcomes.map((outcome) => ({
    ...outcome,
    examples: outcome.examples.slice(0, exampleCount).map((example) => ({
      ...example,
      row: rows.rowNumberOf(example.row),
      key: key.length > 0 ? rows.show(example.row, key) : undefined,
    })),
  }));
}
