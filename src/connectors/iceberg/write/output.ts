import { LakeproofError, refuse, unsupported } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { Workspace } from "../../../batch/workspace.ts";
import { METADATA_FOLDER } from "../../../scan/files/iceberg-markers.ts";
import { assignFieldIds } from "../../../schema/field-ids.ts";
import { pathName, walkFields } from "../../../schema/traverse.ts";
import { Evolution } from "../../../spec/history/evolution.ts";
import { joinTerms } from "../../../spec/history/partitioning.ts";
import { mapConcurrently } from "../../../storage/concurrency.ts";
import { openStorage } from "../../../storage/open.ts";
import { type Entry, type Storage, stageWholeFile } from "../../../storage/storage.ts";
import { DEFAULT_OUTPUT, type GenerateOptions } from "../../../write/options.ts";
import type { Output } from "../../../write/output.ts";
import type { RowPlan, TablePlan } from "../../../write/row-plan.ts";
import { createRunId } from "../../../write/run-id.ts";
import {
  CommitRefusedError,
  type FirstNumbers,
  type NewTable,
  type TableDraft,
  type TableHome,
} from "../catalog/catalog.ts";
import type { WrittenDataFile } from "./data-file.ts";
import { dataFolderOf, writeDataFiles } from "./data-files.ts";
import { checkBatches } from "./file-sets.ts";
import { buildTable, type TableHistory } from "./new-table.ts";
import { partitionSpecJson, schemaJson } from "./schema-json.ts";
import { appendLayout } from "./settings.ts";

interface PendingTable extends TableHistory {
  draft: TableDraft;
  storage: Storage;
  /** Once a commit may have happened, the table's files must stay. */
  mayBeCommitted: boolean;
}

async function openHome(name: string, options: GenerateOptions): Promise<TableHome> {
  const { output = DEFAULT_OUTPUT, catalog, namespace } = options;
  if (catalog !== undefined) {
    const { openRestHome } = await import("../catalog/rest.ts");
    return openRestHome([...namespace!.split("."), name], { ...options, catalog });
  }
  const { openFolderHome } = await import("../catalog/folder.ts");
  return openFolderHome((await openStorage(output)).locate(name));
}

/** Refuses at once if the table may not be replaced. */
async function draftTable(table: TablePlan, options: GenerateOptions): Promise<PendingTable> {
  const { history, changing } = table.evolution!;
  if (changing) checkBatches(changing, history);
  const home = await openHome(table.name, options);
  const { formatVersion, schemas, partitionSpecs } = history;
  const beginning = { schema: schemaJson(schemas[0]!, 0), spec: partitionSpecJson(partitionSpecs[0]!, 0) };
  const draft = await home.draft({ formatVersion, overwrite: options.overwrite ?? false }, beginning);
  const storage = await openStorage(draft.location);
  return {
    history,
    timeline: changing?.changes.timeline,
    name: home.name,
    draft,
    storage,
    mayBeCommitted: false,
  };
}

/** Writes the manifests and their lists, in one staging, since each staging costs a listing. */
async function writeManifests(
  workspace: Workspace,
  pending: PendingTable,
  files: WrittenDataFile[],
  runId: string,
): Promise<NewTable> {
  const { draft, storage } = pending;
  const staging = storage.stage();
  try {
    const table = await buildTable(workspace, pending, draft.first, files, async (fileName, bytes) => {
      const path = `${METADATA_FOLDER}/${runId}-${fileName}`;
      await stageWholeFile(staging, path, bytes);
      return `${draft.location}/${path}`;
    });
    await staging.publish();
    return table;
  } finally {
    await staging.discard();
  }
}

async function removeRun(storage: Storage, runId: string): Promise<void> {
  const isOwn = ({ path }: Entry) => path.includes(runId);
  for (const folder of [dataFolderOf(runId), METADATA_FOLDER]) {
    await mapConcurrently(await storage.listBelow(folder, isOwn), ({ path }) => storage.remove(path));
  }
}

