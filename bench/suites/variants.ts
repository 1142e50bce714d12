// Parquet's variants to JSON lines: unshredded as lakeproof writes them, and shredded by DuckDB.
import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { speedTarget } from "../contenders.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

const SCRIPT = join(ROOT, "bench/rivals/variants_with_duckdb.py");
const GENERATED = "variants.parquet";

function race(name: string, file: string): Case {
  const paths = (input: string, output: string) => [join(input, file), join(output, "variants.jsonl")];
  const ours: Contender = {
    name: "lakeproof",
    command: ({ input, output }) => [
      process.execPath,
      CLI,
      "convert",
      ...paths(input, output),
      "--threads",
      `${THREADS}`,
    ],
  };
  const duckdb: Contender = {
    name: "DuckDB",
    command: ({ python, input, output }) => [python, SCRIPT, "print", ...paths(input, output)],
  };
  return {
    name,
    async prepare({ python, input }) {
      await run(process.execPath, [CLI, "-c", join(ROOT, "bench/workloads/variants.json"), "-o", input]);
      if (file !== GENERATED)
        await run(python, [SCRIPT, "rewrite", join(input, GENERATED), join(input, file)]);
    },
    contenders: [ours, duckdb],
    targets: (resultOf) => [speedTarget(resultOf(ours), [resultOf(duckdb)], 2)],
  };
}

export const cases: Suite = [race("unshredded", GENERATED), race("shredded", "shredded.parquet")];
