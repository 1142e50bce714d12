import { vectorOfLiterals } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { decodeColumn } from "../../pinot/read/decode.ts";
import { foundField } from "../../pinot/read/found-types.ts";
import { pagesOf } from "../../pinot/read/pages.ts";
import { describeTable, type PinotTable } from "../../pinot/read/table.ts";
import { type Service, serviceAt } from "../../pinot/service.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Field } from "../../schema/types.ts";
import type { PlanOptions } from "../scan/planners.ts";
import { planQuery } from "../scan/query.ts";
import type { ScanFile, ScanPlan } from "../scan/scan.ts";
import type { OpenSource } from "../scan/sources.ts";
import type { CheckedPlan } from "../verify/checks.ts";
import { checkCounts } from "./counts.ts";

export interface PinotSource {
  broker: string;
  table: PinotTable;
  key: string;
  fields: Field[];
}

/** A scan of the expected columns that a table has, through its broker. */
export async function planScan(place: string, options: PlanOptions): Promise<ScanPlan | CheckedPlan> {
  const { name, fields: expected, key } = options.expected!;
  if (key === undefined) {
    throw new LakeproofError(
      `Pinot is read by a key, and ${name} has no sequence or unique column. Add --row-id id, both where the rows are made and here.`,
    );
  }
  const table = await describeTable(serviceAt("broker", place, options.signal), name);
  const scan = { trustsIds: false, text: {} };
  // An empty table does not tell its types.
  if (table.rowCount === 0) return { scan: { ...scan, ...(await planQuery(expected, options)) }, files: [] };
  if (!table.types.has(key)) {
    throw new LakeproofError(
      `Pinot's table ${name} lacks the column ${key}, by which it is read. Load it with the same spec and flags.`,
    );
  }
  const fields = expected
    .filter((field) => table.types.has(field.name))
    .map((field) => foundField(field, table.types.get(field.name)!));
  const source = { broker: place, table, key, fields };
  const file: ScanFile = { kind: "pinot", source, name: `Pinot's table ${name}`, byteLength: 0 };
  const plan = { scan: { ...scan, ...(await planQuery(fields, options)) }, files: [file] };
  return { ...plan, runChecks: (context) => checkCounts(plan, source, context) };
}

export async function openSource(workspace: Workspace, source: PinotSource): Promise<OpenSource> {
  const { table, key, fields } = source;
  const closing = new AbortController();
  const broker: Service = serviceAt("broker", source.broker, closing.signal);
  const reader: OpenSource["reader"] = {
    fields,
    splits: [{ rowCount: table.rowCount, byteLength: 0 }],
    async *read(_, projection) {
      const names = projection.map(({ name }) => name);
      for await (const page of pagesOf({ broker, table, key, columns: names })) {
        const columns = projection.map((field, index) => {
          const literals = decodeColumn(workspace, field, table.types.get(field.name)!, page.columns[index]!);
          return vectorOfLiterals(workspace, field.type, literals);
        });
        yield { rowCount: page.rowCount, columns };
      }
    },
  };
  return { reader, close: () => closing.abort() };
}
