import { BARE_WRITE, lakeproof, memoryTarget, rival, specOf, speedTarget } from "../contenders.ts";
import type { Suite } from "../suite.ts";

export const cases: Suite = ["csv", "jsonl"].map((format) => {
  const ours = lakeproof(specOf("events"), ["-f", format]);
  const rivals = [rival("polars", "events", format), rival("duckdb", "events", format)];
  return {
    name: format,
    contenders: [ours, ...rivals, BARE_WRITE],
    targets: (resultOf) => [
      speedTarget(resultOf(ours), rivals.map(resultOf), 2),
      memoryTarget(resultOf(ours), 300),
    ],
  };
});
