import { badOption } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { sumBy } from "../../../base/sum.ts";
import { countOf } from "../../../base/units.ts";
import { Workspace } from "../../../batch/workspace.ts";
import { fileError } from "../../../formats/file-error.ts";
import { loosened } from "../../../scan/files/expected-types.ts";
import { loadStated } from "../../../scan/files/plan.ts";
import { withoutIds } from "../../../scan/merge-schemas.ts";
import { notesOn } from "../../../scan/notes.ts";
import { planQuery } from "../../../scan/query.ts";
import type { PlanOptions } from "../../../scan/reading.ts";
import type { ScanFile, ScanPlan, VirtualFile } from "../../../scan/scan.ts";
import type { Field } from "../../../schema/types.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import { recipeOf } from "../../../threads/recipe.ts";
import { parseKafkaAddress } from "../address.ts";
import { Cluster } from "../cluster.ts";
import { listRanges, type PartitionRange } from "../offsets.ts";
import { type Envelopes, findEnvelopes } from "./envelopes.ts";
import type { Decoding, PartitionSource } from "./read-partition.ts";
import { decodingOf, type Survey, sampleValues } from "./survey-topic.ts";

const BY_KEY_NOTE =
  "It was read as compaction leaves it: the last message of each key counts, and a tombstone removes the row.";

/** What lies before and after the offsets that can be read. */
function describeUnread(ranges: PartitionRange[]): string[] {
  const removed = sumBy(ranges, ({ start }) => start);
  const held = sumBy(ranges, ({ end, highWatermark }) => Math.max(highWatermark - end, 0));
  return [
    removed > 0 && `Retention or deletion has removed its oldest messages: ${countOf(removed, "offset")}.`,
    held > 0 && `A transaction is open, and what follows its start was not read: ${countOf(held, "offset")}.`,
  ].filter((text) => text !== false);
}

/** A file for each partition. There are none, and no columns, if the topic has no messages. */
async function partitionsOf(
  survey: Survey,
): Promise<{ decoding?: Decoding; envelopes?: Envelopes; files: ScanFile[] }> {
  const address = survey.cluster.fullAddress;
  const sample = await sampleValues(survey);
  if (sample.length === 0) return { files: [] };
  const sampled = await decodingOf(survey, sample);
  const isByKey = survey.options.expected?.hasChanges;
  const envelopes = isByKey
    ? findEnvelopes(sampled.fields, survey.stated, sampled.format === "jsonl")
    : undefined;
  const decoding = { ...sampled, fields: envelopes?.outer ?? sampled.fields };
  const messageBytes = Math.ceil(sample.reduce((sum, { length }) => sum + length, 1) / sample.length);
  const files = survey.ranges.map(
    (range): ScanFile => ({
      source: recipeOf("kafkaSource", { address, range, decoding, messageBytes, isByKey, envelopes }),
      name: `${address.name}, partition ${range.partition}`,
      byteLength: (range.end - range.start) * messageBytes,
    }),
  );
  return { decoding, envelopes, files };
}

function retype(file: VirtualFile, change: (field: Field) => Field): VirtualFile {
  const source = file.source.setup as PartitionSource;
  const decoding = { ...source.decoding, fields: source.decoding.fields.map(change) };
  return { ...file, source: recipeOf("kafkaSource", { ...source, decoding }) };
}

/** A scan of the messages that a topic holds just now, partition by partition. */
export async function planScan(place: string, options: PlanOptions, pool: WorkerPool): Promise<ScanPlan> {
  const { signal, expected } = options;
  if (options.nameMapping !== undefined) {
    throw badOption(
      `A topic's columns are matched by name. Leave out ${option("nameMapping")}.`,
      "nameMapping",
    );
  }
  const schema = await loadStated(options);
  const stated = schema ? withoutIds(schema.fields) : loosened(expected?.fields ?? []);
  const cluster = new Cluster(parseKafkaAddress(place));
  const close = () => cluster.close(signal?.reason);
  signal?.addEventListener("abort", close);
  try {
    const listed = await listRanges(cluster);
    const ranges = listed.filter(({ start, end }) => end > start);
    const workspace = new Workspace(pool.kernels);
    const survey = { workspace, cluster, ranges, options, stated, notes: new Set<string>() };
    const { decoding, envelopes, files } = await partitionsOf(survey).catch((error) => {
      signal?.throwIfAborted();
      throw fileError(cluster.address.name, error);
    });
    const fields = schema || !decoding ? stated : (envelopes ?? decoding).fields;
    // Without files there is no reader, which would say what the samples have left out.
    const unread = [...describeUnread(listed), ...(files.length === 0 ? survey.notes : [])];
    const notes = notesOn(cluster.address.name, expected?.hasChanges ? [BY_KEY_NOTE, ...unread] : unread);
    return {
      scan: { ...(await planQuery(fields, options)), trustsIds: false, text: {} },
      files,
      notes,
      format: decoding?.format,
      lines: decoding?.format === "delimited" ? decoding.layout : undefined,
      ownTypesReason: envelopes && "Debezium sends its own types, not those of the spec.",
      holdsVariantsLike: envelopes && "csv",
      retype,
    };
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
