import { join } from "node:path";
import { ROOT } from "../../test/support/paths.ts";
import { lakeproof, memoryTarget, speedTarget } from "../contenders.ts";
import { measureSourceCosts } from "../source-costs.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

const PEOPLE = 2_000_000;
const SOURCES = "bench/workloads/sources.json";

function realisticCase(): Case {
  const ours = lakeproof("bench/workloads/people.json", ["-f", "csv", "-n", `${PEOPLE}`]);
  const job = (script: string, output: string) => [
    join(ROOT, "bench/rivals", script),
    `${PEOPLE}`,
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
      speedTarget(resultOf(ours), [resultOf(faker)], 50),
      speedTarget(resultOf(ours), [resultOf(mimesis)], 20),
    ],
  };
}

/** Each source's cost is taken in this process, where no start-up or format blurs it. */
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
