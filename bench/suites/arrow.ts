import { BARE_WRITE, lakeproof, memoryTarget, rival, specOf, speedTarget } from "../contenders.ts";
import type { Suite } from "../suite.ts";

// DuckDB's Arrow writer is an extension that it has to download.
export const cases: Suite = (["events", "wide"] as const).map((workload) => {
  const ours = lakeproof(specOf(workload), ["-f", "arrow"]);
  const rivals = (["pyarrow", "polars", "chdb"] as const).map((tool) => rival(tool, workload, "arrow"));
  return {
    name: workload,
    contenders: [ours, ...rivals, BARE_WRITE],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), 1.5),
      memoryTarget(resultOf(ours), 300),
    ],
  };
});
