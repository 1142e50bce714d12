import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { withFolder } from "../test/support/paths.ts";
import { pythonInterpreter, runPython } from "../test/support/python.ts";
import { type Case, type Contender, type Result, type RunContext, THREADS } from "./suite.ts";

type Sample = Pick<Result, "seconds" | "cpuSeconds" | "peakBytes" | "outputBytes">;

// No rival multiplies matrices, so none should pay for starting OpenBLAS or for a host's tuning of it.
const NO_OPENBLAS = { OPENBLAS_NUM_THREADS: "1", OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
// Nor does any use TLS, and Node would parse a host's extra certificates at every start.
const NO_CERTIFICATES = { NODE_EXTRA_CA_CERTS: undefined };
// Where a host forbids caching bytecode, Python compiles a rival's modules at every start.
const CACHED_BYTECODE = { PYTHONDONTWRITEBYTECODE: undefined };
const ENVIRONMENT = {
  ...NO_OPENBLAS,
  ...NO_CERTIFICATES,
  ...CACHED_BYTECODE,
  POLARS_MAX_THREADS: `${THREADS}`,
};

function bytesIn(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}

async function sample(contender: Contender, context: RunContext): Promise<Sample> {
  const command = contender.command(context);
  const usage = await runPython("bench/measure.py", [`${THREADS}`, ...command], { env: ENVIRONMENT });
  return { ...JSON.parse(usage), outputBytes: bytesIn(context.output) };
}

function median(values: number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

function summarize(name: string, samples: Sample[]): Result {
  const all = (figure: keyof Sample) => samples.map((one) => one[figure]);
  return {
    name,
    seconds: median(all("seconds")),
    fastestSeconds: Math.min(...all("seconds")),
    slowestSeconds: Math.max(...all("seconds")),
    cpuSeconds: median(all("cpuSeconds")),
    peakBytes: median(all("peakBytes")),
    outputBytes: median(all("outputBytes")),
  };
}

/** Runs the contenders in turns, so that a slow spell of the machine falls on them all. */
export async function measure(
  { contenders, prepare, finish }: Case,
  runs: number,
  disk: string,
): Promise<Map<Contender, Result>> {
  const python = await pythonInterpreter();
  const samples: Sample[][] = contenders.map(() => []);
  await withFolder(async (input) => {
    await prepare?.({ input, python });
    for (let round = 0; round < runs; round++) {
      for (const [index, contender] of contenders.entries()) {
        const context = { input, python, firstBytes: samples[0]![round]?.outputBytes ?? 0 };
        samples[index]!.push(await withFolder((output) => sample(contender, { ...context, output }), disk));
      }
    }
  }, disk).finally(finish);
  return new Map(contenders.map((one, index) => [one, summarize(one.name, samples[index]!)]));
}
