import { sumBy } from "../base/sum.ts";
import type { JobKind, ResultOf, TaskOf } from "../threads/handlers.ts";
import { releaseParcel } from "../threads/parcels.ts";
import type { Assignment, Job, WorkerPool } from "../threads/pool.ts";
import type { ScanReport } from "./consumer.ts";
import type { ScanJobOptions } from "./options.ts";
import type { ScanFile, ScanPlan } from "./scan.ts";
import { Scanner } from "./scanner.ts";
import { type PlannedTask, planTasks } from "./tasks.ts";

type ScanKind = { [Kind in JobKind]: ResultOf<Kind> extends ScanReport<unknown> ? Kind : never }[JobKind];
type ContentOf<Kind extends ScanKind> = ResultOf<Kind> extends ScanReport<infer Content> ? Content : never;

export interface ScanJob<Kind extends ScanKind> extends Pick<Job<Kind>, "kind" | "setup"> {
  /** Set where the result, such as the bytes that are written, depends on where tasks and batches end. */
  needsWholeSplits?: boolean;
  /** Takes what the consumer sends, on the main thread and in row order. The bytes last until it resolves. */
  receive?(content: ContentOf<Kind>, bytes: Uint8Array): void | Promise<void>;
}

export function byteCountOf(files: ScanFile[]): number {
  return sumBy(files, (file) => file.byteLength);
}

/** Runs a job whose handler is `handleScan` over every row of a plan. Gives the number of rows. */
export async function runScan<Kind extends ScanKind>(
  pool: WorkerPool,
  plan: ScanPlan,
  job: ScanJob<Kind>,
  { onProgress }: ScanJobOptions,
): Promise<number> {
  const { scan, files } = plan;
  const progress = { rowsDone: 0, bytesDone: 0, byteCount: byteCountOf(files) };
  onProgress?.({ ...progress });
  const audit = plan.audit?.isDone ? undefined : plan.audit;
  audit?.start();
  const dividesSplits = !audit && !job.needsWholeSplits;

  function assign({ task, bytesDone }: PlannedTask): Assignment<TaskOf<Kind>, ResultOf<Kind>> {
    async function receive(result: unknown): Promise<void> {
      const { rowCount, piece, notes = [], audits = [] } = result as ScanReport<ContentOf<Kind>>;
      progress.rowsDone += rowCount;
      plan.notes?.push(...notes);
      for (const part of audits) audit!.add(part);
      if (piece) {
        await job.receive?.(piece.content, piece.parcel);
        releaseParcel(piece.parcel);
      } else progress.bytesDone = bytesDone;
      onProgress?.({ ...progress });
    }
    // With the spread first, V8 would make a hidden class for each of many small files.
    const parts = task.map((part) => ({
      isAudited: audit !== undefined,
      maySkipRows: dividesSplits,
      ...part,
    }));
    return { task: parts as TaskOf<Kind>, receive };
  }

  const { workspace } = pool;
  const mark = workspace.constants.mark();
  // An audit skips nothing by the statistics that it is to check.
  const scanner = new Scanner(pool.contextFor(), audit ? { ...scan, filter: undefined } : scan);
  // Only a thread that reads the rows in order knows when it has enough of them.
  const tasks =
    scan.limit === undefined
      ? planTasks(scanner, plan, { sharesSplits: dividesSplits })
      : [{ task: files.map((file) => ({ file })), bytesDone: progress.byteCount }].values();
  try {
    const first = await tasks.next();
    const second = await tasks.next();
    const assignments = async function* () {
      for (const { done, value } of [first, second]) if (!done) yield assign(value);
      for await (const planned of tasks) yield assign(planned);
    };
    // Pieces are held back by their bytes, and a task's last result is small.
    await pool.run({ ...job, results: "small", inline: second.done === true }, assignments());
    if (audit) audit.isDone = true;
    return progress.rowsDone;
  } finally {
    scanner.close();
    workspace.constants.release(mark);
  }
}
