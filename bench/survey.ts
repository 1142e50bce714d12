// Runs every local command, format and codec on awkward data, and lists what lags behind its neighbours.
// Usage: npm run build && npx tsx bench/survey.ts [PATTERN] [--scale FACTOR] [--growth] [--folder PATH]
// PATTERN is a regular expression for cells, which have names such as wide/generate/parquet.
// --growth runs each cell again at ten times the size.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { ColumnData } from "../src/index.ts";
import { batches } from "../src/jobs/library/iterate.ts";
import { ROOT, withFolder } from "../test/support/paths.ts";
import { run } from "../test/support/process.ts";
import { THREADS } from "./suite.ts";
import { type Cell, cellGroupsOf, nameOf } from "./survey-cells.ts";
import { ORDINARY, WORKLOADS, type Workload } from "./workloads/awkward.ts";

interface Size {
  bytes: number;
  values: number;
}

interface Figures extends Size {
  cell: Cell;
  cpuSeconds: number;
  peakBytes: number;
}

const LAG_FACTOR = 3;
const GROWTH_FACTOR = 10;
/** These read a footer or a sample, however much data follows. */
const PARTIAL_READS = ["inspect", "infer"];

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "1" },
    growth: { type: "boolean" },
    folder: { type: "string" },
  },
});
const pattern = new RegExp(positionals[0] ?? "");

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

async function usageOf({ args }: Cell): Promise<Pick<Figures, "cpuSeconds" | "peakBytes">> {
  const command = [join(ROOT, "bench/measure.py"), `${THREADS}`, process.execPath, ...args];
  return JSON.parse(await run("python3", ["-S", ...command], { env: { NODE_EXTRA_CA_CERTS: undefined } }));
}

function printLine(name: string, figures: string[]): void {
  console.log(name.padEnd(40) + figures.map((figure) => figure.padStart(12)).join(""));
}

function printFigures({ cell, cpuSeconds, peakBytes, bytes, values }: Figures): void {
  const nanoseconds = [bytes, values].map((count) => ((cpuSeconds * 1e9) / count).toFixed(1));
  printLine(nameOf(cell), [cpuSeconds.toFixed(2), ...nanoseconds, (peakBytes / 1e6).toFixed(0)]);
}

async function surveyWorkload(base: Workload, scale: number, folder: string): Promise<Figures[]> {
  const workload = { ...base, fileCount: base.fileCount && Math.ceil(base.fileCount * scale) };
  const spec = join(folder, `${workload.name}.json`);
  const files = join(folder, "files");
  writeFileSync(spec, JSON.stringify({ numRows: Math.ceil(base.rowCount * scale), columns: base.columns }));
  const results: Figures[] = [];
  let size: Size | undefined;
  for (const group of cellGroupsOf(workload, spec, files)) {
    const chosen = group.filter((cell) => pattern.test(nameOf(cell)));
    if (chosen.length === 0) continue;
    size ??= await sizeOf(spec);
    mkdirSync(files);
    if (chosen[0] !== group[0]) await usageOf(group[0]!);
    for (const cell of chosen) {
      results.push({ cell, ...size, ...(await usageOf(cell)) });
      printFigures(results.at(-1)!);
    }
    rmSync(files, { recursive: true });
  }
  return results;
}

async function survey(scale: number): Promise<Figures[]> {
  printLine(`\nAt scale ${scale}`.padEnd(41), ["CPU s", "ns/byte", "ns/value", "peak MB"]);
  const results: Figures[] = [];
  for (const workload of WORKLOADS) {
    results.push(...(await withFolder((folder) => surveyWorkload(workload, scale, folder), flags.folder)));
  }
  return results;
}

/** Against the median of the other formats and codecs. */
function lagAmongVariants(one: Figures, all: Figures[]): number {
  const times = all
    .filter(({ cell }) => cell.workload === one.cell.workload && cell.operation === one.cell.operation)
    .map(({ cpuSeconds }) => cpuSeconds)
    .sort((left, right) => left - right);
  return one.cpuSeconds / times[(times.length - 1) >> 1]!;
}

/** Against the same work on ordinary data, by the byte or by the value, whichever is kinder. */
function lagAmongWorkloads(one: Figures, all: Figures[]): number {
  const ordinary = all.find(({ cell }) => nameOf(cell) === nameOf({ ...one.cell, workload: ORDINARY }));
  if (!ordinary || one.cell.workload.overhead) return 1;
  const amount = Math.max(one.bytes / ordinary.bytes, one.values / ordinary.values);
  return one.cpuSeconds / ordinary.cpuSeconds / (PARTIAL_READS.includes(one.cell.operation) ? 1 : amount);
}

function printLags(all: Figures[]): void {
  printLine(`\nOver ${LAG_FACTOR}x behind`.padEnd(41), ["formats", "ordinary"]);
  const lagging = all
    .map((one) => ({ one, lags: [lagAmongVariants(one, all), lagAmongWorkloads(one, all)] }))
    .filter(({ lags }) => Math.max(...lags) > LAG_FACTOR)
    .sort((left, right) => Math.max(...right.lags) - Math.max(...left.lags));
  for (const { one, lags } of lagging) printLine(nameOf(one.cell), lags.map(formatFactor));
}

function formatFactor(factor: number): string {
  return `${factor.toFixed(1)}x`;
}

function printGrowth(small: Figures[], large: Figures[]): void {
  printLine(`\nAt ${GROWTH_FACTOR} times the size`.padEnd(41), ["time", "memory"]);
  for (const [index, { cell, cpuSeconds, peakBytes }] of small.entries()) {
    const factors = [large[index]!.cpuSeconds / cpuSeconds, large[index]!.peakBytes / peakBytes];
    printLine(nameOf(cell), factors.map(formatFactor));
  }
}

const results = await survey(Number(flags.scale));
printLags(results);
if (flags.growth) printGrowth(results, await survey(Number(flags.scale) * GROWTH_FACTOR));
