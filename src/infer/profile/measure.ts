import { Trend } from "#kernels/profile";
import { sumBy } from "../../base/sum.ts";
import type { ScanJobOptions } from "../../scan/options.ts";
import { runScan } from "../../scan/run.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import { childrenOf, walkFields } from "../../schema/traverse.ts";
import type { DataType, Field, Literal, PrimitiveType } from "../../schema/types.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import { DistinctCounter, type DistinctSample } from "./distinct-counter.ts";
import { RowSample } from "./row-sample.ts";
import { capacityFor, emptySketch, mergeSketch, type Sketch } from "./sketch.ts";
import type { TaskSketch } from "./sketcher.ts";

/** Twice the standard error of a count of distinct values from the smallest full sample. */
const COUNT_ERROR = 0.044;

/** What is known of a field, at any depth, once all rows have been read. */
export interface Profile extends Sketch {
  name: string;
  type: DataType;
  /** Values and nulls, where the parent is not null. */
  slotCount: number;
  /** Decodes the sampled values, which many columns never need. */
  sample(): Literal[];
  distinct: DistinctSample;
  distinctCount: number;
  /** No value was seen twice. */
  isUnique: boolean;
  children: Profile[];
}

export interface TableProfile {
  rowCount: number;
  columns: Profile[];
}

/**
 * Estimates the distinct count by scaling up the sample or, more exactly where values repeat evenly, from their mean
 * frequency.
 */
function countDistinct({ level, counts }: DistinctSample, count: number): number {
  if (level === 0) return counts.length;
  const byLevel = counts.length * 2 ** level;
  const byMean = (count * counts.length) / sumBy(counts, (each) => each);
  return Math.round(Math.min(Math.abs(byMean / byLevel - 1) < COUNT_ERROR ? byMean : byLevel, count));
}

function finish({ name, type }: Field, sketch: Sketch, distinct: DistinctSample, sample: () => Literal[]) {
  // One frequent value may well have a hash that is not counted, but it shows among the sampled rows.
  const isUnique =
    sketch.order?.trend === Trend.rising ||
    (sketch.order?.trend !== Trend.neverFalling &&
      distinct.counts.every((count) => count === 1) &&
      (distinct.level === 0 || new Set(sample()).size === sample().length));
  const distinctCount = isUnique ? sketch.count : countDistinct(distinct, sketch.count);
  return { ...sketch, name, type, sample, distinct, distinctCount, isUnique };
}

/** Reads all rows of a plan, once. */
export async function measureTable(
  pool: WorkerPool,
  plan: ScanPlan,
  options: ScanJobOptions,
): Promise<TableProfile> {
  const { scan, files } = plan;
  const { workspace } = pool;
  const fields = Array.from(walkFields(scan.fields), ({ field }) => field);
  const capacity = capacityFor(fields.length);
  const arena = workspace.createArena();
  const totals = fields.map(() => ({
    sketch: emptySketch(),
    rows: new RowSample(workspace, capacity),
    counter: new DistinctCounter(workspace, arena, capacity),
  }));
  function receive(parts: TaskSketch[]): void {
    for (const [index, { sketch, distinct, sample }] of parts.entries()) {
      mergeSketch(totals[index]!.sketch, sketch);
      totals[index]!.rows.merge(sample);
      totals[index]!.counter.merge(distinct);
    }
  }
  const setup = { scan, capacity, fileNames: files.map(({ name }) => name) };
  const rowCount = await runScan(
    pool,
    plan,
    { kind: "sketchRows", setup, receive, needsWholeSplits: true },
    options,
  );

  // Fields are studied one after another, so only the last one's sample is kept as values.
  let last: { rows: RowSample; values: Literal[] } | undefined;
  function sampleOf(rows: RowSample, type: DataType): Literal[] {
    if (last?.rows !== rows) last = { rows, values: rows.values(type as PrimitiveType) };
    return last.values;
  }

  const inFieldOrder = totals.values();
  function profileOf(field: Field, slotCount: number): Profile {
    const { sketch, counter, rows } = inFieldOrder.next().value!;
    const innerSlots = field.type.kind === "struct" ? sketch.count : sketch.totalLength;
    const children = childrenOf(field.type).map((child) => profileOf(child, innerSlots));
    return {
      ...finish(field, sketch, counter.toSample(), () => sampleOf(rows, field.type)),
      slotCount,
      children,
    };
  }
  const columns = scan.fields.map((field) => profileOf(field, rowCount));
  arena.reset();
  return { rowCount, columns };
}
