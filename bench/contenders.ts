import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, ROOT } from "../test/support/paths.ts";
import { type Contender, type Result, type Target, THREADS } from "./suite.ts";

export type Workload = "events" | "wide";

/** A workload's spec, by its path from the project's root. */
export function specOf(workload: Workload): string {
  return `bench/workloads/${workload}.json`;
}

export function rowsOf(workload: Workload): number {
  return JSON.parse(readFileSync(join(ROOT, specOf(workload)), "utf8")).numRows;
}

/** `lakeproof generate` on a spec, given by its path from the project's root. */
export function lakeproof(spec: string, flags: string[] = [], name = "lakeproof"): Contender {
  const command = [process.execPath, CLI, "-c", join(ROOT, spec), "--threads", `${THREADS}`, ...flags];
  return { name, command: ({ output }) => [...command, "-o", output] };
}

const RIVAL_NAMES = {
  pyarrow: "NumPy + PyArrow",
  pyarrow_parts: "NumPy + PyArrow, a file per core",
  polars: "NumPy + Polars",
  duckdb: "DuckDB",
  chdb: "chDB",
  pyiceberg: "NumPy + PyIceberg",
};

/** One of the `rivals/with_*.py` scripts, writing a workload. */
export function rival(tool: keyof typeof RIVAL_NAMES, workload: Workload, format: string): Contender {
  const job = [join(ROOT, `bench/rivals/with_${tool}.py`), workload, `${rowsOf(workload)}`, format];
  return {
    name: RIVAL_NAMES[tool],
    command: ({ python, output }) => [python, ...job, join(output, `${workload}.${format}`)],
  };
}

const WRITE_BLOCK_BYTES = 1 << 20;

/** The floor: as many bytes as the first contender wrote, with no work to make them. */
export const BARE_WRITE: Contender = {
  name: "bare write",
  command: ({ output, firstBytes }) => [
    "dd",
    "if=/dev/zero",
    `of=${join(output, "zeros")}`,
    `bs=${WRITE_BLOCK_BYTES}`,
    `count=${Math.ceil(firstBytes / WRITE_BLOCK_BYTES)}`,
  ],
};

/** How many times as fast as the fastest of the rivals. */
export function speedTarget(ours: Result, rivals: Result[], atLeast: number): Target {
  const fastest = rivals.reduce((best, next) => (next.seconds < best.seconds ? next : best));
  return { name: `speed against ${fastest.name}`, value: fastest.seconds / ours.seconds, unit: "x", atLeast };
}

export function memoryTarget({ name, peakBytes }: Result, atMostMegabytes: number): Target {
  return { name: `peak memory of ${name}`, value: peakBytes / 1e6, unit: " MB", atMost: atMostMegabytes };
}

export function bytesPerSecond({ outputBytes, seconds }: Result): number {
  return outputBytes / seconds;
}
