// How fast `infer --profile` learns from data, and how like that data the rows of its spec are.
import { statSync } from "node:fs";
import { join } from "node:path";
import { connectToDuckDb } from "../../test/support/duckdb.ts";
import { type ColumnGaps, gapsBetween } from "../../test/support/likeness.ts";
import { CLI, ROOT, withFolder } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { memoryTarget, speedTarget } from "../contenders.ts";
import { copying, flights, type OutsideInput, rewritten, tpch } from "../outside-inputs.ts";
import { type Case, type Contender, type Suite, type Target, THREADS } from "../suite.ts";

const MEMORY_MEGABYTES = 400;
const MOST_SIZE_GAP = 25;
const GAPS = {
  nulls: { title: "share of nulls", unit: " points", atMost: 1 },
  distinct: { title: "distinct count", unit: "%", atMost: 10 },
  deciles: { title: "deciles", unit: "% of the range", atMost: 5 },
};

function worstGaps(table: string, columns: ColumnGaps[]): Target[] {
  return (Object.keys(GAPS) as (keyof typeof GAPS)[]).map((kind) => {
    const { title, unit, atMost } = GAPS[kind];
    const worst = columns.reduce((leader, next) => (next[kind] > leader[kind] ? next : leader));
    const missed = columns.filter((gaps) => gaps[kind] > atMost).length;
    const name = `${table}: gap in the ${title} of ${worst.column} (${missed} of ${columns.length} columns miss)`;
    return { name, value: worst[kind], unit, atMost };
  });
}

/** Generates from the spec that a command learns, and holds each table against the one in `input`. */
function measureLikeness(learning: string[], input: string, sources: OutsideInput[]): Promise<Target[]> {
  return withFolder(async (output) => {
    const spec = join(output, "spec.json");
    await run(process.execPath, [...learning, "-o", spec]);
    await run(process.execPath, [CLI, "-c", spec, "-o", output]);
    const database = await connectToDuckDb();
    const targets: Target[] = [];
    for (const { name } of sources) {
      const [original, copy] = [join(input, name), join(output, name)];
      const sizeGap = 100 * Math.abs(statSync(copy).size / statSync(original).size - 1);
      targets.push(...worstGaps(name, await gapsBetween(database, original, copy)));
      targets.push({ name: `${name}: gap in size`, value: sizeGap, unit: "%", atMost: MOST_SIZE_GAP });
    }
    database.closeSync();
    return targets;
  });
}

function race(name: string, sources: OutsideInput[]): Case {
  const filesIn = (input: string) => sources.map((source) => join(input, source.name));
  const learning = (input: string) => [
    CLI,
    "infer",
    "--profile",
    ...filesIn(input),
    "--threads",
    `${THREADS}`,
  ];
  const ours: Contender = {
    name: "lakeproof",
    command: ({ input, output }) => [process.execPath, ...learning(input), "-o", join(output, "spec.json")],
  };
  const duckdb: Contender = {
    name: "DuckDB's SUMMARIZE",
    command: ({ python, input }) => [
      python,
      join(ROOT, "bench/rivals/summarize_with_duckdb.py"),
      ...filesIn(input),
    ],
  };
  let likeness: Target[] = [];
  return {
    name,
    async prepare({ input }) {
      for (const source of sources) await copying(source)({ input });
      likeness = await measureLikeness(learning(input), input, sources);
    },
    contenders: [ours, duckdb],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), [resultOf(duckdb)], 2),
      memoryTarget(resultOf(ours), MEMORY_MEGABYTES),
      ...likeness,
    ],
  };
}

const TPCH_TABLES = ["region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"];

export const cases: Suite = [
  race(
    "tpch",
    TPCH_TABLES.map((table) => tpch(table)),
  ),
  race("flights", ["airlines", "airports", "planes", "weather", "flights"].map(flights)),
  race("readings", [rewritten("readings")]),
];
