import { badInput } from "../../../base/error.ts";
import { Audit } from "../../../filter/audit/audit.ts";
import { refuseIcebergMirror } from "../../../scan/files/table-formats.ts";
import { refuseFileOptions, type ScanOptions } from "../../../scan/options.ts";
import { planQuery } from "../../../scan/query.ts";
import type { PlanOptions } from "../../../scan/reading.ts";
import type { ScanPlan } from "../../../scan/scan.ts";
import { TASK_BYTES } from "../../../scan/tasks.ts";
import { type Field, isNested } from "../../../schema/types.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import { TableClaims } from "./claims.ts";
import type { EqualityDeletes } from "./deletes.ts";
import { planDataFiles } from "./plan-files.ts";
import { type TableSchemas, withPath } from "./schemas.ts";
import { type OpenTable, openTable } from "./table.ts";

const MISSING_IDS =
  "The file's columns lack field ids and the table has no name mapping, so engines disagree on what it holds. Set the table's property schema.name-mapping.default.";

/** Opens a place that `isIcebergTable` has recognised. */
export async function openScannedTable(place: string, options: ScanOptions): Promise<OpenTable> {
  refuseFileOptions(options, `${place} is an Iceberg table`);
  const table = await openTable(place, options);
  if (table.folder === place) await refuseIcebergMirror(place, table.source, options.signal);
  return table;
}

/** Equality deletes compare their columns whether or not those are wanted, or still in the table. */
function withKeyFields(fields: Field[], equalities: EqualityDeletes[], schemas: TableSchemas): Field[] {
  const ids = new Set(equalities.flatMap(({ fieldIds }) => fieldIds));
  return [...ids].reduce((all, id) => {
    const path = schemas.pathTo(id);
    const isKey = path?.every(({ type }, depth) =>
      depth < path.length - 1 ? type.kind === "struct" : !isNested(type),
    );
    if (path && isKey) return withPath(all, path);
    throw badInput(
      `The table has equality deletes on the field ${id}, which is no plain column of any of its schemas. Compact the table.`,
    );
  }, fields);
}

export async function planScan(place: string, options: PlanOptions, pool: WorkerPool): Promise<ScanPlan> {
  const { signal, meter, limit } = options;
  const table = await openScannedTable(place, options);
  const { schemas, snapshot, state } = table;
  const query = await planQuery(schemas.columns(options.columns), options);
  // The worker starts on another core while this one reads the manifests.
  if (limit === undefined && Number(snapshot?.summary["total-files-size"]) >= TASK_BYTES) pool.warmUp();
  const { workspace } = pool;
  const claims = options.audits ? new TableClaims(workspace, query.readFields) : undefined;
  const wanted = { filter: query.filter, columns: query.readFields, signal, claims };
  const { files, equalities } = await planDataFiles(workspace, table, wanted);
  const nameMapping = schemas.nameMapping();
  return {
    scan: {
      ...query,
      readFields: withKeyFields(query.readFields, equalities, schemas),
      trustsIds: true,
      nameMapping,
      missingIdsMessage: nameMapping ? undefined : MISSING_IDS,
      text: { keepsCalendar: true },
      masks: recipeOf("icebergDeletes", equalities),
    },
    files: files.map(({ path, byteLength, format, spec, partition, deletes, claims }) => ({
      path,
      name: path,
      byteLength,
      format,
      meter,
      identities: spec.identitiesOf(partition),
      deletes,
      claims,
    })),
    audit: claims && new Audit(claims.wrongTotals(table)),
    format: "iceberg",
    table: state,
  };
}
