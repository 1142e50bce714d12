import { type Cell, nameOf } from "./survey-cells.ts";
import { ORDINARY } from "./workloads/awkward.ts";

export interface Size {
  bytes: number;
  values: number;
}

export interface Usage {
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
}

export interface Figures extends Size, Usage {
  cell: Cell;
}

export const GROWTH_FACTOR = 10;
const LAG_FACTOR = 3;
/** These read a footer or a sample, however much data follows. */
const PARTIAL_READS = ["inspect", "infer", "infer-delta", "infer-postgres"];
const WORST_SHOWN = 3;

function printLine(name: string, figures: string[]): void {
  console.log(name.padEnd(44) + figures.map((figure) => figure.padStart(12)).join(""));
}

function printHeading(title: string, columns: string[]): void {
  console.log();
  printLine(title, columns);
}

function formatFactor(factor: number): string {
  return `${factor.toFixed(1)}x`;
}

export function printFiguresHeading(): void {
  printHeading("Cell", ["s", "CPU s", "ns/byte", "ns/value", "peak MB"]);
}

export function printFigures({ cell, seconds, cpuSeconds, peakBytes, bytes, values }: Figures): void {
  const times = [seconds, cpuSeconds].map((time) => time.toFixed(2));
  const nanoseconds = [bytes, values].map((count) => ((cpuSeconds * 1e9) / count).toFixed(1));
  printLine(nameOf(cell), [...times, ...nanoseconds, (peakBytes / 1e6).toFixed(0)]);
}

/** Against the median of the other formats, codecs or storages. */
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

/** Against the operation without its option or connector: `verify-where` against `verify`. */
function lagBehindPlain(one: Figures, all: Figures[]): number {
  const name = nameOf({ ...one.cell, operation: one.cell.operation.split("-")[0]! });
  return one.cpuSeconds / (all.find(({ cell }) => nameOf(cell) === name) ?? one).cpuSeconds;
}

export function printLags(all: Figures[]): void {
  printHeading(`Over ${LAG_FACTOR}x behind`, ["variants", "ordinary", "plain"]);
  const lagging = all
    .map((one) => ({
      one,
      lags: [lagAmongVariants(one, all), lagAmongWorkloads(one, all), lagBehindPlain(one, all)],
    }))
    .filter(({ lags }) => Math.max(...lags) > LAG_FACTOR)
    .sort((left, right) => Math.max(...right.lags) - Math.max(...left.lags));
  for (const { one, lags } of lagging) printLine(nameOf(one.cell), lags.map(formatFactor));
}

/** Lists the cells whose time or memory grows faster than the job, and those that come nearest to it. */
export function printGrowth(small: Figures[], large: Figures[]): void {
  const growths = large.map(({ cell, cpuSeconds, peakBytes }, index) => ({
    name: nameOf(cell),
    time: cpuSeconds / small[index]!.cpuSeconds,
    memory: peakBytes / small[index]!.peakBytes,
  }));
  function print(title: string, chosen: typeof growths): void {
    printHeading(title, ["time", "memory"]);
    for (const { name, time, memory } of chosen) printLine(name, [time, memory].map(formatFactor));
  }
  const faster = growths.filter(({ time, memory }) => Math.max(time, memory) > GROWTH_FACTOR);
  print(`${faster.length} of ${growths.length} grow over ${GROWTH_FACTOR}x`, faster);
  for (const figure of ["time", "memory"] as const) {
    const worst = growths.toSorted((left, right) => right[figure] - left[figure]);
    print(`Most growth of ${figure}`, worst.slice(0, WORST_SHOWN));
  }
}
