import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI, ROOT } from "../test/support/paths.ts";
import type { Workload } from "./workloads/awkward.ts";

/** One operation on one workload, in one format and codec. */
export interface Cell {
  workload: Workload;
  operation: string;
  /** Such as `parquet` or `parquet+zstd`; `memory` where no file is involved. */
  variant: string;
  /** Node's arguments. */
  args: string[];
}

/** The codecs beside each format's default. */
const OTHER_CODECS: Record<string, string[]> = {
  parquet: ["none", "gzip", "zstd", "brotli", "lz4_raw"],
  orc: ["none", "zlib", "zstd", "lz4"],
  avro: ["none", "deflate", "zstd"],
  arrow: ["lz4", "zstd"],
  csv: ["gzip", "zstd"],
  jsonl: ["gzip", "zstd"],
};
const LIBRARY = pathToFileURL(join(ROOT, "dist/index.js")).href;

export function nameOf({ workload, operation, variant }: Cell): string {
  return `${workload.name}/${operation}/${variant}`;
}

function iterating(iterator: string, path: string): string[] {
  const script = `import { ${iterator} } from "${LIBRARY}"; for await (const _ of ${iterator}(process.argv[1]));`;
  return ["--input-type=module", "-e", script, path];
}

/** The first of these cells writes what the others read. */
function fileCells(workload: Workload, spec: string, folder: string, format: string, codec?: string): Cell[] {
  const data = join(folder, "data");
  const writing = ["-c", spec, "-o", data, "-f", format];
  if (codec) writing.push("--compression", codec);
  if (workload.fileCount) writing.push("--files", `${workload.fileCount}`);
  const ofEveryCodec = { generate: [CLI, ...writing], readBatches: iterating("readBatches", data) };
  const ofDefaultCodec = {
    readRows: iterating("readRows", data),
    cat: [CLI, "cat", data],
    convert: [CLI, "convert", data, join(folder, "converted.parquet")],
    inspect: [CLI, "inspect", data],
    infer: [CLI, "infer", data],
    verify: [CLI, "verify", "-c", spec, data],
  };
  const variant = codec ? `${format}+${codec}` : format;
  const operations = Object.entries(codec ? ofEveryCodec : { ...ofEveryCodec, ...ofDefaultCodec });
  return operations.map(([operation, args]) => ({ workload, operation, variant, args }));
}

/** A workload's cells, in groups that each need `folder` empty at their start. */
export function cellGroupsOf(workload: Workload, spec: string, folder: string): Cell[][] {
  const inMemory = ["batches", "rows"].map((operation) => [
    { workload, operation, variant: "memory", args: iterating(operation, spec) },
  ]);
  const inFiles = Object.entries(OTHER_CODECS).flatMap(([format, codecs]) =>
    [undefined, ...(workload.allCodecs ? codecs : [])].map((codec) =>
      fileCells(workload, spec, folder, format, codec),
    ),
  );
  return [...inMemory, ...inFiles];
}
