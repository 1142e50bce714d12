import { sumBy } from "../../../base/sum.ts";
import { type RowRange, splitRows } from "../../../batch/row-range.ts";
import { rowsWithin } from "../../../batch/row-source.ts";
import { releaseParcel } from "../../../threads/parcels.ts";
import type { WorkerPool } from "../../../threads/pool.ts";
import type { WrittenFile } from "../../../write/options.ts";
import type { Output, OutputRun, PendingOutput, Written } from "../../../write/output.ts";
import { partsOf } from "../../../write/parts.ts";
import { parseKafkaAddress } from "../address.ts";
import { Cluster } from "../cluster.ts";
import { DeliveryTracker } from "./delivery-tracker.ts";
import { type EncodedRows, type EncodeSetup, unpackBatches } from "./encode-rows.ts";
import { loadForTopic } from "./load.ts";
import { isOpenEnded } from "./options.ts";
import { Pace } from "./pace.ts";
import { identify, Producer } from "./producer.ts";
import { settleMessages } from "./settings.ts";

/** Of values in memory. Five chunks are in flight at most, and a few more are made ahead. */
const CHUNK_BYTES = 1 << 20;
/** Up to this many chunks, or chunks this small, are not worth another thread. */
const INLINE_CHUNKS = 4;
const INLINE_CHUNK_SHARE = 0.1;
const DEFAULT_RETRY_SECONDS = 120;
/** How long a run that is stopped waits to hear of the rows that it has sent. */
const STOP_MILLISECONDS = 10_000;

interface Run {
  setup: EncodeSetup;
  rows: RowRange;
  pace: Pace;
  producer: Producer;
  tracker: DeliveryTracker;
  /** Aborted once no more rows may be sent. */
  stop: AbortSignal;
}

/** Threads make chunks ahead, and the main thread sends each when it is due and there is room. */
async function sendRows(
  pool: WorkerPool,
  { setup, rows, pace, producer, tracker, stop }: Run,
): Promise<void> {
  const { sizes, fields } = setup.table;
  // JSON repeats the names in every row.
  const nameBytes = sumBy(fields, ({ name }) => name.length);
  const mostRows = rowsWithin(CHUNK_BYTES, [...sizes, { typical: nameBytes, largest: nameBytes }]);
  const chunkRows = Math.min(mostRows, pace.groupRows);
  let isOver = false;

  async function send(chunk: RowRange, encoded: EncodedRows): Promise<void> {
    isOver ||= !(await pace.admits(chunk.start + chunk.count - rows.start, stop));
    if (isOver) return;
    tracker.addSent(chunk);
    await producer.send(unpackBatches(encoded, setup.codec), () => {
      tracker.addAcknowledged(chunk, encoded.parcel.length);
      releaseParcel(encoded.parcel);
    });
  }

  function* assign() {
    for (const chunk of splitRows(rows, chunkRows)) {
      if (isOver) return;
      yield { task: chunk, receive: (encoded: EncodedRows) => send(chunk, encoded) };
    }
  }

  const inline = rows.count <= mostRows * INLINE_CHUNKS || chunkRows < mostRows * INLINE_CHUNK_SHARE;
  try {
    await pool.run({ kind: "encodeMessages", setup, results: "large", inline }, assign());
  } catch (error) {
    // A run that is stopped may yet be complete, once it has heard of what it sent.
    if (error !== stop.reason) throw error;
  } finally {
    await producer.flush();
  }
}

async function prepare({ dataset, pool, options }: OutputRun): Promise<PendingOutput<WrittenFile>> {
  const { signal, retryTime = DEFAULT_RETRY_SECONDS } = options;
  const address = parseKafkaAddress(options.output!);
  const cluster = new Cluster(address, true);
  const settings = await settleMessages(dataset, address, options);
  let tracker: DeliveryTracker | undefined;
  let stopTimer: NodeJS.Timeout | undefined;

  function closeSoon(): void {
    const delay = tracker?.delivery.doubtfulRows ? STOP_MILLISECONDS : 0;
    stopTimer = setTimeout(() => cluster.close(signal!.reason), delay);
  }

  async function release(): Promise<void> {
    signal?.removeEventListener("abort", closeSoon);
    clearTimeout(stopTimer);
    cluster.close();
  }

  signal?.throwIfAborted();
  signal?.addEventListener("abort", closeSoon);
  const identity = await identify(cluster).catch(async (error) => {
    await release();
    throw error;
  });

  async function write(): Promise<Written<WrittenFile>> {
    const pace = new Pace(options);
    const { start, count } = partsOf(settings.table, options)[0]!.rows;
    const due = { start, count: Math.min(count, pace.mostRows) };
    tracker = new DeliveryTracker(settings.table, isOpenEnded(options) ? due : { start, count }, options);
    const producer = new Producer(cluster, identity, retryTime * 1000);
    const setup = { ...settings, partitionCount: cluster.partitionCount };
    const stop = AbortSignal.any([cluster.closed, ...(signal ? [signal] : [])]);
    try {
      await sendRows(pool, { setup, rows: due, pace, producer, tracker, stop });
      if (!options.forever && !tracker.isComplete) signal?.throwIfAborted();
    } catch (error) {
      throw tracker.failure(error);
    }
    if (tracker.delivery.rowCount < count) options.onNote?.(tracker.resumption);
    else if (isOpenEnded(options))
      options.onNote?.("The spec has no values for more rows, so the run ends here.");
    const result = tracker.resultAt(address.name);
    return { result, receipt: result.files[0]! };
  }

  async function commit(parts: WrittenFile[]) {
    const total = (key: "rowCount" | "byteLength") => sumBy(parts, (part) => part[key]);
    return { files: [{ path: address.name, rowCount: total("rowCount"), byteLength: total("byteLength") }] };
  }

  return { write, commit, release };
}

export const TOPIC_OUTPUT: Output<WrittenFile> = {
  showsAtOnce: true,
  loadDataset: loadForTopic,
  prepare,
  async writeShard(run) {
    const { write, release } = await prepare(run);
    return write().finally(release);
  },
};
