import type { ParquetColumnOptions, ParquetOptions } from "../../../schema/parquet-options.ts";
import { leavesOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import type { WriterOptions } from "../../../schema/writer-options.ts";
import type { DataFormat } from "../../../spec/history/history.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import type { FileLayout } from "../../../write/file-layout.ts";
import type { TablePlan } from "../../../write/row-plan.ts";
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
  return { ...unpinned, useDeprecatedInt96Timestamps: false, columns: Object.fromEntries(columns) };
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
    orc: { ...orc, compression: codec === "gzip" ? "zlib" : (codec ?? orc?.compression) },
  };
}

/** How the data files of one of a table's appends are written. */
export function appendLayout(
  table: TablePlan,
  index: number,
): FileLayout & { format: DataFormat; tuple: TupleField[] } {
  const { history, appends } = table.evolution!;
  const { schemaId, specId, format } = history.appends[index]!;
  const schema = history.schemas[schemaId]!;
  const rows = { ...appends[index]!, writerOptions: dataFileOptions(schema, table.writerOptions) };
  const tuple = tupleFieldsOf(history.partitionSpecs[specId]!, schema);
  const partitionKeys = tuple.length > 0 ? recipeOf("icebergKeys", tuple) : undefined;
  return { rows, stored: rows, format, tuple, partitionKeys, meter: recipeOf("icebergMeter", rows.fields) };
}
