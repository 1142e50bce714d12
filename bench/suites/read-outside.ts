// Reading, filtering and converting files that other tools wrote.
import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { memoryTarget, speedTarget } from "../contenders.ts";
import { asCsv, copying, type OutsideInput, rewritten, rewrittenBySpark, tpch } from "../outside-inputs.ts";
import { type Case, type Contender, type RunContext, type Suite, THREADS } from "../suite.ts";

const MEMORY_MEGABYTES = 400;
const RIVALS = { polars: "Polars", duckdb: "DuckDB" };

interface Work {
  where?: string;
  /** Writes the rows as Parquet with Snappy, in order. Otherwise every value is decoded and dropped. */
  converts?: boolean;
  atLeast: number;
}

const READ: Work = { atLeast: 1.3 };
const READ_ZSTD: Work = { atLeast: 1.2 };
const READ_CSV: Work = { atLeast: 2 };
const CONVERT: Work = { converts: true, atLeast: 1.5 };

function race(name: string, source: OutsideInput, { where, converts, atLeast }: Work): Case {
  const inputOf = ({ input }: RunContext) => join(input, source.name);
  const outputOf = ({ output }: RunContext) => join(output, "converted.parquet");
  const filter = where === undefined ? [] : ["--where", where];
  const ours: Contender = {
    name: "lakeproof",
    command: (run) => [
      ...[process.execPath, CLI],
      ...(converts ? ["convert", inputOf(run), outputOf(run)] : ["cat", inputOf(run), "--check"]),
      ...["--threads", `${THREADS}`, ...filter],
    ],
  };
  const rivals = Object.entries(RIVALS).map(
    ([tool, name]): Contender => ({
      name,
      command: (run) => [
        ...[run.python, join(ROOT, "bench/rivals/scan_with.py"), tool, inputOf(run), ...filter],
        ...(converts ? ["--to", outputOf(run)] : []),
      ],
    }),
  );
  return {
    name,
    prepare: copying(source),
    contenders: [ours, ...rivals],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), atLeast),
      memoryTarget(resultOf(ours), MEMORY_MEGABYTES),
    ],
  };
}

const lineitem = tpch("lineitem");
const lineitemCsv = tpch("lineitem", 1, "csv");
const orders = tpch("orders", 3);
const smallFiles = rewritten("small-files", lineitem);
const nested = rewritten("nested", lineitem);
const ordersOfPolars = rewritten("polars", orders);
const ordersOfSpark = rewrittenBySpark(orders);
const readings = rewritten("readings");

/** The reader is tuned on these. */
const TUNED = [
  race("lineitem", lineitem, READ),
  race("lineitem-pyarrow", rewritten("pyarrow", lineitem), READ),
  race("lineitem-one-group", rewritten("one-group", lineitem), READ),
  race("lineitem-duckdb", rewritten("duckdb-zstd", lineitem), READ_ZSTD),
  race("lineitem-where", lineitem, { ...READ, where: "l_shipdate >= '1998-06-01' AND l_quantity < 5" }),
  race("lineitem-lookup", lineitem, { ...READ, where: "l_partkey = 12345" }),
  race("lineitem-convert", lineitem, CONVERT),
  race("lineitem-csv", lineitemCsv, READ_CSV),
  race("lineitem-csv-convert", lineitemCsv, CONVERT),
  race("small-files", smallFiles, READ),
];

/** No change is tuned on these, so they tell whether a gain carries over. */
const HELD_OUT = [
  race("orders-polars", ordersOfPolars, READ_ZSTD),
  race("orders-spark", ordersOfSpark, READ),
  race("orders-where", orders, { ...READ, where: "o_orderstatus = 'P' AND o_totalprice > 300000" }),
  race("orders-convert", rewritten("duckdb", orders), CONVERT),
  race("orders-polars-convert", ordersOfPolars, CONVERT),
  race("orders-spark-convert", ordersOfSpark, CONVERT),
  race("orders-lookup", ordersOfSpark, { ...READ, where: "o_custkey = 4711" }),
  race("partsupp-duckdb", rewritten("duckdb", tpch("partsupp", 5)), READ),
  race("nested-duckdb", nested, READ),
  race("nested-convert", nested, CONVERT),
  race("small-files-convert", smallFiles, CONVERT),
  race("readings-pyarrow", readings, READ),
  race("readings-convert", readings, CONVERT),
  race("customer-csv", tpch("customer", 20, "csv"), READ_CSV),
  race("readings-csv", asCsv(readings), READ_CSV),
];

export const cases: Suite = [...TUNED, ...HELD_OUT];
