import { PassingError, withRetries } from "../net/retry.ts";
import { createAPI, listOffsetsV5, ProtocolError, type Reader, Writer } from "./client.ts";
import type { Cluster } from "./cluster.ts";
import { batchesIn, type IncomingBatch } from "./record-batch.ts";

const FETCH_KEY = 1;
const FETCH_VERSION = 11;
/** A broker sends more if the first batch is larger. */
const FETCH_BYTES = 2 << 20;
const READ_COMMITTED = 1;
const EARLIEST = -2n;
const LATEST = -1n;
/** In place of a replica's id, an epoch or an offset. */
const NONE = -1;

/** Offsets in one partition, from `start` up to `end`. */
export interface OffsetRange {
  partition: number;
  start: number;
  end: number;
}

interface Fetched {
  /** No transaction is open before this offset. */
  stableOffset: number;
  aborted: { producer: bigint; firstOffset: number }[];
  bytes: Buffer;
}

/** Asks for one partition, at once and outside any session. */
function createRequest(topic: string, partition: number, offset: number): Writer {
  const [waitMilliseconds, fewestBytes, sessionId, forgottenTopics] = [0, 0, 0, 0];
  const writer = Writer.create().appendInt32(NONE).appendInt32(waitMilliseconds).appendInt32(fewestBytes);
  writer.appendInt32(FETCH_BYTES).appendInt8(READ_COMMITTED).appendInt32(sessionId).appendInt32(NONE);
  writer.appendInt32(1).appendString(topic, false);
  writer.appendInt32(1).appendInt32(partition).appendInt32(NONE);
  writer.appendInt64(BigInt(offset)).appendInt64(BigInt(NONE)).appendInt32(FETCH_BYTES);
  const rack = "";
  return writer.appendInt32(forgottenTopics).appendString(rack, false);
}

function checkErrorCode(reader: Reader): void {
  const code = reader.readInt16();
  if (code !== 0) throw new ProtocolError(code);
}

/** Unlike the library's own, this leaves the records as they are. */
function parseResponse(_correlationId: number, _key: number, _version: number, reader: Reader): Fetched {
  reader.skip(4); // The throttle time.
  checkErrorCode(reader);
  reader.skip(8); // The session, and the number of topics.
  reader.readString(false);
  reader.skip(8); // The number of partitions, and the partition.
  checkErrorCode(reader);
  reader.skip(8); // The high watermark.
  const stableOffset = Number(reader.readInt64());
  reader.skip(8); // The log's first offset.
  const readAborted = () => ({ producer: reader.readInt64(), firstOffset: Number(reader.readInt64()) });
  const aborted = reader.readArray(readAborted, false, false);
  reader.skip(4); // The preferred replica.
  return { stableOffset, aborted, bytes: reader.readBytes(false) };
}

const FETCH = createAPI<Parameters<typeof createRequest>, Fetched>(
  FETCH_KEY,
  FETCH_VERSION,
  createRequest,
  parseResponse,
  false,
  false,
);

/** After a fault, the leaders may have changed. */
function withLeaders<T>(cluster: Cluster, ask: () => Promise<T>): Promise<T> {
  return withRetries(async (attemptNumber) => {
    if (attemptNumber > 1 || cluster.partitionCount === 0) await cluster.refresh();
    return ask();
  }, cluster.closed);
}

async function offsetAt(cluster: Cluster, partitionIndex: number, timestamp: bigint): Promise<number> {
  const partitions = [{ partitionIndex, currentLeaderEpoch: NONE, timestamp }];
  const leader = cluster.leaderOf(partitionIndex);
  const request = [{ name: cluster.address.topic, partitions }];
  const { topics } = await cluster.call(leader, listOffsetsV5.api, NONE, READ_COMMITTED, request);
  return Number(topics[0]!.partitions[0]!.offset);
}

/** What each partition holds just now, up to its first open transaction. */
export function listRanges(cluster: Cluster): Promise<OffsetRange[]> {
  async function rangeOf(partition: number): Promise<OffsetRange> {
    const start = await offsetAt(cluster, partition, EARLIEST);
    return { partition, start, end: await offsetAt(cluster, partition, LATEST) };
  }
  return withLeaders(cluster, () =>
    Promise.all(Array.from({ length: cluster.partitionCount }, (_, partition) => rangeOf(partition))),
  );
}

function fetchFrom(cluster: Cluster, { partition, start, end }: OffsetRange): Promise<Fetched> {
  return withLeaders(cluster, async () => {
    const fetched = await cluster.call(
      cluster.leaderOf(partition),
      FETCH,
      cluster.address.topic,
      partition,
      start,
    );
    // A new leader may be behind for a moment. Otherwise, compaction has removed the rest.
    if (fetched.bytes.length > 0 || fetched.stableOffset >= end) return fetched;
    throw new PassingError(
      `The messages end at offset ${fetched.stableOffset}, and no longer at ${end}. Try again.`,
    );
  });
}

/** The batches that may hold offsets of the range, without those of aborted transactions. */
export async function* fetchBatches(cluster: Cluster, range: OffsetRange): AsyncGenerator<IncomingBatch> {
  for (let { start } = range; start < range.end; ) {
    const { aborted, bytes } = await fetchFrom(cluster, { ...range, start });
    if (bytes.length === 0) return;
    const pending = new Set(aborted);
    for (const batch of batchesIn(bytes)) {
      if (batch.baseOffset >= range.end) return;
      start = batch.nextOffset;
      const abort = [...pending].find(
        ({ producer, firstOffset }) => producer === batch.transaction && firstOffset < batch.nextOffset,
      );
      if (abort && batch.isControl) pending.delete(abort);
      if (!abort && !batch.isControl) yield batch;
    }
  }
}
