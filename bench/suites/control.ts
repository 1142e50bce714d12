import { BARE_WRITE, bytesPerSecond, lakeproof, memoryTarget, specOf } from "../contenders.ts";
import type { Suite } from "../suite.ts";

/** About as many bytes as the events make in CSV. */
const CALL_COUNT = 16_000_000;

const calls = lakeproof("examples/call-records.json", ["-n", `${CALL_COUNT}`], "call records");
const events = lakeproof(specOf("events"), ["-f", "csv"], "events as CSV");

export const cases: Suite = [
  {
    name: "call-records",
    contenders: [calls, events, BARE_WRITE],
    targets: (resultOf) => [
      {
        name: `bytes a second against ${events.name}`,
        value: bytesPerSecond(resultOf(calls)) / bytesPerSecond(resultOf(events)),
        unit: "x",
        atLeast: 1,
      },
      memoryTarget(resultOf(calls), 300),
    ],
  },
];
