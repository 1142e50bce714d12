import { sumBy } from "../../base/sum.ts";
import type { DeliveredEvent } from "../../spec/changes/timeline.ts";
import { MOST_EXAMPLES, type RowFinding } from "../report/report.ts";
import type { HeldVersions } from "./find-versions.ts";

/** A row that holds the values of one event, perhaps in place of another's. */
export interface Trace {
  /** Counted from the table's first row. */
  row: number;
  found: DeliveredEvent;
  expected?: DeliveredEvent;
}

/** A row that fits both a missed update and an overtaken one is noted under both `maybe` kinds. */
const KINDS = ["deleted", "missed", "overtaken", "maybeMissed", "maybeOvertaken"] as const;

/** The wrong rows of a table, by what their values show. The examples are the lowest rows. Plain data. */
export type Traces = Record<(typeof KINDS)[number], RowFinding<Trace>>;

export function noTraces(): Traces {
  return Object.fromEntries(KINDS.map((kind) => [kind, { count: 0, examples: [] as Trace[] }])) as Traces;
}

export function joinFindings(...findings: RowFinding<Trace>[]): RowFinding<Trace> {
  const examples = findings.flatMap((each) => each.examples).sort((one, other) => one.row - other.row);
  return { count: sumBy(findings, ({ count }) => count), examples: examples.slice(0, MOST_EXAMPLES) };
}

export function addTraces(total: Traces, more: Traces): void {
  for (const kind of KINDS) total[kind] = joinFindings(total[kind], more[kind]);
}

export function noteTrace(traces: Traces, { row, isAbsent, right, earlier, overtaken }: HeldVersions): void {
  function note(kind: keyof Traces, found: DeliveredEvent): void {
    const finding = traces[kind];
    if (row >= (finding.examples[MOST_EXAMPLES - 1]?.row ?? Number.POSITIVE_INFINITY)) finding.count++;
    else
      traces[kind] = joinFindings(finding, {
        count: 1,
        examples: [{ row, found, expected: isAbsent ? undefined : right }],
      });
  }
  if (earlier) note(isAbsent ? "deleted" : overtaken ? "maybeMissed" : "missed", earlier);
  if (overtaken) note(earlier ? "maybeOvertaken" : "overtaken", overtaken);
}
