import { BARE_WRITE, lakeproof, memoryTarget, rival, specOf, speedTarget } from "../contenders.ts";
import type { Suite } from "../suite.ts";

// Neither Polars nor DuckDB writes ORC.
const RIVALS = ["pyarrow", "pyarrow_parts", "chdb"] as const;

export const cases: Suite = (["events", "wide"] as const).map((workload) => {
  const ours = lakeproof(specOf(workload), ["-f", "orc"]);
  const rivals = RIVALS.map((tool) => rival(tool, workload, "orc"));
  return {
    name: workload,
    contenders: [ours, ...rivals, BARE_WRITE],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), 2),
      memoryTarget(resultOf(ours), 300),
    ],
  };
});
