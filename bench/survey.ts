// Runs the commands, the library, each format and each codec on awkward data, and lists what lags behind its neighbours.
// Usage: npm run build && npx tsx bench/survey.ts [PATTERN] [--scale FACTOR] [--growth] [--servers] [--postgres] [--folder PATH]
// PATTERN is a regular expression for cells, which have names such as wide/generate/parquet.
// --growth also runs each cell at a tenth of the size. --servers adds HDFS and S3, and --postgres PostgreSQL,
// which it starts on loopback.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { batches } from "../src/commands/rows.ts";
import type { ColumnData } from "../src/index.ts";
import { ROOT, withFolder } from "../test/support/paths.ts";
import { run } from "../test/support/process.ts";
import { THREADS } from "./suite.ts";
import { type Cell, cellGroupsOf, nameOf } from "./survey-cells.ts";
import { featureGroupsOf } from "./survey-features.ts";
import {
  type Figures,
  GROWTH_FACTOR,
  printFigures,
  printFiguresHeading,
  printGrowth,
  printLags,
  type Size,
  type Usage,
} from "./survey-report.ts";
import { type Store, withDatabase, withStores } from "./survey-servers.ts";
import { WORKLOADS, type Workload } from "./workloads/awkward.ts";

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "1" },
    growth: { type: "boolean" },
    servers: { type: "boolean" },
    postgres: { type: "boolean" },
    folder: { type: "string" },
  },
});
const pattern = new RegExp(positionals[0] ?? "");

interface Servers {
  stores?: Store[];
  database?: Store;
}

/** Counts slots at every depth, null or not, and the bytes of their values. */
function addSize(size: Size, column: ColumnData): void {
  size.values += column.length;
  if (column.kind === "fixed") size.bytes += column.values.byteLength;
  if (column.kind === "bytes") size.bytes += column.data.length;
  if (column.kind === "list") addSize(size, column.elements);
  if (column.kind === "struct") for (const field of column.fields) addSize(size, field);
}

async function sizeOf(spec: string): Promise<Size> {
  const size = { bytes: 0, values: 0 };
  for await (const { columns } of batches(spec)) for (const column of columns) addSize(size, column);
  return size;
}

async function usageOf({ args, env, prepare }: Cell): Promise<Usage> {
  await prepare?.();
  const command = [join(ROOT, "bench/measure.py"), `${THREADS}`, process.execPath, ...args];
  return JSON.parse(
    await run("python3", ["-S", ...command], { env: { ...env, NODE_EXTRA_CA_CERTS: undefined } }),
  );
}

async function* surveyWorkload(
  base: Workload,
  scale: number,
  folder: string,
  { stores = [], database }: Servers,
): AsyncGenerator<Figures> {
  const workload = {
    ...base,
    rowCount: Math.ceil(base.rowCount * scale),
    fileCount: base.fileCount && Math.ceil(base.fileCount * scale),
  };
  const spec = join(folder, `${workload.name}.json`);
  const files = join(folder, "files");
  const { rowCount, defaultNullRatio, columns } = workload;
  writeFileSync(spec, JSON.stringify({ numRows: rowCount, defaultNullRatio, columns }));
  let size: Size | undefined;
  const featureGroups = workload.features ? featureGroupsOf(workload, spec, files, database) : [];
  for (const group of [...cellGroupsOf(workload, spec, files, stores), ...featureGroups]) {
    const chosen = group.filter(
      (cell) => pattern.test(nameOf(cell)) && !base.without?.includes(cell.operation),
    );
    if (chosen.length === 0) continue;
    size ??= await sizeOf(spec);
    mkdirSync(files);
    if (chosen[0] !== group[0]) await usageOf(group[0]!);
    for (const cell of chosen) yield { cell, ...size, ...(await usageOf(cell)) };
    rmSync(files, { recursive: true });
  }
}

async function survey(
  workloads: Workload[],
  servers: Servers,
): Promise<{ small: Figures[]; large: Figures[] }> {
  async function measure(scale: number, show?: (figures: Figures) => void): Promise<Figures[]> {
    const results: Figures[] = [];
    for (const workload of workloads) {
      await withFolder(async (folder) => {
        for await (const figures of surveyWorkload(workload, scale, folder, servers)) {
          results.push(figures);
          show?.(figures);
        }
      }, flags.folder);
    }
    return results;
  }
  const scale = Number(flags.scale);
  const small = flags.growth ? await measure(scale / GROWTH_FACTOR) : [];
  return { small, large: await measure(scale, printFigures) };
}

printFiguresHeading();
const local = WORKLOADS.filter(({ onServers }) => !onServers);
const surveys = [
  await (flags.postgres
    ? withDatabase(flags.folder, (database) => survey(local, { database }))
    : survey(local, {})),
];
if (flags.servers) {
  // The servers start only now, so that they take nothing from the other workloads.
  const workloads = WORKLOADS.filter(({ onServers }) => onServers);
  surveys.push(await withStores(flags.folder, (stores) => survey(workloads, { stores })));
}
const large = surveys.flatMap((one) => one.large);
printLags(large);
if (flags.growth)
  printGrowth(
    surveys.flatMap((one) => one.small),
    large,
  );
