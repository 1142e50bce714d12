import { splitRows } from "../../../batch/row-range.ts";
import type { Batch } from "../../../batch/vector.ts";
import type { OpenSource } from "../../../scan/scan.ts";
import type { Field } from "../../../schema/types.ts";
import type { ThreadContext } from "../../../threads/recipe.ts";
import type { KafkaAddress } from "../address.ts";
import { Cluster } from "../cluster.ts";
import type { OffsetRange } from "../offsets.ts";
import { fetchSchema } from "../registry.ts";
import { checkAvroColumns, type TopicColumns } from "./avro-columns.ts";
import { createAvroDecoder } from "./decode-avro.ts";
import { decodeText, type TextMessages } from "./decode-text.ts";
import { type Envelopes, openEnvelopes } from "./envelopes.ts";
import { readLatestValues } from "./latest-values.ts";
import { readValues } from "./values.ts";

/** Large enough that what is fetched twice, where two splits meet, counts little. */
const SPLIT_BYTES = 32 << 20;
const MOST_SPLITS = 1 << 14;
const STOP_CHECK_MILLISECONDS = 100;

/** How a topic's messages become rows. */
export type Decoding = TextMessages | ({ format: "avro" } & TopicColumns);

export interface PartitionSource {
  address: KafkaAddress;
  range: OffsetRange;
  decoding: Decoding;
  /** On average, in a sample. */
  messageBytes: number;
  /** Only the last message of each key counts. */
  isByKey?: boolean;
  envelopes?: Envelopes;
}

/** A wait for the brokers can last minutes, and no batch comes by after which the scan would look for a stop. */
function closeOnStop(cluster: Cluster, throwIfStopped: () => void): NodeJS.Timeout {
  return setInterval(() => {
    try {
      throwIfStopped();
    } catch (reason) {
      cluster.close(reason);
    }
  }, STOP_CHECK_MILLISECONDS).unref();
}

/** It connects only once it is read. */
export async function openSource(
  { workspace, throwIfStopped }: ThreadContext,
  source: PartitionSource,
): Promise<OpenSource> {
  const { address, range, decoding, messageBytes, isByKey, envelopes } = source;
  const cluster = new Cluster(address);
  const notes = new Set<string>();
  const offsets = { start: range.start, count: range.end - range.start };
  const splitOffsets = Math.ceil(Math.max(SPLIT_BYTES / messageBytes, offsets.count / MOST_SPLITS));
  const splits = isByKey ? [offsets] : [...splitRows(offsets, splitOffsets)];
  const valuesIn = isByKey ? readLatestValues : readValues;

  async function schemaOf(id: number): Promise<string> {
    const schema = await fetchSchema(address, id, cluster.closed);
    checkAvroColumns(decoding, id, schema, notes);
    return schema;
  }

  async function* readMessages(split: number, projection: Field[]): AsyncGenerator<Batch> {
    const { start, count } = splits[split]!;
    const arena = workspace.createArena();
    const decodeAvro = createAvroDecoder(workspace, projection, schemaOf, arena);
    const part = { ...range, start, end: start + count };
    const watch = closeOnStop(cluster, throwIfStopped);
    try {
      for await (const values of valuesIn(workspace, cluster, part, notes)) {
        yield* decoding.format === "avro"
          ? decodeAvro(values)
          : decodeText(workspace, decoding, values, projection, notes);
      }
    } finally {
      clearInterval(watch);
      arena.reset();
    }
  }

  async function* readEvents(split: number, wanted: Field[]): AsyncGenerator<Batch> {
    const { projection, rowsOf } = openEnvelopes(workspace, envelopes!, wanted);
    for await (const batch of readMessages(split, projection)) yield rowsOf(batch);
  }

  return {
    reader: {
      fields: (envelopes ?? decoding).fields,
      splits: splits.map(({ count }) => ({ byteLength: count * messageBytes })),
      read: envelopes ? readEvents : readMessages,
      notes,
    },
    close: () => cluster.close(),
  };
}
