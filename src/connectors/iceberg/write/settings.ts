import { badSpec } from "../../../base/error.ts";
import type { ParquetColumnOptions, ParquetOptions } from "../../../schema/parquet-options.ts";
import { leavesOf, pathName, walkFields } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import type { WriterOptions } from "../../../schema/writer-options.ts";
import type { History } from "../../../spec/dataset.ts";
import type { Append, DataFormat } from "../../../spec/history/history.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import type { FileLayout } from "../../../write/file-layout.ts";
import { type RowPlan, selectColumns, type TablePlan } from "../../../write/row-plan.ts";
import { type TupleField, tupleFieldsOf } from "./partition-tuple.ts";

/** Iceberg's specification says how each type is stored, so a spec's own pins do not apply. */
function parquetOptionsOf(fields: Field[], { parquet = {}, iceberg }: WriterOptions): ParquetOptions {
  const columns = leavesOf(fields).map(({ field, type }): [number, ParquetColumnOptions] => {
    const { physicalType, fixedLength, annotateInteger, ...own } = parquet.columns?.[field.id!] ?? {};
    // Java would skip matching rows by a UUID's bounds, as `misleadsJava` explains.
    const defaults = type.kind === "uuid" ? { writeStatistics: parquet.writeStatistics ?? false } : {};
    return [field.id!, { ...defaults, ...own, compression: iceberg?.compression ?? own.compression }];
  });
  const { annotations, fieldIds, listLayout, mapLayout, ...unpinned } = parquet;
  // Files without any ids are read by the table's name mapping, like imported ones.
  return {
    ...unpinned,
    fieldIds: fieldIds === "none" ? fieldIds : "all",
    useDeprecatedInt96Timestamps: false,
    columns: Object.fromEntries(columns),
  };
}

function dataFileOptions(fields: Field[], options: WriterOptions): WriterOptions {
  const { avro, orc, iceberg } = options;
  const codec = iceberg?.compression;
  return {
    parquet: parquetOptionsOf(fields, options),
    avro: {
      ...avro,
      compression: codec === "gzip" ? "deflate" : (codec ?? avro?.compression),
      icebergTimestamps: true,
      nullBranch: "first",
      decimalStorage: "fixed",
    },
    orc: {
      ...orc,
      compression: codec === "gzip" ? "zlib" : (codec ?? orc?.compression),
      // Iceberg's Java reader would move the days before 1582 to the Julian calendar.
      writeCalendar: false,
    },
  };
}

/** A name mapping gives each name one id, whatever the age of a file. */
function checkNamesAreUnique(schemas: Field[][]): void {
  const ids = new Map<string, number | undefined>();
  for (const { field, path } of walkFields(schemas.flat())) {
    const key = `${path.at(-2)?.id} ${field.name}`;
    if ((ids.get(key) ?? field.id) !== field.id) {
      throw badSpec(
        `The history gives the name ${pathName(path)} to two fields, which files without ids cannot tell apart. Remove "fieldIds".`,
      );
    }
    ids.set(key, field.id);
  }
}

export interface DataLayout extends FileLayout, Pick<Append, "schemaId" | "specId"> {
  format: DataFormat;
  tuple: TupleField[];
  metricsOptions: WriterOptions["iceberg"];
}

/** How rows are written to the files of a snapshot. */
export function dataLayoutOf(
  plan: RowPlan,
  history: History,
  { schemaId, specId, format }: Append,
): DataLayout {
  if (format === "parquet" && plan.writerOptions.parquet?.fieldIds === "none")
    checkNamesAreUnique(history.schemas);
  const rows = { ...plan, writerOptions: dataFileOptions(plan.fields, plan.writerOptions) };
  const tuple = tupleFieldsOf(history.partitionSpecs[specId]!, history.schemas[schemaId]!);
  const partitionKeys = tuple.length > 0 ? recipeOf("icebergKeys", tuple) : undefined;
  const meter = recipeOf("icebergMeter", rows.fields);
  return {
    rows,
    stored: rows,
    format,
    schemaId,
    specId,
    tuple,
    partitionKeys,
    meter,
    metricsOptions: plan.writerOptions.iceberg,
  };
}

/** As in files that were imported from Hive. A file needs at least one column. */
function withoutPartitionColumns(layout: DataLayout): DataLayout {
  const { rows, tuple } = layout;
  const givenIds = tuple
    .filter(({ transform }) => transform.kind === "identity")
    .map(({ source }) => source.id);
  const kept = [...rows.fields.keys()].filter((position) => !givenIds.includes(rows.fields[position]!.id!));
  const stored = kept.length > 0 ? selectColumns(rows, kept) : rows;
  return { ...layout, stored, meter: recipeOf("icebergMeter", stored.fields) };
}

export function appendLayout({ evolution, writerOptions }: TablePlan, index: number): DataLayout {
  const { history, appends } = evolution!;
  const layout = dataLayoutOf({ ...appends[index]!, writerOptions }, history, history.appends[index]!);
  return writerOptions.iceberg?.writePartitionColumns === false ? withoutPartitionColumns(layout) : layout;
}
