import { cpus, release, totalmem, type } from "node:os";
import { run } from "../test/support/process.ts";
import { pythonInterpreter } from "../test/support/python.ts";
import { bytesPerSecond } from "./contenders.ts";
import { type Result, type Target, THREADS } from "./suite.ts";

const PRINT_VERSIONS = `
import importlib.metadata as metadata, platform
packages = ["numpy", "pyarrow", "polars", "duckdb", "chdb", "fastavro", "mimesis"]
print("Python", platform.python_version(), end="")
for name in packages: print(",", name, metadata.version(name), end="")`;

export async function describeMachine(runs: number, disk: string): Promise<string> {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `${cpus().length} x ${cpus()[0]?.model}, ${memory}, ${type()} ${release()} ${process.arch}`,
    `Node ${process.versions.node}, ${await run(await pythonInterpreter(), ["-c", PRINT_VERSIONS])}`,
    `Whole process, ${THREADS} threads, to ${disk}; medians of interleaved runs: ${runs}`,
  ].join("\n");
}

/** A Markdown table whose columns also line up as plain text. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]!.length)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

export function describeResults(results: Result[]): string {
  const rows = results.map((result) => [
    result.name,
    result.seconds.toFixed(3),
    `${result.fastestSeconds.toFixed(3)} to ${result.slowestSeconds.toFixed(3)}`,
    (result.cpuSeconds / result.seconds).toFixed(2),
    (result.peakBytes / 1e6).toFixed(0),
    (result.outputBytes / 1e6).toFixed(1),
    (bytesPerSecond(result) / 1e6).toFixed(0),
  ]);
  return table(["", "seconds", "spread", "busy cores", "peak MB", "output MB", "MB/s"], rows);
}

export function describeTarget(target: Target): string {
  const [bound, met] =
    "atLeast" in target
      ? [`at least ${target.atLeast}`, target.value >= target.atLeast]
      : [`at most ${target.atMost}`, target.value <= target.atMost];
  const value = Number(target.value.toPrecision(3));
  return `- ${target.name}: ${value}${target.unit} (target ${bound}${target.unit}): ${met ? "met" : "MISSED"}`;
}
