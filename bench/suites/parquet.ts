import {
  BARE_WRITE,
  bytesPerSecond,
  lakeproof,
  memoryTarget,
  rival,
  rowsOf,
  specOf,
  speedTarget,
  type Workload,
} from "../contenders.ts";
import { tpchgenProgram } from "../outside-inputs.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

const MEMORY_MEGABYTES = 300;

/** Rows that make a file of about the size of events'. */
const CONFIG_ROWS = {
  "all-complex-types": 800_000,
  "all-logical-types": 3_000_000,
  "all-primitive-types": 5_500_000,
};

function againstRivals(workload: Workload): Case {
  const ours = lakeproof(specOf(workload));
  const pyarrow = rival("pyarrow", workload, "parquet");
  const others = (["polars", "duckdb", "chdb"] as const).map((tool) => rival(tool, workload, "parquet"));
  const parts = rival("pyarrow_parts", workload, "parquet");
  return {
    name: workload,
    contenders: [ours, pyarrow, ...others, parts, BARE_WRITE],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), [pyarrow, ...others].map(resultOf), 2),
      speedTarget(resultOf(ours), [resultOf(parts)], 2),
      {
        name: "size against PyArrow's",
        value: resultOf(ours).outputBytes / resultOf(pyarrow).outputBytes,
        unit: "x",
        atMost: 1.05,
      },
      memoryTarget(resultOf(ours), MEMORY_MEGABYTES),
    ],
  };
}

/** The columns and the row count are TPC-H's, but the values and the comments' words are our own. */
function lineitem(): Case {
  const ours = lakeproof("bench/workloads/lineitem.json");
  let program = "";
  const flags = ["parquet", "--tables", "lineitem", "--num-threads", `${THREADS}`, "--quiet"];
  const tpchgen: Contender = {
    name: "tpchgen-cli",
    command: ({ output }) => [program, ...flags, "--output-dir", output],
  };
  return {
    name: "lineitem",
    async prepare() {
      program = await tpchgenProgram();
    },
    contenders: [ours, tpchgen, BARE_WRITE],
    targets: (resultOf) => [speedTarget(resultOf(ours), [resultOf(tpchgen)], 4)],
  };
}

function types(): Case {
  const events = lakeproof(specOf("events"), [], "events");
  const configs = Object.entries(CONFIG_ROWS).map(([name, rows]) =>
    lakeproof(`configs/${name}.json`, ["-n", `${rows}`], name),
  );
  return {
    name: "types",
    contenders: [events, ...configs],
    targets: (resultOf) =>
      configs.map(resultOf).flatMap((result) => [
        {
          name: `bytes per second of ${result.name} against events`,
          value: bytesPerSecond(result) / bytesPerSecond(resultOf(events)),
          unit: "x",
          atLeast: 0.5,
        },
        memoryTarget(result, MEMORY_MEGABYTES),
      ]),
  };
}

function startUp(): Case {
  const ours = lakeproof(specOf("events"), ["-n", "1000"], "lakeproof, 1,000 rows");
  const node: Contender = { name: "node -e 0", command: () => [process.execPath, "-e", "0"] };
  return {
    name: "start-up",
    contenders: [ours, node],
    targets: (resultOf) => [
      {
        name: "time past Node's own",
        value: resultOf(ours).seconds - resultOf(node).seconds,
        unit: " s",
        atMost: 0.2,
      },
    ],
  };
}

function memory(): Case {
  const once = lakeproof(specOf("events"), [], "lakeproof");
  const tenfold = lakeproof(
    specOf("events"),
    ["-n", `${10 * rowsOf("events")}`],
    "lakeproof, ten times the rows",
  );
  return {
    name: "memory",
    contenders: [once, tenfold],
    targets: (resultOf) => [
      memoryTarget(resultOf(tenfold), MEMORY_MEGABYTES),
      {
        name: "growth of peak memory",
        value: resultOf(tenfold).peakBytes / resultOf(once).peakBytes,
        unit: "x",
        atMost: 1.1,
      },
    ],
  };
}

export const cases: Suite = [
  againstRivals("events"),
  againstRivals("wide"),
  lineitem(),
  types(),
  startUp(),
  memory(),
];
