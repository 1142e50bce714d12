import type { ParquetColumnOptions } from "../../schema/parquet-options.ts";
import type { WriterOptions } from "../../schema/writer-options.ts";
import type { Table } from "../../spec/dataset.ts";
import type { Append } from "../../spec/iceberg/history.ts";
import { appendedRows, historyOf } from "../../spec/iceberg/snapshots.ts";
import type { WriteSetup } from "../generate/write-rows.ts";

/** Iceberg's specification says how each type is stored, so a spec's own pins do not apply. */
function unpinned(column: ParquetColumnOptions): ParquetColumnOptions {
  return { ...column, physicalType: undefined, fixedLength: undefined, annotateInteger: undefined };
}

function dataFileOptions({ parquet = {}, avro, orc, iceberg }: WriterOptions): WriterOptions {
  const codec = iceberg?.compression;
  const columns = Object.entries(parquet.columns ?? {}).map(([id, column]) => [
    id,
    { ...unpinned(column), compression: codec ?? column.compression },
  ]);
  return {
    parquet: {
      ...parquet,
      compression: codec ?? parquet.compression,
      useDeprecatedInt96Timestamps: false,
      columns: Object.fromEntries(columns),
    },
    avro: {
      ...avro,
      compression: codec === "gzip" ? "deflate" : (codec ?? avro?.compression),
      icebergTimestamps: true,
    },
    orc: { ...orc, compression: codec === "gzip" ? "zlib" : (codec ?? orc?.compression) },
  };
}

/** How the data files of one of a table's appends are written. */
export function appendSetupOf(table: Table, append: Append): WriteSetup {
  const rows = appendedRows(table, historyOf(table), append);
  return { table: { ...rows, writerOptions: dataFileOptions(table.writerOptions) }, format: append.format };
}
