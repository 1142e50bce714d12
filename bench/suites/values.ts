import { join } from "node:path";
import { ROOT } from "../../test/support/paths.ts";
import { lakeproof, memoryTarget } from "../contenders.ts";
import { measureSourceCosts } from "../source-costs.ts";
import { type Case, type Contender, type Result, type Suite, type Target, THREADS } from "../suite.ts";

/** The rivals write fewer rows, which still take them several times as long. Their start-up is 1 to 2% of that. */
const ROWS = { ours: 10_000_000, rivals: 1_000_000 };
const SOURCES = "bench/workloads/sources.json";

function rateTarget(ours: Result, rival: Result, atLeast: number): Target {
  const value = ROWS.ours / ours.seconds / (ROWS.rivals / rival.seconds);
  return { name: `rows a second against ${rival.name}`, value, unit: "x", atLeast };
}

function realisticCase(): Case {
  const ours = lakeproof("bench/workloads/people.json", ["-f", "csv", "-n", `${ROWS.ours}`]);
  const job = (script: string, output: string) => [
    join(ROOT, "bench/rivals", script),
    `${ROWS.rivals}`,
    `${THREADS}`,
    output,
  ];
  const faker: Contender = {
    name: "@faker-js/faker",
    command: ({ output }) => [process.execPath, ...job("with-faker.js", output)],
  };
  const mimesis: Contender = {
    name: "Mimesis",
    command: ({ python, output }) => [python, ...job("with_mimesis.py", output)],
  };
  return {
    name: "realistic",
    contenders: [ours, faker, mimesis],
    targets: (resultOf) => [
      rateTarget(resultOf(ours), resultOf(faker), 50),
      rateTarget(resultOf(ours), resultOf(mimesis), 20),
      memoryTarget(resultOf(ours), 300),
    ],
  };
}

/**
 * Each source's cost is taken in this process, where no start-up or format blurs it. Those that pass the bound do so
 * for a reason: text is several times 8 bytes, unique text is that and a shuffle, a megabyte among edge values adds
 * 100 bytes a row, and a large cardinality or a skewed key with orphans runs three or four cheaper sources.
 */
function sourcesCase(): Case {
  const ours = lakeproof(SOURCES, [], "all sources to Parquet");
  let costs = new Map<string, number>();
  return {
    name: "sources",
    async prepare() {
      costs = await measureSourceCosts(SOURCES);
    },
    contenders: [ours],
    targets: (resultOf) => [
      ...Array.from(costs, ([name, cost]) => ({
        name: `${name}, ${cost.toFixed(1)} ns a value, against uniform int64`,
        value: cost / costs.get("uniform int64")!,
        unit: "x",
        atMost: 10,
      })),
      memoryTarget(resultOf(ours), 300),
    ],
  };
}

export const cases: Suite = [realisticCase(), sourcesCase()];
