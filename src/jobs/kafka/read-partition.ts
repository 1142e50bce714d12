import { splitRows } from "../../batch/row-source.ts";
import type { Batch } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { KafkaAddress } from "../../kafka/address.ts";
import { Cluster } from "../../kafka/cluster.ts";
import { AvroMessages } from "../../kafka/decode-avro.ts";
import type { OffsetRange } from "../../kafka/fetch.ts";
import { fetchSchema } from "../../kafka/registry.ts";
import { readValues } from "../../kafka/values.ts";
import type { Field } from "../../schema/types.ts";
import type { OpenSource } from "../scan/sources.ts";
import { decodeText, type TextMessages } from "./decode-text.ts";

/** Large enough that what is fetched twice, where two splits meet, counts little. */
const SPLIT_BYTES = 32 << 20;
const MOST_SPLITS = 1 << 14;

/** How a topic's messages become rows. */
export type Decoding = TextMessages | { format: "avro"; fields: Field[] };

export interface PartitionSource {
  address: KafkaAddress;
  range: OffsetRange;
  decoding: Decoding;
  /** On average, in a sample. */
  messageBytes: number;
}

/** It connects only once it is read. */
export async function openSource(workspace: Workspace, source: PartitionSource): Promise<OpenSource> {
  const { address, range, decoding, messageBytes } = source;
  const cluster = new Cluster(address);
  const offsets = { start: range.start, count: range.end - range.start };
  const splits = [
    ...splitRows(offsets, Math.ceil(Math.max(SPLIT_BYTES / messageBytes, offsets.count / MOST_SPLITS))),
  ];

  async function* read(split: number, projection: Field[]): AsyncGenerator<Batch> {
    const { start, count } = splits[split]!;
    const arena = workspace.createArena();
    const avro = new AvroMessages(
      workspace,
      projection,
      (id) => fetchSchema(address, id, cluster.closed),
      arena,
    );
    try {
      for await (const values of readValues(workspace, cluster, { ...range, start, end: start + count })) {
        yield* decoding.format === "avro"
          ? avro.decode(values)
          : decodeText(workspace, decoding, values, projection);
      }
    } finally {
      arena.reset();
    }
  }

  return {
    reader: {
      fields: decoding.fields,
      splits: splits.map(({ count }) => ({ byteLength: count * messageBytes })),
      read,
    },
    close: () => cluster.close(),
  };
}
