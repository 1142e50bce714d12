import { Workspace } from "../../batch/workspace.ts";
import { parseKafkaAddress } from "../../kafka/address.ts";
import { Cluster } from "../../kafka/cluster.ts";
import { listRanges } from "../../kafka/fetch.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { DelimitedPlan } from "../scan/delimited-plan.ts";
import { loosened } from "../scan/expected-types.ts";
import { withoutIds } from "../scan/merge-schemas.ts";
import { fileError } from "../scan/open-file.ts";
import { loadStated } from "../scan/plan.ts";
import type { PlanOptions } from "../scan/planners.ts";
import { planQuery } from "../scan/query.ts";
import type { ScanFile, ScanPlan } from "../scan/scan.ts";
import type { Decoding } from "./read-partition.ts";
import { decodingOf, type Survey, sampleValues } from "./survey-topic.ts";

/** A file for each partition. There are none, and no columns, if the topic has no messages. */
async function partitionsOf(survey: Survey): Promise<{ decoding?: Decoding; files: ScanFile[] }> {
  const { address } = survey.cluster;
  const sample = await sampleValues(survey);
  if (sample.length === 0) return { files: [] };
  const decoding = await decodingOf(survey, sample);
  const messageBytes = Math.ceil(sample.reduce((sum, { length }) => sum + length, 1) / sample.length);
  const files = survey.ranges.map(
    (range): ScanFile => ({
      kind: "kafka",
      source: { address, range, decoding, messageBytes },
      name: `${address.name}, partition ${range.partition}`,
      byteLength: (range.end - range.start) * messageBytes,
    }),
  );
  return { decoding, files };
}

/** A scan of the messages that a topic holds just now, partition by partition. */
export async function planScan(
  place: string,
  options: PlanOptions,
  pool: WorkerPool,
): Promise<ScanPlan | DelimitedPlan> {
  const { signal, expected } = options;
  if (options.nameMapping !== undefined) {
    throw new LakeproofError("A topic's columns are matched by name. Leave out --name-mapping.");
  }
  const schema = await loadStated(options);
  const stated = schema ? withoutIds(schema.fields) : loosened(expected?.fields ?? []);
  const cluster = new Cluster(parseKafkaAddress(place));
  const close = () => cluster.close(signal?.reason);
  signal?.addEventListener("abort", close);
  try {
    const ranges = (await listRanges(cluster)).filter(({ start, end }) => end > start);
    const survey = { workspace: new Workspace(pool.kernels), cluster, ranges, options, stated };
    const { decoding, files } = await partitionsOf(survey).catch((error) => {
      signal?.throwIfAborted();
      throw fileError(cluster.address.name, error);
    });
    const fields = schema || !decoding ? stated : decoding.fields;
    const plan = { scan: { ...(await planQuery(fields, options)), trustsIds: false, text: {} }, files };
    return decoding?.format === "delimited" ? { ...plan, lines: decoding.layout } : plan;
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
