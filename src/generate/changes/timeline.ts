import { SectionKind, SectionLayout, SweepLayout, TimelineLayout } from "#kernels/changes";
import type { Address } from "../../batch/arena.ts";
import type { StructLayout } from "../../batch/kernels.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { KeyedTimeline } from "../../spec/changes/changes.ts";
import { countsOf, ranksOf, type Section, type Timeline } from "../../spec/changes/timeline.ts";
import { RandomStream } from "../random.ts";

const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

interface Window {
  low: number;
  high: number;
  /** How many batches it serves. */
  span: number;
}

/** The ranks that a section updates from a batch on. All of those rows exist for as long as the window serves. */
function windowOf(timeline: Timeline, { name, count }: Section, batch: number): Window {
  const { inserts, shortLived, deletes } = countsOf(timeline);
  const { low, high } = ranksOf(timeline, batch - 1, batch);
  if (name === "hot") return { low: 0, high: timeline.hotRows, span: timeline.batches };
  if (name === "deletedNow") return { low, high: low + deletes, span: 1 };
  if (name === "deletedSoon") return { low, high: Math.min(low + 2 * deletes, high), span: 1 };
  if (name === "recent") {
    const previous = timeline.initialRows + Math.max(batch - 2, 0) * (inserts - shortLived);
    return { low: Math.min(Math.max(low, previous), high - 1), high, span: 1 };
  }
  // The most batches that make one lap over the rows which outlive them. A row's last update is then a lap or two back.
  const span = Math.max(Math.floor((high - low + deletes) / (count + deletes)), 1);
  return { low: low + (span - 1) * deletes, high, span };
}

/** The inverse of a number modulo `size`, if the two have no common factor (Euclid's extended algorithm). */
function inverseOf(value: number, size: number): number | undefined {
  let [remainder, nextRemainder, factor, nextFactor] = [size, value, 0, 1];
  while (nextRemainder > 0) {
    const quotient = Math.floor(remainder / nextRemainder);
    [remainder, nextRemainder] = [nextRemainder, remainder % nextRemainder];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  return remainder === 1 ? (factor + size) % size : undefined;
}

/** A stride that visits every place of a window once. Near the golden ratio, any run of steps spreads evenly. */
function stridesFor(size: number) {
  for (let stride = Math.floor(size * GOLDEN_SHARE); ; stride++) {
    const inverse = size > 1 ? inverseOf(stride, size) : 0;
    if (inverse !== undefined)
      return {
        stride: BigInt(stride),
        inverseStride: BigInt(inverse),
        strideShare: stride / size,
        inverseShare: inverse / size,
      };
  }
}

function sweepsOf(timeline: Timeline, section: Section, key: bigint) {
  const sweeps = [];
  for (let batch = 1; batch <= timeline.batches; ) {
    const { low, high, span } = windowOf(timeline, section, batch);
    const start = (BigInt.asUintN(64, key * BigInt(batch)) * BigInt(high - low)) >> 64n;
    sweeps.push({
      start,
      firstRound: BigInt(batch - 1),
      low: BigInt(low),
      size: BigInt(high - low),
      ...stridesFor(high - low),
    });
    batch += span;
  }
  return sweeps;
}

export function storeStructs<Struct>(
  workspace: Workspace,
  layout: StructLayout<Struct>,
  structs: Struct[],
): Address {
  const address = workspace.constants.allocate(layout.byteLength * structs.length);
  for (const [index, struct] of structs.entries())
    layout.store(workspace.view, address + index * layout.byteLength, struct);
  return address;
}

function kindOf({ name }: Section): SectionKind {
  return name === "inserts" || name === "shortLived" || name === "deletes" ? name : "updates";
}

/** The timeline as the kernels read it, in the workspace's `constants` arena. */
export function storeTimeline(workspace: Workspace, seed: bigint, timeline: KeyedTimeline): Address {
  const keyFor = (purpose: string) =>
    new RandomStream(workspace, seed, timeline.streamPath, `changes ${purpose}`).key;
  let end = 0;
  const sections = timeline.sections.map((section) => {
    const { name, count, late } = section;
    // With one key and one size, these two sections hit the same rows.
    const key = keyFor(name === "again" ? "superseded" : name);
    const sweeps = kindOf(section) === "updates" ? sweepsOf(timeline, section, key) : [];
    end += count;
    return {
      offset: BigInt(end - count),
      count: BigInt(count),
      late: BigInt(late),
      key,
      kind: SectionKind[kindOf(section)],
      isSuperseded: Number(name === "superseded"),
      sweeps: storeStructs(workspace, SweepLayout, sweeps),
      sweepCount: sweeps.length,
    };
  });
  const counts = countsOf(timeline);
  return storeStructs(workspace, TimelineLayout, [
    {
      key: keyFor("ranks"),
      initialRows: BigInt(timeline.initialRows),
      roundCount: BigInt(timeline.batches),
      eventsPerRound: BigInt(counts.events),
      inserts: BigInt(counts.inserts),
      lateInserts: BigInt(counts.lateInserts),
      shortLived: BigInt(counts.shortLived),
      deletes: BigInt(counts.deletes),
      late: BigInt(counts.late),
      duplicates: BigInt(timeline.duplicates),
      hotRows: BigInt(timeline.hotRows),
      sections: storeStructs(workspace, SectionLayout, sections),
      sectionCount: sections.length,
    },
  ]);
}
