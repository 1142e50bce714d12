import { type RowRange, rowsWithin, splitRows } from "../../batch/row-source.ts";
import { shapeOf } from "../../generate/generator.ts";
import { parseKafkaAddress } from "../../kafka/address.ts";
import { Cluster } from "../../kafka/cluster.ts";
import { identify, Producer } from "../../kafka/producer.ts";
import { sumBy } from "../../schema/sum.ts";
import type { Dataset } from "../../spec/dataset.ts";
import type { Spec } from "../../spec/load.ts";
import type { GenerateOptions, GenerateResult } from "../generate/options.ts";
import { partsOf } from "../generate/parts.ts";
import { threadCount } from "../options.ts";
import { WorkerPool } from "../pool/pool.ts";
import { releaseParcel } from "../sink/parcels.ts";
import { type EncodedRows, type EncodeSetup, unpackBatches } from "./encode-rows.ts";
import { Ledger } from "./ledger.ts";
import { loadForTopic } from "./load.ts";
import { isOpenEnded } from "./options.ts";
import { Pace } from "./pace.ts";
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
  ledger: Ledger;
  /** Aborted once no more rows may be sent. */
  stop: AbortSignal;
}

/** Threads make chunks ahead, and the main thread sends each when it is due and there is room. */
async function sendRows(pool: WorkerPool, { setup, rows, pace, producer, ledger, stop }: Run): Promise<void> {
  const { sizes, fields } = shapeOf(setup.table);
  // JSON repeats the names in every row.
  const nameBytes = sumBy(fields, ({ name }) => name.length);
  const mostRows = rowsWithin(CHUNK_BYTES, [...sizes, { typical: nameBytes, largest: nameBytes }]);
  const chunkRows = Math.min(mostRows, pace.groupRows);
  let isOver = false;

  async function send(chunk: RowRange, encoded: EncodedRows): Promise<void> {
    isOver ||= !(await pace.admits(chunk.start + chunk.count - rows.start, stop));
    if (isOver) return;
    ledger.addSent(chunk);
    await producer.send(unpackBatches(encoded, setup.codec), () => {
      ledger.addAcknowledged(chunk, encoded.parcel.length);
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
  } finally {
    await producer.flush();
  }
}

async function deliver(run: Run, options: GenerateOptions): Promise<void> {
  const { signal, forever } = options;
  // The pool does not get the signal, since a stopped run first waits for what it has sent.
  const pool = new WorkerPool(threadCount(options));
  try {
    await sendRows(pool, run);
    if (!forever && !run.ledger.isComplete) signal?.throwIfAborted();
  } catch (error) {
    throw run.ledger.failure(error);
  } finally {
    await pool.close();
  }
}

/** Sends a dataset from `loadForTopic` to the topic that `options.output` names. */
export async function writeTopic(dataset: Dataset, options: GenerateOptions): Promise<GenerateResult> {
  const { signal, retryTime = DEFAULT_RETRY_SECONDS } = options;
  const address = parseKafkaAddress(options.output!);
  const cluster = new Cluster(address, true);
  const settings = await settleMessages(dataset, address, options);
  const pace = new Pace(options);
  const { start, count } = partsOf(settings.table, options)[0]!.rows;
  const rows = { start, count: isOpenEnded(options) ? Math.min(count, pace.mostRows) : count };
  const ledger = new Ledger(settings.table, rows, options);
  let stopTimer: NodeJS.Timeout | undefined;
  function closeSoon(): void {
    const delay = ledger.delivery.doubtfulRows > 0 ? STOP_MILLISECONDS : 0;
    stopTimer = setTimeout(() => cluster.close(signal!.reason), delay);
  }

  signal?.throwIfAborted();
  signal?.addEventListener("abort", closeSoon);
  try {
    const producer = new Producer(cluster, await identify(cluster), retryTime * 1000);
    const setup = { ...settings, partitionCount: cluster.partitionCount };
    const stop = AbortSignal.any([cluster.closed, ...(signal ? [signal] : [])]);
    const due = { start, count: Math.min(count, pace.mostRows) };
    await deliver({ setup, rows: due, pace, producer, ledger, stop }, options);
  } finally {
    signal?.removeEventListener("abort", closeSoon);
    clearTimeout(stopTimer);
    cluster.close();
  }
  if (ledger.delivery.rowCount < count) options.onNote?.(ledger.resumption);
  else if (isOpenEnded(options))
    options.onNote?.("The spec has no values for more rows, so the run ends here.");
  return ledger.resultAt(address.name);
}

export async function generateToTopic(
  spec: string | Spec,
  options: GenerateOptions,
): Promise<GenerateResult> {
  return writeTopic(await loadForTopic(spec, options), options);
}
