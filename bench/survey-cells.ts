import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI, ROOT } from "../test/support/paths.ts";
import type { Store } from "./survey-servers.ts";
import type { Workload } from "./workloads/awkward.ts";

/** One operation on one workload, in one format and codec or on one storage. */
export interface Cell {
  workload: Workload;
  operation: string;
  /** Such as `parquet`, `parquet+zstd` or `s3`; `memory` where no file is involved; for a feature, `command` or `library`. */
  variant: string;
  /** Node's arguments. */
  args: string[];
  env?: Record<string, string>;
  /** Makes its inputs, and is not timed. */
  prepare?(): Promise<void>;
}

/** The codecs beside each format's default. */
const OTHER_CODECS: Record<string, string[]> = {
  parquet: ["none", "gzip", "zstd", "brotli", "lz4_raw"],
  orc: ["none", "zlib", "zstd", "lz4"],
  avro: ["none", "deflate", "zstd"],
  arrow: ["lz4", "zstd"],
  csv: ["gzip", "zstd"],
  jsonl: ["gzip", "zstd"],
  iceberg: [],
};
const OF_EVERY_CODEC = ["generate", "readBatches"];
export const LIBRARY = pathToFileURL(join(ROOT, "dist/index.js")).href;

export function nameOf({ workload, operation, variant }: Cell): string {
  return `${workload.name}/${operation}/${variant}`;
}

function iterating(iterator: string, path: string): string[] {
  const script = `import { ${iterator} } from "${LIBRARY}"; for await (const _ of ${iterator}(process.argv[1]));`;
  return ["--input-type=module", "-e", script, path];
}

/** The first of these cells writes what the others read. */
function fileCells(workload: Workload, spec: string, folder: string, format: string, codec?: string): Cell[] {
  const output = `${folder}/data`;
  const data = format === "iceberg" ? `${output}/${workload.name}` : output;
  const writing = ["-c", spec, "-o", output, "-f", format];
  if (codec) writing.push("--compression", codec);
  if (workload.fileCount) writing.push("--files", `${workload.fileCount}`);
  const benchTest = `${format === "jsonl" ? "json" : format}read`;
  const operations = {
    generate: [CLI, ...writing],
    readBatches: iterating("readBatches", data),
    readRows: iterating("readRows", data),
    cat: [CLI, "cat", data],
    convert: [CLI, "convert", data, `${folder}/converted.parquet`],
    inspect: [CLI, "inspect", data],
    infer: [CLI, "infer", data, ...(format === "csv" ? ["--header"] : [])],
    verify: [CLI, "verify", "-c", spec, data],
    // It reads as the others do, so ordinary data is enough.
    ...(format !== "iceberg" &&
      workload.allCodecs && { bench: [CLI, "bench", "-i", data, "-t", benchTest, "--runs", "1"] }),
  };
  const variant = codec ? `${format}+${codec}` : format;
  return Object.entries(operations)
    .filter(([operation]) => !codec || OF_EVERY_CODEC.includes(operation))
    .map(([operation, args]) => ({ workload, operation, variant, args }));
}

/** Parquet on the disk and on each server. What lies on a server stays there, so each spec has its own folder. */
function storageGroups(workload: Workload, spec: string, folder: string, stores: Store[]): Cell[][] {
  const own = stores.map((store) => ({ ...store, address: `${store.address}/${basename(dirname(spec))}` }));
  return [{ name: "disk", address: folder, env: {} }, ...own].map(({ name, address, env }) =>
    fileCells(workload, spec, address, "parquet").map((cell) => ({ ...cell, variant: name, env })),
  );
}

/** A workload's cells, in groups that each need `folder` empty at their start. */
export function cellGroupsOf(workload: Workload, spec: string, folder: string, stores: Store[]): Cell[][] {
  if (workload.onServers) return storageGroups(workload, spec, folder, stores);
  if (workload.features === "only") return [];
  const inMemory = ["batches", "rows"].map((operation) => [
    { workload, operation, variant: "memory", args: iterating(operation, spec) },
  ]);
  const inFiles = Object.entries(OTHER_CODECS)
    .filter(([format]) => workload.formats?.includes(format) ?? true)
    .flatMap(([format, codecs]) =>
      [undefined, ...(workload.allCodecs ? codecs : [])].map((codec) =>
        fileCells(workload, spec, folder, format, codec),
      ),
    );
  return [...inMemory, ...inFiles];
}
