import { BARE_WRITE, lakeproof, memoryTarget, rival, specOf, speedTarget } from "../contenders.ts";
import type { Suite } from "../suite.ts";

// Polars' Avro writer refuses the events table, and DuckDB's is an extension that it has to download.
const RIVALS = { events: ["chdb"], wide: ["chdb", "polars"] } as const;

export const cases: Suite = (["events", "wide"] as const).map((workload) => {
  const ours = lakeproof(specOf(workload), ["-f", "avro"]);
  const rivals = RIVALS[workload].map((tool) => rival(tool, workload, "avro"));
  return {
    name: workload,
    contenders: [ours, ...rivals, BARE_WRITE],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), 2),
      memoryTarget(resultOf(ours), 300),
    ],
  };
});
