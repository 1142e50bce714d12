import { writeFileSync } from "node:fs";
import { vectorOfLiterals } from "../../batch/literals.ts";
import type { RowSource } from "../../batch/row-source.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { encodeFile } from "../../formats/encode-file.ts";
import { canCombine, optionsOfLayouts } from "../../formats/layout.ts";
import { canHold as orcCanHold } from "../../formats/orc/limits.ts";
import { createWriter } from "../../formats/registry.ts";
import { shapeOf } from "../../generate/generator.ts";
import { assignFieldIds } from "../../schema/field-ids.ts";
import { walkFields } from "../../schema/traverse.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { FileFormat, WriterOptions } from "../../schema/writer-options.ts";
import { bareField, type Sample } from "../cases/sample.ts";
import { coreValues } from "../cases/values.ts";
import { DOTTED_NAME, layoutsOf, NAMESAKE_FIELDS } from "./catalogue.ts";
import { columnOf, tableOf, type WrittenSample } from "./columns.ts";

/** Those of them that a format has make its control file. */
const CONTROL_LAYOUTS = ["plain", "direct", "uncompressed", "no-statistics", "no-row-index"];

/** A layout with tiny row groups would make a long file slow to read. */
const MOST_GROUPS = 100;

async function optionsOf(sample: Sample, format: FileFormat, fields: Field[]): Promise<WriterOptions> {
  const catalogue = await layoutsOf(format);
  const named = (names: string[]) => catalogue.filter(({ name }) => names.includes(name));
  // A dictionary would otherwise come and go with the values, and no finding could name it.
  const plain = named([...sample.features, "plain"]);
  const layouts = sample.isControl
    ? named(CONTROL_LAYOUTS)
    : canCombine(plain)
      ? plain
      : named(sample.features);
  const options = optionsOfLayouts(format, layouts, fields);
  const { length } = sample.rows;
  const ofLayout = options.parquet?.rowGroupSize ?? options.orc?.stripeSize;
  const groupRows = ofLayout
    ? Math.max(ofLayout, Math.ceil(length / MOST_GROUPS))
    : (sample.groupRows ?? Math.max(length, 1));
  return {
    ...options,
    parquet: { ...options.parquet, rowGroupSize: groupRows },
    orc: { ...options.orc, stripeSize: groupRows },
  };
}

/** A struct whose fields are named like these columns, and its one value, which rules out most of their rows. */
function namesakesOf(columns: Field[]): { field: Field; value: Literal } {
  const field: Field = {
    name: "namesakes",
    type: { kind: "struct", fields: columns.map(bareField) },
    nullable: true,
  };
  assignFieldIds([field], [...walkFields(columns)].length);
  return { field, value: [coreValues(columns[0]!.type)[0]!, -1n] };
}

/** Rows that the format cannot hold are left out. */
export async function writeFile(
  workspace: Workspace,
  sample: Sample,
  format: FileFormat,
  path: string,
): Promise<WrittenSample> {
  const rows = sample.rows.filter(({ value }) => format !== "orc" || orcCanHold(sample.field.type, value));
  const has = (feature: string) => sample.features.includes(feature);
  const name = has(DOTTED_NAME) ? `${sample.field.name}.Dotted Name` : sample.field.name;
  const table = tableOf({ field: { ...sample.field, name }, rows });
  const tested = table.columns.map(({ field }) => field);
  const columns = [rows.map(({ value }) => value), rows.map(({ id }) => BigInt(id))];
  if (has(NAMESAKE_FIELDS)) {
    const { field, value } = namesakesOf(tested);
    table.columns.unshift(columnOf(field, [value]));
    columns.unshift(rows.map(() => value));
  }
  const { fields, sizes } = shapeOf(table);
  const source: RowSource = {
    read(column, start, count) {
      return vectorOfLiterals(workspace, fields[column]!.type, columns[column]!.slice(start, start + count));
    },
  };
  const options = await optionsOf(sample, format, fields);
  const writer = await createWriter(format, workspace, {
    name: table.name,
    seed: 0n,
    fields,
    sizes,
    options,
  });
  writeFileSync(path, encodeFile(workspace, writer, source, rows.length));
  return { location: path, path, fields: tested, rows, hasOtherColumns: has(NAMESAKE_FIELDS) };
}
