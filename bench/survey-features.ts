// The survey's cells for commands, options and connectors that do not depend on the file format.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runDeltalake } from "../test/support/delta/deltalake.ts";
import { CLI } from "../test/support/paths.ts";
import { run } from "../test/support/process.ts";
import { type Cell, LIBRARY } from "./survey-cells.ts";
import type { Store } from "./survey-servers.ts";
import type { Workload } from "./workloads/awkward.ts";

/** A function of the library, its arguments, and its options. */
type Call = [name: keyof typeof COMMANDS, inputs: string[], options?: Record<string, unknown>];

interface Feature {
  /** What comes before a hyphen is the plain operation that it is held against. */
  operation: string;
  call: Call;
  /** Makes the inputs that the plain rows are not. */
  prepare?(): Promise<unknown>;
}

/** What precedes a function's arguments on the command line. */
const COMMANDS = {
  generate: ["generate", "-c"],
  verify: ["verify", "-c"],
  diff: ["diff"],
  convert: ["convert"],
  infer: ["infer"],
  testReader: ["test-reader"],
};
const KEY = { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } };
/** The one column that dirty rows can spoil with a null, so that a filter can reject them all. */
const CHECKED = { name: "checked", type: "int32", repetition: "REQUIRED" };
const CHANGES = { batches: 5, inserts: 0.05, updates: 0.1, deletes: 0.02, duplicates: 0.02, late: 0.05 };
const READER_CASES_PER_ROW = 1 / 5000;

