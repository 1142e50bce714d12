import { basename } from "node:path";
import { badOption } from "../../base/error.ts";
import { option, refuseOption } from "../../base/options.ts";
import { suggest } from "../../base/suggest.ts";
import type { OpenScan } from "../../scan/open-scan.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import type { Field } from "../../schema/types.ts";
import type { SharedSpillFile } from "../../write/scanned/spill.ts";
import type { ColumnPair } from "../cells/columns.ts";
import { checkColumnFlags } from "../column-flags.ts";
import { followProjection } from "../expected/follow.ts";
import { planProjection } from "../expected/projection.ts";
import { pairFields } from "../pair-columns.ts";
import { withRenameAdvice } from "../report/renames.ts";
import { MOST_EXAMPLES, type TableReport } from "../report/report.ts";
import { reportTable } from "../report-table.ts";
import { compareTables } from "./compare-tables.ts";
import { findMoves } from "./find-moves.ts";
import type { DiffOptions } from "./options.ts";
import { planOutput } from "./output-rows.ts";
import type { BySide } from "./side.ts";

/** The places of the key's columns among the pairs. A name is a column's in the report, or else the one that it had. */
function placeKey(
  fields: Field[],
  pairs: ColumnPair[],
  { key, rename = {}, ignoreColumns }: DiffOptions,
): number[] {
  if (key?.length === 0) refuseOption("key", "is empty. Name a column, or leave it out.");
  const names = fields.map(({ name }) => name);
  const refused = (problem: string) => badOption(`${option("key")}: ${problem}`, "key");
  const places = (key ?? []).map((given) => {
    const name = !names.includes(given) && Object.hasOwn(rename, given) ? rename[given]! : given;
    if (!names.includes(name)) throw refused(`No column "${name}" is expected. ${suggest(name, names)}`);
    if (ignoreColumns?.includes(name))
      throw refused(`${option("ignoreColumns")} leaves out ${name}. Remove one of the two.`);
    const place = pairs.findIndex(({ expected }) => expected.name === name);
    if (place >= 0) return place;
    throw refused(
      `The target has no column "${name}". If it has another name there, give ${option("rename")}.`,
    );
  });
  return [...new Set(places)];
}

/** With `output`, it also gives a scan of the rows that differ, which lie in that file. */
export async function diffTable(
  places: BySide<string>,
  { expected, found: { pool, plan } }: BySide<OpenScan>,
  given: DiffOptions,
  output?: SharedSpillFile,
): Promise<{ report: TableReport; differences?: ScanPlan }> {
  const original = expected.plan.scan.fields;
  checkColumnFlags(original, given);
  const columns = planProjection(original, given);
  const options = { ...given, ...followProjection(original, columns, given) };
  const fields = columns.map(({ field }) => field);
  const rows = {
    name: basename(places.expected),
    fields,
    originalNames: new Map(columns.map(({ field, path }) => [field.name, path.join(".")])),
    accepted: [],
    isFiltered: given.where !== undefined,
  };
  // A key that JSON leaves out is compared as null, which tells whether it is.
  const pairs = pairFields(plan, rows, { ...options, format: expected.plan.format }, () => true);
  const exampleCount = given.examples ?? MOST_EXAMPLES;
  const request = { key: placeKey(fields, pairs, options), exampleCount, output };
  const tables = { pool, plan, expected: { plan: expected.plan, columns }, pairs, options };
  let differences: ScanPlan | undefined;
  const report = await reportTable(
    places.found,
    rows,
    { ...options, hidesValues: exampleCount === 0 },
    {
      sides: tables,
      async summarize(attempt) {
        const summary = await compareTables(attempt, request);
        differences = output && planOutput(output, summary.output, attempt.pairs);
        return summary;
      },
      finish: (compared, pool) =>
        withRenameAdvice(compared, rows, plan.scan.fields, (sought, further) =>
          findMoves({ ...tables, pool }, { sought, further, key: request.key, rowCounts: compared.rows }),
        ),
    },
  );
  return { report, differences };
}
