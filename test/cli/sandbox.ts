import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test as plainTest } from "vitest";
import { CLI, withFolder } from "../support/paths.ts";

/** Large enough to be spread over threads. */
export const EVENTS = {
  name: "events",
  numRows: 100_000,
  writerOptions: { rowGroupSize: 4096 },
  columns: [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "status", type: "string", set: ["NEW", "PAID", "SHIPPED"] },
    { name: "day", type: "date", min: "2024-02-28", max: "2024-03-01", nullRatio: 0 },
    { name: "ts", type: "timestamptz(us)" },
    { name: "amount", type: "decimal(18,2)" },
    { name: "note", type: "string" },
    { name: "tags", type: "list<int32>" },
  ],
};

interface Launch {
  env?: NodeJS.ProcessEnv;
  /** A shell command that runs before the program, in the same process. */
  prelude?: string;
}

export interface Ended {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

async function expectSuccess(running: Promise<Ended>): Promise<Ended> {
  const ended = await running;
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

async function expectFailure(running: Promise<Ended>, message: RegExp): Promise<void> {
  const { status, stdout, stderr } = await running;
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([status, stdout.length]).toEqual([2, 0]);
}

/** A folder that holds spec.json, and in which the built command runs. */
export class Sandbox {
  readonly folder: string;
  readonly children: ChildProcessWithoutNullStreams[] = [];

  constructor(folder: string) {
    this.folder = folder;
    this.useSpec(EVENTS);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  useSpec(spec: object): void {
    writeFileSync(this.path("spec.json"), JSON.stringify(spec));
  }

  start(args: string[], { env, prelude }: Launch = {}) {
    const shell = prelude ? ["sh", "-c", `${prelude}; exec "$@"`, "sh"] : [];
    const [program, ...rest] = [...shell, process.execPath, CLI, ...args];
    const child = spawn(program!, rest, { cwd: this.folder, env: { ...process.env, ...env } });
    this.children.push(child);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (data) => stdout.push(data));
    child.stderr.on("data", (data) => stderr.push(data));
    const ended: Promise<Ended> = once(child, "close").then(([status]) => ({
      status,
      stdout: Buffer.concat(stdout),
      stderr: Buffer.concat(stderr).toString(),
    }));
    return { child, ended };
  }

  /** Starts on spec.json, with flags that are split at spaces. */
  startSpec(flags: string, launch?: Launch) {
    return this.start(["-c", "spec.json", ...flags.split(" ").filter(Boolean)], launch);
  }

  succeeds(flags = "", launch?: Launch): Promise<Ended> {
    return expectSuccess(this.startSpec(flags, launch).ended);
  }

  fails(flags: string, message: RegExp, launch?: Launch): Promise<void> {
    return expectFailure(this.startSpec(flags, launch).ended, message);
  }

  runs(...args: string[]): Promise<Ended> {
    return expectSuccess(this.start(args).ended);
  }

  refuses(args: string[], message: RegExp): Promise<void> {
    return expectFailure(this.start(args).ended, message);
  }

  /** Every file and folder, hidden or not, but for the records of ownership. */
  entries(folder = "output"): string[] {
    const names = readdirSync(this.path(folder), { recursive: true, encoding: "utf8" });
    return names.filter((name) => !/^\.lakeproof($|\/[^.])/.test(name)).sort();
  }

  files(folder = "output"): string[] {
    return this.entries(folder).filter((name) => statSync(join(this.path(folder), name)).isFile());
  }

  digests(folder = "output"): Record<string, string> {
    const read = (name: string) => readFileSync(join(this.path(folder), name));
    return Object.fromEntries(
      this.files(folder).map((name) => [name, createHash("sha256").update(read(name)).digest("hex")]),
    );
  }
}

export const test = plainTest.extend<{ sandbox: Sandbox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  sandbox: ({}, use) =>
    withFolder(async (folder) => {
      const sandbox = new Sandbox(folder);
      await use(sandbox);
      for (const child of sandbox.children) child.kill("SIGKILL");
    }),
});