function flagsOf(option: string, value: unknown): string[] {
  const flag = `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  if (value === true) return [flag];
  if (typeof value !== "object" || Array.isArray(value)) return [flag, `${value}`];
  return Object.entries(value!).flatMap((pair) => [flag, pair.join("=")]);
}

function commandLineOf([name, inputs, options = {}]: Call): string[] {
  const flags = Object.entries(options).flatMap(([option, value]) => flagsOf(option, value));
  return [CLI, ...COMMANDS[name], ...inputs, ...flags];
}

/** It fails where the command would. */
function libraryCallOf([name, inputs, options = {}]: Call): string[] {
  const call = `${name}(...${JSON.stringify([...inputs, options])})`;
  const script = `import { ${name} } from "${LIBRARY}"; if ((await ${call}).passed === false) process.exit(1);`;
  return ["--input-type=module", "-e", script];
}

function perform(...call: Call): Promise<string> {
  return run(process.execPath, commandLineOf(call));
}

function writeSpec({ name, rowCount, columns }: Workload, path: string, keys = {}): string {
  writeFileSync(path, JSON.stringify({ name, numRows: rowCount, columns: [KEY, ...columns], ...keys }));
  return path;
}

function readingFeatures(kind: string, spec: string, rows: string, table: string): Feature[] {
  return [
    { operation: `verify-${kind}`, call: ["verify", [spec, table]] },
    { operation: `diff-${kind}`, call: ["diff", [rows, table], { key: ["id"] }] },
    { operation: `convert-${kind}`, call: ["convert", [table, `${rows}.orc`]] },
    { operation: `infer-${kind}`, call: ["infer", [table]] },
  ];
}

function fileFeatures(workload: Workload, spec: string, folder: string, rows: string): Feature[] {
  const feed = writeSpec(workload, spec.replace(/json$/, "feed.json"), { changes: CHANGES });
  const output = join(folder, "other");
  const other = join(output, `${workload.name}.parquet`);
  const asOf = { asOf: CHANGES.batches };
  const dirty = { dirty: 0.05 };
  const where = { where: `id >= ${workload.rowCount >> 1}` };
  const good = join(folder, "good.parquet");
  const nulls = writeSpec(workload, spec.replace(/json$/, "nulls.json"), {
    columns: [KEY, CHECKED, ...workload.columns],
    dirty: { share: dirty.dirty, kinds: ["null-in-required"] },
  });
  const generating = (from: string, options = {}): Call => ["generate", [from], { output, ...options }];
  const cases = Math.ceil(workload.rowCount * READER_CASES_PER_ROW);
  return [
    { operation: "generate-dirty", call: generating(spec, dirty) },
    { operation: "generate-dirty-csv", call: generating(spec, { ...dirty, format: "csv" }) },
    { operation: "generate-feed", call: generating(feed) },
    { operation: "generate-debezium", call: generating(feed, { envelope: "debezium", format: "jsonl" }) },
    { operation: "generate-as-of", call: generating(feed, asOf) },
    { operation: "verify", call: ["verify", [spec, rows]] },
    {
      operation: "verify-where",
      prepare: () => perform("convert", [rows, join(folder, "half.parquet")], where),
      call: ["verify", [spec, join(folder, "half.parquet")], where],
    },
    {
      operation: "verify-rename",
      prepare: () =>
        perform(
          ...generating(
            writeSpec(workload, join(folder, "renamed.json"), {
              columns: [{ ...KEY, name: "key" }, ...workload.columns],
            }),
          ),
        ),
      call: ["verify", [spec, other], { rename: { id: "key" } }],
    },
    {
      operation: "verify-as-of",
      prepare: () => perform(...generating(feed, asOf)),
      call: ["verify", [feed, other], asOf],
    },
    {
      operation: "verify-dirty",
      prepare: () => perform(...generating(spec, dirty)),
      call: ["verify", [spec, other], dirty],
    },
    {
      operation: "verify-expect",
      async prepare() {
        await perform(...generating(nulls));
        await perform("convert", [other, good], { where: `${CHECKED.name} IS NOT NULL` });
      },
      call: ["verify", [nulls, good], { expect: "clean" }],
    },
    { operation: "diff", call: ["diff", [rows, rows], { key: ["id"] }] },
    { operation: "diff-keyless", call: ["diff", [rows, rows]] },
    { operation: "convert", call: ["convert", [rows, `${rows}.orc`]] },
    { operation: "infer", call: ["infer", [rows]] },
    { operation: "profile", call: ["infer", [rows], { profile: true }] },
    { operation: "testReader", call: ["testReader", [], { reader: "lakeproof", cases, output }] },
    ...readingFeatures("delta", spec, rows, join(folder, "delta")).map((feature) => ({
      ...feature,
      prepare: () => runDeltalake("bench/rivals/delta_tables.py", ["load", join(folder, "delta"), rows]),
    })),
  ];
}

function databaseFeatures(name: string, spec: string, rows: string, { address, env }: Store): Feature[] {
  const load: Call = ["generate", [spec], { output: address, overwrite: true }];
  const prepare = () => run(process.execPath, commandLineOf(load), { env });
  return [
    { operation: "generate-postgres", call: load },
    ...readingFeatures("postgres", spec, rows, `${address}?table=${name}`).map((feature) => ({
      ...feature,
      prepare,
    })),
  ];
}

/** Each group is one feature on the command line or in the library, beside the workload's rows with a key. */
export function featureGroupsOf(
  workload: Workload,
  specPath: string,
  folder: string,
  database?: Store,
): Cell[][] {
  const spec = writeSpec(workload, specPath.replace(/json$/, "keyed.json"));
  const rows = join(folder, `${workload.name}.parquet`);
  const plain: Feature = { operation: "generate", call: ["generate", [spec], { output: folder }] };
  const features = [
    plain,
    ...fileFeatures(workload, spec, folder, rows),
    ...(database ? databaseFeatures(workload.name, spec, rows, database) : []),
  ];
  return features.flatMap(({ operation, call, prepare }) => {
    const ways = { command: commandLineOf(call), library: libraryCallOf(call) };
    async function prepareAll(): Promise<void> {
      if (operation !== plain.operation) await perform(...plain.call);
      await prepare?.();
    }
    return Object.entries(ways).map(([variant, args]) => [
      { workload, operation, variant, args, env: database?.env, prepare: prepareAll },
    ]);
  });
}
