import type { Spec } from "../../spec/load.ts";
import type { FileBenchOptions, FileBenchResult, SpecBenchOptions, SpecBenchResult } from "./types.ts";

/** Times one test on the files at a place. */
export async function benchFiles(place: string, options: FileBenchOptions): Promise<FileBenchResult> {
  return (await import("./run-test.ts")).runTest(place, options);
}

/**
 * Writes a spec's table in each format, measures it, and removes the files, whatever happens.
 * Rejects if two formats give different values.
 */
export async function benchSpec(
  spec: string | Spec,
  options: SpecBenchOptions = {},
): Promise<SpecBenchResult> {
  return (await import("./compare-formats.ts")).compareFormats(spec, options);
}
