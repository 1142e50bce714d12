import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { memoryTarget, rowsOf, specOf, speedTarget } from "../contenders.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

const SPEC = join(ROOT, specOf("events"));
const DUCKDB = join(ROOT, "bench/rivals/compare_with_duckdb.py");
const WRITTEN = "events.parquet";
const SPEED_FACTOR = 2;
const MEMORY_MEGABYTES = 500;

function lakeproof(name: string, file: string, flags: string[] = []): Contender {
  const command = [process.execPath, CLI, "verify", "-c", SPEC, "--threads", `${THREADS}`, ...flags];
  return { name, command: ({ input }) => [...command, join(input, file)] };
}

/** DuckDB needs the written file beside the copy; lakeproof needs only the spec. */
function race(name: string, copy: string): Case {
  const ours = lakeproof("lakeproof", copy);
  const duckdb: Contender = {
    name: "DuckDB, EXCEPT ALL",
    command: ({ python, input }) => [python, DUCKDB, "compare", join(input, WRITTEN), join(input, copy)],
  };
  return {
    name,
    async prepare({ input, python }) {
      await run(process.execPath, [CLI, "-c", SPEC, "-o", input]);
      if (copy !== WRITTEN) await run(python, [DUCKDB, "shuffle", join(input, WRITTEN), join(input, copy)]);
    },
    contenders: [ours, lakeproof("lakeproof, without its key", copy, ["--ignore-columns", "id"]), duckdb],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), [resultOf(duckdb)], SPEED_FACTOR),
      memoryTarget(resultOf(ours), MEMORY_MEGABYTES),
    ],
  };
}

function tenfold(): Case {
  const rows = ["-n", `${rowsOf("events") * 10}`];
  const ours = lakeproof("lakeproof, ten times the rows", WRITTEN, rows);
  return {
    name: "tenfold",
    prepare: ({ input }) => run(process.execPath, [CLI, "-c", SPEC, ...rows, "-o", input]),
    contenders: [ours],
    targets: (resultOf) => [memoryTarget(resultOf(ours), MEMORY_MEGABYTES)],
  };
}

export const cases: Suite = [race("in-order", WRITTEN), race("shuffled", "shuffled.parquet"), tenfold()];
