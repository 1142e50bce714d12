import { parseKafkaAddress } from "../../kafka/address.ts";
import { Cluster } from "../../kafka/cluster.ts";
import { identify } from "../../kafka/producer.ts";
import { LakeproofError } from "../../schema/error.ts";
import { sumBy } from "../../schema/sum.ts";
import type { Dataset } from "../../spec/dataset.ts";
import type { GenerateOptions, GenerateResult } from "../generate/options.ts";
import { settleMessages } from "../kafka/settings.ts";
import { writeTopic } from "../kafka/write-topic.ts";
import { ARCHIVE_FILES, ARCHIVE_LINK, type PendingOutput, type SinkOptions } from "./shipment.ts";

const FIRST_ATTEMPT = /_0$/;
const CERTIFICATES_SETTING = /(?<=[?&]ca=)[^&]*/;

type Sent = Pick<GenerateResult, "rowCount" | "byteLength">;

export async function prepare(dataset: Dataset, options: SinkOptions): Promise<PendingOutput<null, Sent>> {
  const address = parseKafkaAddress(options.output);
  // What would fail every mapper shows here, with its own message, and the topic is made once.
  const cluster = new Cluster(address, true);
  const stop = () => cluster.close(options.signal!.reason);
  options.signal?.throwIfAborted();
  options.signal?.addEventListener("abort", stop);
  try {
    await settleMessages(dataset, address, options);
    await identify(cluster);
  } finally {
    options.signal?.removeEventListener("abort", stop);
    cluster.close();
  }
  return {
    plan: null,
    attachments: address.caFile ? { [ARCHIVE_FILES.certificates]: address.caFile } : {},
    aftermath: `${address.name} may hold some of the rows, which another run would double. Use a new topic.`,
    async commit(shards) {
      const total = (key: keyof Sent) => sumBy(shards, (shard) => shard[key]);
      return {
        files: [{ path: address.name, rowCount: total("rowCount"), byteLength: total("byteLength") }],
      };
    },
    release: async () => {},
  };
}

export async function writeShard(dataset: Dataset, _plan: null, options: GenerateOptions) {
  // Hadoop repeats an attempt that was killed, as by pre-emption, whatever the limit on attempts.
  if (!FIRST_ATTEMPT.test(process.env.mapreduce_task_attempt_id ?? "")) {
    throw new LakeproofError(
      "An earlier attempt may have sent some of these rows, and this one would double them.",
    );
  }
  const output = options.output!.replace(
    CERTIFICATES_SETTING,
    `${ARCHIVE_LINK}/${ARCHIVE_FILES.certificates}`,
  );
  const result = await writeTopic(dataset, { ...options, output });
  const written: Sent = { rowCount: result.rowCount, byteLength: result.byteLength };
  return { result, written };
}
