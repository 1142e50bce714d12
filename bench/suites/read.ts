import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { memoryTarget, rowsOf, specOf, speedTarget, type Workload } from "../contenders.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

const MEMORY_MEGABYTES = 400;
const PROJECTED_COLUMNS = 10;

const NATIVE_TOOLS = {
  pyarrow: "PyArrow",
  polars: "Polars",
  duckdb: "DuckDB",
  chdb: "chDB",
  fastavro: "fastavro",
};
type Tool = keyof typeof NATIVE_TOOLS | "hyparquet" | "avsc";

interface Race {
  /** Added to the case's name where a format has several. */
  label?: string;
  format: string;
  /** The file holds the workload's rows divided by this. All contenders read the same file. */
  divisor: number | Record<Workload, number>;
  /** The target is against the fastest of these. */
  rivals: Tool[];
  atLeast: number;
  shownBeside?: Tool[];
}

const RACES: Race[] = [
  { format: "parquet", divisor: 1, rivals: ["pyarrow"], atLeast: 1, shownBeside: ["polars", "duckdb"] },
  // Polars has no ORC reader, and DuckDB's is an extension that it has to download, as is its Avro reader.
  { format: "orc", divisor: 1, rivals: ["pyarrow"], atLeast: 1 },
  { format: "jsonl", divisor: 4, rivals: ["pyarrow"], atLeast: 1, shownBeside: ["polars", "duckdb"] },
  { format: "avro", divisor: 4, rivals: ["polars", "chdb"], atLeast: 2 },
  {
    label: "hyparquet",
    format: "parquet",
    divisor: { events: 4, wide: 1 },
    rivals: ["hyparquet"],
    atLeast: 10,
  },
  { label: "avsc", format: "avro", divisor: 4, rivals: ["avsc"], atLeast: 5 },
];

function generating(workload: Workload, format: string, rowCount: number): Case["prepare"] {
  const flags = ["-c", join(ROOT, specOf(workload)), "-f", format, "-n", `${rowCount}`];
  return ({ input }) => run(process.execPath, [CLI, ...flags, "-o", input]);
}

function lakeproof(name: string, file: string, flags: string[] = []): Contender {
  const options = ["--check", "--threads", `${THREADS}`, ...flags];
  return { name, command: ({ input }) => [process.execPath, CLI, "cat", join(input, file), ...options] };
}

function rival(tool: Tool, format: string, file: string): Contender {
  if (tool === "hyparquet" || tool === "avsc") {
    const script = join(ROOT, `bench/rivals/read-with-${tool}.js`);
    return { name: tool, command: ({ input }) => [process.execPath, script, join(input, file)] };
  }
  const script = join(ROOT, "bench/rivals/read_with.py");
  return {
    name: NATIVE_TOOLS[tool],
    command: ({ python, input }) => [python, script, tool, format, join(input, file)],
  };
}

function race(workload: Workload, { label, format, divisor, atLeast, ...tools }: Race): Case {
  const file = `${workload}.${format}`;
  const rowCount = Math.floor(rowsOf(workload) / (typeof divisor === "number" ? divisor : divisor[workload]));
  const ours = lakeproof(`lakeproof, ${rowCount} rows`, file);
  const rivals = tools.rivals.map((tool) => rival(tool, format, file));
  const others = (tools.shownBeside ?? []).map((tool) => rival(tool, format, file));
  return {
    name: `${workload}-${label ?? format}`,
    prepare: generating(workload, format, rowCount),
    contenders: [ours, ...rivals, ...others],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), atLeast),
      memoryTarget(resultOf(ours), MEMORY_MEGABYTES),
    ],
  };
}

/** Every tenth column, so that no two lie side by side. */
function projection(format: string): Case {
  const { columns }: { columns: { name: string }[] } = JSON.parse(
    readFileSync(join(ROOT, specOf("wide")), "utf8"),
  );
  const step = columns.length / PROJECTED_COLUMNS;
  const names = columns.filter((_, index) => index % step === step - 1).map(({ name }) => name);
  const all = lakeproof("all columns", `wide.${format}`);
  const some = lakeproof("ten columns", `wide.${format}`, ["--columns", names.join(",")]);
  const none = lakeproof("no rows", `wide.${format}`, ["--limit", "0"]);
  return {
    name: `columns-${format}`,
    prepare: generating("wide", format, rowsOf("wide")),
    contenders: [all, some, none],
    targets: (resultOf) => [
      {
        name: "time for ten columns",
        value: resultOf(some).seconds / resultOf(all).seconds,
        unit: "x",
        atMost: 0.2,
      },
    ],
  };
}

export const cases: Suite = [
  ...RACES.flatMap((one) => [race("events", one), race("wide", one)]),
  ...["parquet", "orc", "arrow"].map(projection),
];
