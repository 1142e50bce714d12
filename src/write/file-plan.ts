import { crc32 } from "node:zlib";
import { SINGLE_FILE } from "../storage/publish/ownership.ts";
import { type GenerateOptions, STANDARD_OUTPUT } from "./options.ts";
import { batchName, type Part, partCountOf, partName, partsOf } from "./parts.ts";
import type { TablePlan } from "./row-plan.ts";
import type { PlannedFile } from "./write-files.ts";

/** How a table's rows are divided among files, and which of the earlier files those replace. */
interface FilePlan {
  parts: Part[];
  /** Names the way of dividing, so that files from runs that divided the rows differently are not mixed. */
  scheme: string;
  /** Set if the run replaces only the files of this part. */
  claimedPart?: number;
  fileOf(planned: Omit<PlannedFile, "rows">): { path: string; part: number };
}

function planParts(table: TablePlan, options: GenerateOptions, extension: string): FilePlan {
  const { name } = table;
  const { partitionBy, files, shard } = options;
  const parts = `${partCountOf(options)}-parts`;
  const plain = files === undefined && !shard ? SINGLE_FILE : parts;
  const scheme = partitionBy?.length ? `${parts}-by-${crc32(partitionBy.join("/"))}` : plain;
  return {
    parts: partsOf(table, options),
    scheme,
    claimedPart: shard?.index,
    fileOf({ part, partition }) {
      const folder = partition ? `${name}/${partition.folder}` : name;
      const stem = scheme === SINGLE_FILE ? name : `${folder}/${partName(part, partition?.window)}`;
      return { path: stem + extension, part };
    },
  };
}

/** Each batch is laid out like a table of its own, in the feed's folder. */
function planBatches(
  table: TablePlan,
  options: GenerateOptions,
  extension: string,
  isInJob: boolean,
): FilePlan {
  const { shard, batch: chosen } = options;
  const partCount = partCountOf(options);
  const plans = new Map(
    table.batches!.map(({ batch, rows }) => {
      const name = `${table.name}/${batchName(batch)}`;
      return [
        batch,
        planParts({ ...table, name, firstRow: rows.start, rowCount: rows.count }, options, extension),
      ];
    }),
  );
  // What one run can replace alone is a batch, a shard of every batch, or a shard of one batch. A job's
  // shards are published together.
  const unit = shard && !isInJob ? (chosen === undefined ? "shards" : "batch-shards") : "batches";
  const ownerOf = (batch: number, part: number) =>
    ({ batches: batch, shards: part, "batch-shards": batch * partCount + part })[unit];
  return {
    parts: [...plans].flatMap(([batch, { parts }]) =>
      parts.map(({ index, rows }) => ({ index: batch * partCount + index, rows })),
    ),
    scheme: `${unit}-${[...plans.values()][0]!.scheme}`,
    claimedPart: shard || chosen !== undefined ? ownerOf(chosen ?? 0, shard?.index ?? 0) : undefined,
    fileOf({ part: index, partition }) {
      const [batch, part] = [Math.floor(index / partCount), index % partCount];
      return { path: plans.get(batch)!.fileOf({ part, partition }).path, part: ownerOf(batch, part) };
    },
  };
}

export function planFiles(
  table: TablePlan,
  options: GenerateOptions,
  extension: string,
  isInJob: boolean,
): FilePlan {
  const hasBatchFiles = table.batches && options.output !== STANDARD_OUTPUT;
  return hasBatchFiles
    ? planBatches(table, options, extension, isInJob)
    : planParts(table, options, extension);
}
