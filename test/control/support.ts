import { loadDataset } from "../../src/spec/load.ts";
import type { Sandbox } from "../cli/sandbox.ts";
import { problemsOf } from "../spec/support.ts";

/** The cells of each line that the command prints. */
export async function printed(sandbox: Sandbox, args: string[], delimiter: string): Promise<string[][]> {
  const { status, stdout, stderr } = await sandbox.start([...args, "-o", "-"]).ended;
  if (status !== 0) throw new Error(stderr);
  const lines = stdout.toString().split("\n").slice(0, -1);
  return lines.map((line) => line.split(delimiter));
}

/** The text of each column that these fields give. */
export async function printedColumns(sandbox: Sandbox, fields: object[], flags = ["-n", "2000"]) {
  sandbox.useSpec({ fields });
  const rows = await printed(sandbox, ["-c", "spec.json", ...flags], "\t");
  return rows[0]!.map((_, column) => rows.map((row) => row[column]!));
}

export function distinct(values: unknown[]): unknown[] {
  return [...new Set(values)].sort();
}

export async function messagesOf(fields: unknown[]): Promise<string[]> {
  return (await problemsOf(() => loadDataset({ fields }))).map(({ message }) => message);
}
