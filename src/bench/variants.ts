import { badOption } from "../base/error.ts";
import { option, refuseOption } from "../base/options.ts";
import { suggest } from "../base/suggest.ts";
import { INPUT_FORMATS } from "../formats/registry.ts";
import { FORMAT_CODECS, type InputFormat } from "../schema/writer-options.ts";
import type { Dataset, Table } from "../spec/dataset.ts";
import type { Spec } from "../spec/load.ts";
import { loadTable } from "../spec/load-table.ts";
import { overrideWriterOptions } from "../spec/overrides.ts";
import { loadWithinLimits } from "../write/load.ts";
import { DEFAULT_FORMATS, type SpecBenchOptions } from "./types.ts";

/** A format with a codec, or with the one that the spec gives it. */
export interface Variant {
  name: string;
  format: InputFormat;
  compression?: string;
}

function parseVariant(text: string): Variant {
  const name = text.trim().toLowerCase();
  const [formatName = "", compression] = name.split(/:(.*)/);
  const format = INPUT_FORMATS.find((each) => each === formatName);
  if (!format) {
    throw badOption(
      `bench cannot measure the format ${JSON.stringify(formatName)}. ${suggest(formatName, INPUT_FORMATS)}`,
    );
  }
  const codecs: readonly string[] = FORMAT_CODECS[format];
  if (compression === undefined || codecs.includes(compression)) return { name, format, compression };
  throw badOption(`${format} has no codec ${JSON.stringify(compression)}. ${suggest(compression, codecs)}`);
}

export function variantsOf({ formats = DEFAULT_FORMATS }: SpecBenchOptions): Variant[] {
  if (formats.length === 0) refuseOption("format", "is empty. Name a format, or leave it out.");
  return [...new Map(formats.map(parseVariant).map((variant) => [variant.name, variant])).values()];
}

/** The table as every format gets it: ORC holds the fewest edge values, so where it takes part it decides. */
export async function loadSharedTable(
  spec: string | Spec,
  variants: Variant[],
  options: SpecBenchOptions,
): Promise<{ table: Table; notes: string[] }> {
  const { name, rowCount } = await loadTable(spec, { ...options, dirty: 0 });
  if (rowCount === 0)
    throw badOption(`${name} has no rows to measure. Give some with ${option("rowCount")}.`, "rowCount");
  const { format } = variants.find((variant) => variant.format === "orc") ?? variants[0]!;
  const { dataset, notes } = await loadWithinLimits(spec, { ...options, format });
  const { wantedDirt, ...table } = dataset.tables.find((each) => each.name === name)!;
  return { table, notes: wantedDirt ? [...notes, `${name} is measured without its dirty rows.`] : notes };
}

export function datasetOf(table: Table, variant: Variant): Dataset {
  const writerOptions = overrideWriterOptions(table.writerOptions, variant);
  return { name: table.name, format: variant.format, tables: [{ ...table, writerOptions }] };
}
