import { MessagesLayout } from "#kernels/kafka";
import { unsupported } from "../../../base/error.ts";
import type { Address, Span } from "../../../batch/arena.ts";
import { spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Compressor } from "../../../codecs/compressor.ts";
import type { Messages } from "../messages.ts";

/** The most that a record takes besides its key and its value. */
const RECORD_OVERHEAD = 24;
/** Brokers close the connection on a request that is much larger, which would look like a transient failure. */
const MOST_MESSAGE_BYTES = 100_000_000;

export interface Batching {
  partitionCount: number;
  /** The most bytes of records in a batch, before compression. One record may be more. */
  batchBytes: number;
}

interface EncodedBatch {
  partition: number;
  recordCount: number;
  /** In the output arena. */
  spans: Span[];
}

function planOf(
  workspace: Workspace,
  { values, keys, prefix = new Uint8Array(), endingLength = 0 }: Messages,
) {
  const plan = {
    valueOffsets: values.offsets,
    valueData: values.data,
    endingLength,
    prefix: workspace.copyIn(prefix).address,
    prefixLength: prefix.length,
    keyOffsets: keys?.offsets,
    keyData: keys?.data,
    keyValidity: keys?.validity,
  };
  return workspace.copyInStructs(MessagesLayout, [plan]).address;
}

/** The messages' positions, partition by partition, and where each partition's end. */
function sortRows(
  workspace: Workspace,
  { values: { length }, keys }: Messages,
  firstRow: number,
  partitionCount: number,
): { rows: Address; ends: Address } {
  const { kernels, scratch } = workspace;
  const partitions = scratch.allocate(length * 4);
  const rows = scratch.allocate(length * 4);
  const ends = scratch.allocate(partitionCount * 4);
  kernels.dealKafkaPartitions(length, firstRow % partitionCount, partitionCount, partitions);
  if (keys)
    kernels.hashKafkaPartitions(keys.offsets, keys.data, keys.validity, length, partitionCount, partitions);
  kernels.sortRowsByGroup(partitions, 0, length, partitionCount, ends, rows);
  return { rows, ends };
}

/** A message with a key goes where Java's producer would put it. The others go round by their row numbers. */
export function encodeBatches(
  workspace: Workspace,
  messages: Messages,
  firstRow: number,
  { partitionCount, batchBytes }: Batching,
  compress: Compressor,
): EncodedBatch[] {
  const { kernels, scratch } = workspace;
  const { values, keys, prefix, operations } = messages;
  const plan = planOf(workspace, messages);
  const { rows, ends } = sortRows(workspace, messages, firstRow, partitionCount);
  const mostRecords = operations ? 2 : 1;
  const keyBytes = keys ? spanOf(workspace, keys).length : 0;
  const framingBytes = values.length * (RECORD_OVERHEAD + (prefix?.length ?? 0));
  const address = scratch.allocate(
    spanOf(workspace, values).length + (keyBytes + framingBytes) * mostRecords,
  );
  const withTombstones = operations && scratch.allocate(values.length * mostRecords * 4);
  const counter = scratch.allocate(4);
  const batches: EncodedBatch[] = [];
  for (let partition = 0; partition < partitionCount; partition++) {
    const start = partition === 0 ? 0 : workspace.uint32At(ends, partition - 1);
    const own = rows + start * 4;
    const rowCount = workspace.uint32At(ends, partition) - start;
    const records = withTombstones || own;
    const end = operations ? kernels.addKafkaTombstones(own, rowCount, operations, records) : rowCount;
    for (let done = 0; done < end; ) {
      const length = kernels.writeKafkaRecords(
        plan,
        records + done * 4,
        end - done,
        batchBytes,
        address,
        counter,
      );
      if (length > MOST_MESSAGE_BYTES + RECORD_OVERHEAD) {
        throw unsupported(
          `A message has over ${MOST_MESSAGE_BYTES} bytes, the most that is sent to Kafka. Lower the lengths in the spec.`,
        );
      }
      const recordCount = workspace.uint32At(counter, 0);
      batches.push({ partition, recordCount, spans: compress([{ address, length }]) });
      done += recordCount;
    }
  }
  return batches;
}