async function commitTable(pending: PendingTable, table: NewTable): Promise<void> {
  pending.mayBeCommitted = true;
  try {
    await pending.draft.commit(table);
  } catch (error) {
    pending.mayBeCommitted = !(error instanceof CommitRefusedError);
    throw error;
  }
}

/** Commits each table, with all of its history, at one stroke. `dataFiles` are those of all parts, in any order. */
async function commitTables(
  tables: PendingTable[],
  dataFiles: WrittenDataFile[],
  runId: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const workspace = new Workspace();
  // Rows inherit their ids in this order. Without the extension, a part's first file comes before its further ones.
  const stemOf = ({ path }: WrittenDataFile) => path.slice(0, path.lastIndexOf("."));
  const sorted = dataFiles.toSorted((first, second) => (stemOf(first) < stemOf(second) ? -1 : 1));
  const built: NewTable[] = [];
  for (const [index, pending] of tables.entries()) {
    const files = sorted.filter(({ table }) => table === index);
    built.push(await writeManifests(workspace, pending, files, runId));
  }
  signal?.throwIfAborted();
  const committed: string[] = [];
  try {
    for (const [index, pending] of tables.entries()) {
      await commitTable(pending, built[index]!);
      committed.push(pending.name);
      await pending.storage.clearLeftovers([dataFolderOf(runId), `${METADATA_FOLDER}/`]);
      if (!pending.draft.earlier) continue;
      const { removeReplacedFiles } = await import("./remove-replaced.ts");
      await removeReplacedFiles(workspace, pending.draft);
    }
    return committed;
  } catch (error) {
    if (committed.length === 0 || !(error instanceof LakeproofError)) throw error;
    throw new LakeproofError(`${error.message}\nAlready committed: ${committed.join(", ")}.`, {
      cause: error,
    });
  }
}

/** Only files bring these, since a spec has none. */
const UNWRITTEN_TYPES = ["null", "duration", "interval"];

/** A new table of one append. Its fields get new ids, and need no defaults, since every row is written whole. */
function tableOf(rows: RowPlan, { partitionBy = [] }: GenerateOptions): TablePlan {
  const fields = structuredClone(rows.fields);
  for (const { field, path } of walkFields(fields)) {
    if (UNWRITTEN_TYPES.includes(field.type.kind)) {
      const column = pathName(path);
      const problem = `Column ${column} has the type ${field.type.kind}, which is not written to Iceberg tables.`;
      throw unsupported(`${problem} Leave it out with ${option("columns")}.`, { column });
    }
    delete field.initialDefault;
    delete field.writeDefault;
  }
  assignFieldIds(fields);
  const evolution = new Evolution({ columns: [], firstRow: rows.firstRow }, undefined, fields);
  evolution.partition(joinTerms(partitionBy), true);
  evolution.append(rows.rowCount, "parquet", []);
  const append = { ...rows, fields: evolution.fields };
  return { ...append, evolution: { history: evolution.history, appends: [append] } };
}

export const TABLE_OUTPUT: Output<WrittenDataFile[]> = {
  tableOf,
  layoutOf: (table) => appendLayout(table, table.evolution!.appends.length - 1),

  async prepare(run) {
    const { dataset, options, job } = run;
    if (options.shard) {
      refuse(
        `An Iceberg table takes all its parts in one commit. Use ${option("files")}, or lakeproof mapreduce.`,
        "files",
      );
    }
    const runId = job?.runId ?? createRunId();
    const tables: PendingTable[] = [];
    for (const table of dataset.tables) tables.push(await draftTable(table, options));
    const places = tables.map(({ draft }) => draft.location);
    const firstNumbers = tables.map(({ draft }) => draft.first);
    return {
      places,
      shared: firstNumbers,
      write: () => writeDataFiles(run, runId, places, firstNumbers),
      commit: async (parts) => ({ tables: await commitTables(tables, parts.flat(), runId, options.signal) }),
      async release() {
        for (const { storage, mayBeCommitted } of tables)
          if (!mayBeCommitted) await removeRun(storage, runId);
      },
    };
  },

  writeShard: (run) => writeDataFiles(run, run.job.runId, run.places, run.shared as FirstNumbers[]),
};
