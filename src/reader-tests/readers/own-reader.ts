import { dirname } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { LakeproofError } from "../../base/error.ts";
import { shellWord } from "../../base/options.ts";
import { readHere } from "../../scan/read-here.ts";
import { readingOf, type ScanRegistries } from "../../scan/reading.ts";
import { ReusedPool } from "../reused-pool.ts";
import { TESTED_FORMATS } from "../types.ts";
import type { Reader, Request } from "./reader.ts";
import { collectRows } from "./replies.ts";

function placeOf({ format, path }: Request): string {
  return format === "iceberg" ? dirname(dirname(path)) : path;
}

/** lakeproof's own readers, in this process. */
export function ownReader(registries: ScanRegistries, signal?: AbortSignal): Reader {
  const pools = new ReusedPool(registries.openers);
  return {
    name: manifest.name,
    version: manifest.version,
    formats: [...TESTED_FORMATS],
    supports: [],
    async read(request) {
      const options = {
        columns: request.columns ?? undefined,
        where: request.where ?? undefined,
        threads: 1,
        signal,
      };
      try {
        const place = placeOf(request);
        const found = await pools.use(async (pool) => {
          const plan = await (await readingOf(registries, place, options)).planScan(place, options, pool);
          const batches = readHere(pool.contextFor(), plan);
          return collectRows(pool.workspace, plan.scan.fields, [batches]).finally(plan.release);
        });
        return { kind: "rows", ...found };
      } catch (error) {
        signal?.throwIfAborted();
        return {
          kind: error instanceof LakeproofError ? "refusal" : "crash",
          message: (error as Error).message,
        };
      }
    },
    async reproduction(request) {
      const { columns, where } = request;
      const flags = [
        ...(columns ? ["--columns", columns.join(",")] : []),
        ...(where ? ["--where", where] : []),
      ];
      return {
        command: ["lakeproof", "cat", placeOf(request), ...flags].map(shellWord).join(" "),
        files: {},
      };
    },
    restart: () => pools.close(),
    close: () => pools.close(),
  };
}
