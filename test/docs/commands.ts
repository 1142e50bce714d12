import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { createProgram, runProgram } from "../../src/cli/program.ts";
import { CLI } from "../support/paths.ts";
import { provideFiles } from "./project.ts";

const EXIT_DIFFERENT = 1;
const FUNCTIONS = `set -o pipefail
lakeproof() { "$NODE" "$CLI" "$@"; }
duckdb() { "$NODE" "$DUCKDB" "$@"; }
`;
const VARIABLES = { NODE: process.execPath, CLI, DUCKDB: join(import.meta.dirname, "duckdb-command.mjs") };
const WRITTEN_FILE = /^lakeproof (?:infer .*-o|convert \S+) (\w\S*)/;

/** An example that names an address, a job, a database or an outside reader is never run. */
export const NEEDS_SERVER = /:\/\/|\bmapreduce\b|\bpg_dump\b|\btest-reader\b/i;

/** The lines of a block that call lakeproof or DuckDB, without their comments. */
export function commandsIn(block: string): string[] {
  const lines = block.replaceAll("\\\n", "").split("\n");
  return lines
    .map((line) => line.replace(/^(\$ )?(npm ci && )?(npx )?/, "").replace(/ +#.*/, ""))
    .filter((line) => /(^|\| )(lakeproof|duckdb) /.test(line));
}

/** Keeps an example small and inside its folder, and gives it values for what only the reader knows. */
function tamed(command: string): string {
  const small = command
    .replace(/ -n [\d_]{6,}/, " -n 2000")
    .replace(/ --size \w+/, " --size 200kB")
    .replace(/ --scale \d+/, " --scale 2")
    .replace(/ --snapshot \d+/, " --snapshot main")
    .replaceAll(/ [/~]/g, " ./")
    .replaceAll(/\$[A-Z_]+/g, "0");
  if (small.startsWith("lakeproof bench -c")) return `${small} -n 500 --runs 1 -p 1`;
  return small.startsWith("lakeproof bench") ? `${small} --runs 1` : small;
}

/** Has the command line take the flags, and stops it before it acts. */
export async function checkFlags(command: string): Promise<void> {
  const words = command.split("lakeproof ")[1].split(/ \| | > \S+\.json$/)[0];
  const args = tamed(words)
    .match(/"[^"]*"|'[^']*'|\S+/g)
    .map((word) => word.replace(/^["']|["']$/g, ""));
  const stop = new Error("The flags are fine.");
  const program = createProgram(AbortSignal.abort()).hook("preAction", () => {
    throw stop;
  });
  await expect(runProgram(program, args), command).rejects.toBe(stop);
}

/** Gives the standard output. `verify` and `diff` may find a difference, since no pipeline has run. */
export async function runCommand(folder: string, command: string): Promise<string> {
  await provideFiles(folder, command);
  const written = WRITTEN_FILE.exec(command)?.[1];
  if (written) rmSync(join(folder, written), { force: true, recursive: true });
  const child = spawn("bash", ["-c", FUNCTIONS + tamed(command)], {
    cwd: folder,
    env: { ...process.env, ...VARIABLES },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const isVerdict = /^lakeproof (verify|diff)/.test(command) && status === EXIT_DIFFERENT;
  expect(isVerdict ? 0 : status, `${command}\n${stderr}`).toBe(0);
  return stdout;
}
