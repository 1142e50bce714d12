import { join } from "node:path";
import { connectToDuckDb } from "../../test/support/duckdb.ts";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { memoryTarget, rowsOf, specOf, speedTarget } from "../contenders.ts";
import { type Case, type Contender, type Result, type Suite, type Target, THREADS } from "../suite.ts";

const SPEC = join(ROOT, specOf("events"));
const DUCKDB = join(ROOT, "bench/rivals/compare_with_duckdb.py");
const WRITTEN = "events.parquet";
const SPEED_FACTOR = 2;
const MEMORY_MEGABYTES = 500;
const TIMES_THE_READ = 1.8;
const TIMES_THE_CLEAN_RUN = 1.3;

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

function timeTarget(slower: Result, faster: Result, atMost: number): Target {
  return {
    name: `${slower.name} against ${faster.name}`,
    value: slower.seconds / faster.seconds,
    unit: "x",
    atMost,
  };
}

/** What DuckDB selects for each copy, and the losses that let the copy pass. */
const COPIES = [
  { name: "clean", select: "*", losses: [] },
  { name: "one loss", select: "* REPLACE (date_trunc('second', ts) AS ts)", losses: ["ts=time-truncated:s"] },
  {
    name: "two changed types",
    select: "* REPLACE (session::VARCHAR AS session, amount::DOUBLE AS amount)",
    losses: ["session=as-text", "amount=through-double"],
  },
];

function acceptedLosses(): Case {
  const rows = ["-n", "5000000"];
  const [clean, ...lossy] = COPIES.map(({ name, losses }) =>
    lakeproof(name, `${name}.parquet`, [...rows, ...losses.flatMap((loss) => ["--accept", loss])]),
  ) as [Contender, ...Contender[]];
  const read: Contender = {
    name: "only reading",
    command: ({ input }) => [
      ...[process.execPath, CLI, "cat", join(input, "clean.parquet")],
      ...["--check", "--threads", `${THREADS}`],
    ],
  };
  return {
    name: "losses",
    async prepare({ input }) {
      await run(process.execPath, [CLI, "-c", SPEC, ...rows, "-o", input]);
      const duckdb = await connectToDuckDb();
      for (const { name, select } of COPIES)
        await duckdb.run(
          `COPY (SELECT ${select} FROM '${join(input, WRITTEN)}') TO '${join(input, name)}.parquet'`,
        );
      duckdb.closeSync();
    },
    contenders: [read, clean, ...lossy],
    targets: (resultOf) => [
      timeTarget(resultOf(clean), resultOf(read), TIMES_THE_READ),
      ...lossy.map((one) => timeTarget(resultOf(one), resultOf(clean), TIMES_THE_CLEAN_RUN)),
    ],
  };
}

export const cases: Suite = [
  race("in-order", WRITTEN),
  race("shuffled", "shuffled.parquet"),
  acceptedLosses(),
  tenfold(),
];
