// Files that other tools wrote. Each is made once and then kept beside the interop tests' tools.
import { cpSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { connectToDuckDb } from "../test/support/duckdb.ts";
import { ROOT } from "../test/support/paths.ts";
import { run } from "../test/support/process.ts";
import { pythonInterpreter, runPython } from "../test/support/python.ts";
import { runSparkSql } from "../test/support/spark.ts";
import { cachedFolder } from "../test/support/tool-cache.ts";

const TPCHGEN_REQUIREMENTS = join(ROOT, "bench/inputs/tpchgen-requirements.txt");
const FLIGHTS_REQUIREMENTS = join(ROOT, "bench/inputs/flights-requirements.txt");
const REWRITE = "bench/inputs/rewrite.py";

export interface OutsideInput {
  /** Of the file or folder. */
  name: string;
  /** Gives its path in the cache. */
  make(): Promise<string>;
}

function cached(name: string, recipe: unknown[], write: (path: string) => Promise<unknown>): OutsideInput {
  const fill = (folder: string) => write(join(folder, name));
  return { name, make: async () => join(await cachedFolder("input", JSON.stringify(recipe), fill), name) };
}

export async function tpchgenProgram(): Promise<string> {
  return join(dirname(await pythonInterpreter(TPCHGEN_REQUIREMENTS)), "tpchgen-cli");
}

/** A table of TPC-H, as tpchgen-cli writes it. */
export function tpch(table: string, scale = 1, format = "parquet"): OutsideInput {
  const flags = [format, "--scale-factor", `${scale}`, "--tables", table, "--quiet"];
  return cached(`${table}.${format}`, [readFileSync(TPCHGEN_REQUIREMENTS, "utf8"), flags], async (path) => {
    await run(await tpchgenProgram(), [...flags, "--output-dir", dirname(path)]);
  });
}

function derived(
  name: string,
  recipe: unknown[],
  sources: OutsideInput[],
  write: (target: string, sources: string[]) => Promise<unknown>,
): OutsideInput {
  return {
    name,
    async make() {
      const paths = await Promise.all(sources.map((source) => source.make()));
      const keys = paths.map((path) => basename(dirname(path)));
      return cached(name, [recipe, keys], (target) => write(target, paths)).make();
    },
  };
}

/** What a recipe of `inputs/rewrite.py` makes of these files. */
export function rewritten(recipe: string, ...sources: OutsideInput[]): OutsideInput {
  const tools = [REWRITE, "test/interop/requirements.txt"].map((path) =>
    readFileSync(join(ROOT, path), "utf8"),
  );
  return derived(`${recipe}.parquet`, [recipe, tools], sources, (target, paths) =>
    runPython(REWRITE, [recipe, target, ...paths]),
  );
}

/** A table of the real flights that left New York in 2013, as DuckDB writes it. */
export function flights(table: string): OutsideInput {
  return cached(`${table}.parquet`, [readFileSync(FLIGHTS_REQUIREMENTS, "utf8"), table], async (path) =>
    run(await pythonInterpreter(FLIGHTS_REQUIREMENTS), [join(ROOT, "bench/inputs/flights.py"), table, path]),
  );
}

/** As DuckDB exports it. */
export function asCsv(source: OutsideInput): OutsideInput {
  return derived("exported.csv", ["csv"], [source], async (target, [path]) => {
    const duckdb = await connectToDuckDb();
    await duckdb.run(`COPY (FROM '${path}') TO '${target}'`);
    duckdb.closeSync();
  });
}

/** A folder of parts. */
export function rewrittenBySpark(source: OutsideInput): OutsideInput {
  return derived("spark.parquet", ["spark"], [source], (target, [path]) =>
    runSparkSql([`INSERT OVERWRITE DIRECTORY '${target}' USING parquet SELECT * FROM parquet.\`${path}\``]),
  );
}

/** For a case's `prepare`: puts the input in the case's folder on the RAM disk. */
export function copying(source: OutsideInput): (context: { input: string }) => Promise<void> {
  return async ({ input }) => cpSync(await source.make(), join(input, source.name), { recursive: true });
}
