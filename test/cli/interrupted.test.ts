import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { generate, verify } from "../../src/index.ts";
import { EVENTS, type Sandbox, test } from "./sandbox.ts";

const PRELOAD = `--require ${JSON.stringify(join(import.meta.dirname, "signal-at-step.cjs"))}`;
const SPEC = { ...EVENTS, numRows: 300, columns: EVENTS.columns.slice(0, 4) };
const SEEDS = [1, 2];
const SIGNALS = ["SIGTERM", "SIGINT", "SIGKILL"];

/** `isAtomic` where a single step puts all of the output in place. */
const WRITERS = [
  { command: "-c SEED.json", target: "events.parquet", isAtomic: true },
  { command: "-c SEED.json --files 3", target: "events", isAtomic: false },
  { command: "-c SEED.json --partition-by status", target: "events", isAtomic: false },
  { command: "-c SEED.json --shard 0/1", target: "events", isAtomic: true },
  { command: "-c SEED.json -f iceberg", target: "events", isAtomic: true },
  { command: "convert SEED/events.parquet output/events.orc", target: "events.orc", isAtomic: true },
];

async function prepare(sandbox: Sandbox): Promise<void> {
  for (const seed of SEEDS) {
    writeFileSync(sandbox.path(`${seed}.json`), JSON.stringify({ ...SPEC, seed }));
    await generate(sandbox.path(`${seed}.json`), { output: sandbox.path(`${seed}`) });
  }
}

function start(sandbox: Sandbox, command: string, seed: number, env = {}) {
  const args = command.replace("SEED", `${seed}`).split(" ");
  return sandbox.start(args, { env: { NODE_OPTIONS: PRELOAD, ...env } }).ended;
}

/** Whose rows the target holds, if anyone's. */
async function seedOf(sandbox: Sandbox, target: string): Promise<number | undefined> {
  for (const seed of SEEDS) {
    const { passed } = await verify(sandbox.path(`${seed}.json`), sandbox.path(`output/${target}`));
    if (passed) return seed;
  }
}

function leftovers(sandbox: Sandbox): string[] {
  const names = readdirSync(sandbox.path("output"), { recursive: true, encoding: "utf8" });
  return names.filter((name) => /staging|pending$/.test(name));
}

test.for(WRITERS)("a signal leaves whole output: $command", async (writer, { sandbox }) => {
  const { command, target, isAtomic } = writer;
  await prepare(sandbox);
  for (const seed of SEEDS) expect(await start(sandbox, command, seed)).toMatchObject({ status: 0 });
  const stepCount = Number(readFileSync(sandbox.path("steps.txt"), "utf8"));
  const anyStep = fc.noBias(fc.integer({ min: 1, max: stepCount }));
  const steps = fc.sample(anyStep, { seed: WRITERS.indexOf(writer), numRuns: SIGNALS.length });
  // Each run meets what the one before it left.
  for (const [index, signal] of SIGNALS.entries()) {
    const env = { SIGNAL: signal, SIGNAL_STEP: `${steps[index]}` };
    const { status, stderr } = await start(sandbox, command, SEEDS[index % 2]!, env);
    if (status === 2) expect(stderr).toBe(`error: Stopped by ${signal}.\n`);
    else expect([0, null]).toContain(status);
    const seed = await seedOf(sandbox, target);
    if (isAtomic || status === 0) expect(seed, JSON.stringify(env)).toBeDefined();
  }
  expect(await start(sandbox, command, 1)).toMatchObject({ status: 0 });
  expect(await seedOf(sandbox, target)).toBe(1);
  expect(leftovers(sandbox)).toEqual([]);
});

test.for([
  ["--files 9", "--files 4"],
  ["--files 3", "--partition-by status"],
])("runs with %s and %s at once leave the output of one", async (layouts, { sandbox }) => {
  await prepare(sandbox);
  const runs = layouts.map((flags, index) => start(sandbox, `-c SEED.json ${flags}`, SEEDS[index]!));
  expect(await Promise.all(runs)).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect(await seedOf(sandbox, "events")).toBeDefined();
  expect(await start(sandbox, "-c SEED.json --files 2", 1)).toMatchObject({ status: 0 });
  expect(await seedOf(sandbox, "events")).toBe(1);
  expect(leftovers(sandbox)).toEqual([]);
});
