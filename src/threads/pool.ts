import { LakeproofError, systemError } from "../base/error.ts";
import { option } from "../base/options.ts";
import { compileKernels } from "../batch/kernels.ts";
import { Workspace } from "../batch/workspace.ts";
import type { JobKind, ResultOf, TaskOf } from "./handlers.ts";
import { type JobOptions, threadCount } from "./options.ts";
import { createContext, type Openers, type SetupOf, type ThreadContext } from "./recipe.ts";
import {
  NEXT_TASK,
  type Report,
  type RunnerMessage,
  STATE_WORDS,
  STOPPED,
  TaskRunner,
} from "./task-runner.ts";
import { WorkerThread } from "./worker-thread.ts";

/** With more threads than this, taking in their results is work enough for the main thread. */
const MOST_THREADS_WITH_MAIN = 4;
const TASKS_AHEAD_PER_THREAD = { small: 8, large: 2 };
/** Each task that is handed out may hold a file open. */
const MOST_TASKS_AHEAD = 512;

export interface Job<Kind extends JobKind> {
  kind: Kind;
  /** Plain data, from which each thread makes its handler. */
  setup: SetupOf<Kind>;
  /** Large results are made only a little ahead of their use, and the main thread stays free for them. */
  results: "small" | "large";
  /** The job is too short to be worth another thread. */
  inline: boolean;
}

export interface Assignment<Task, Result> {
  task: Task;
  /** Called on the main thread, for each result in the order of the tasks. A slow receiver holds the threads back. */
  receive(result: Result): void | Promise<void>;
}

type AssignmentOf<Kind extends JobKind> = Assignment<TaskOf<Kind>, ResultOf<Kind>>;

/** A worker, or the main thread's own runner. */
interface Thread {
  postMessage(order: RunnerMessage): void;
}

interface Arrival {
  report: Report & { type: "result" };
  sender: Thread;
}

/** Runs one job at a time on `threads` threads, of which the main thread may be one. Close it after use. */
export class WorkerPool {
  readonly kernels = compileKernels();
  /** For the tasks that the main thread runs. A worker imports its own. */
  readonly openers: Openers;
  readonly #threads: number;
  readonly #signal: AbortSignal | undefined;
  readonly #usesEveryThread: boolean;
  readonly #workers: WorkerThread[] = [];
  readonly #arrivals = new Map<number, Arrival[]>();
  #workspace: Workspace | undefined;
  #mainRunner: TaskRunner | undefined;
  #state: Int32Array | undefined;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  readonly #abort = (): void => this.#fail(this.#signal!.reason);

  /** With `usesEveryThread`, each thread gets a task of a job, even if another could have done them all sooner. */
  constructor(
    openers: Openers,
    { threads, signal }: Pick<JobOptions, "threads" | "signal">,
    { usesEveryThread = false } = {},
  ) {
    this.#threads = threadCount({ threads });
    signal?.throwIfAborted();
    this.openers = openers;
    this.#signal = signal;
    this.#usesEveryThread = usesEveryThread;
    signal?.addEventListener("abort", this.#abort);
  }

  /** For what the main thread does to plan and finish a job. No task runs in it. */
  get workspace(): Workspace {
    this.#workspace ??= new Workspace(this.kernels);
    return this.#workspace;
  }

  /** Lets the main thread open recipes outside any job. */
  contextFor(workspace = this.workspace): ThreadContext {
    return createContext(this.openers, workspace, () => this.#signal?.throwIfAborted());
  }

  /** Lets a worker start while the main thread prepares the job. */
  warmUp(): void {
    if (this.#threads > 1) this.#startWorkers(1);
  }

  /** After a failure, the pool is good only for closing. */
  async run<Kind extends JobKind>(
    job: Job<Kind>,
    assignments: AsyncIterable<AssignmentOf<Kind>> | Iterable<AssignmentOf<Kind>>,
  ): Promise<void> {
    const mostAhead = Math.min(this.#threads * TASKS_AHEAD_PER_THREAD[job.results], MOST_TASKS_AHEAD);
    const tasksPerMessage = Math.ceil(mostAhead / 4);
    const waiting: AssignmentOf<Kind>[] = [];
    const unsent: TaskOf<Kind>[] = [];
    let received = 0;
    const receiveNext = () => this.#receive(received++, waiting.shift()!);
    // The job begins once each thread has a task or the tasks have run out, so no thread starts for nothing.
    let threads: Thread[] | undefined;
    const sendTasks = () => {
      threads ??= this.#begin(job, unsent.length);
      const tasks = unsent.splice(0);
      for (const thread of threads) thread.postMessage({ type: "tasks", tasks });
    };

    for await (const assignment of assignments) {
      waiting.push(assignment);
      unsent.push(assignment.task);
      if (unsent.length === (threads ? tasksPerMessage : this.#threads)) sendTasks();
      if (waiting.length === mostAhead) await receiveNext();
    }
    sendTasks();
    while (waiting.length > 0) await receiveNext();
  }

  /** Resolves once no thread runs a task any more. */
  async close(): Promise<void> {
    this.#signal?.removeEventListener("abort", this.#abort);
    if (this.#state) Atomics.store(this.#state, STOPPED, 1);
    await Promise.all([this.#mainRunner?.close(), ...this.#workers.map((worker) => worker.stop())]);
  }

  #begin({ kind, setup, inline, results }: Job<JobKind>, taskCount: number): Thread[] {
    const threads = this.#enlist(inline ? 1 : Math.max(taskCount, 1), results);
    const state = new Int32Array(new SharedArrayBuffer(STATE_WORDS * Int32Array.BYTES_PER_ELEMENT));
    this.#state = state;
    const dealt = this.#usesEveryThread ? Math.min(threads.length, taskCount) : 0;
    state[NEXT_TASK] = dealt;
    for (const [index, thread] of threads.entries()) {
      thread.postMessage({ type: "job", kind, setup, state, ownTask: index < dealt ? index : undefined });
    }
    return threads;
  }

  /** Chooses the threads for a job. */
  #enlist(threads: number, results: Job<JobKind>["results"]): Thread[] {
    const mainWorks = threads === 1 || (results === "small" && threads <= MOST_THREADS_WITH_MAIN);
    const workers = this.#startWorkers(mainWorks ? threads - 1 : threads);
    if (!mainWorks) return workers;
    const main: Thread = { postMessage: (order) => this.#mainRunner!.accept(order) };
    this.#mainRunner ??= new TaskRunner(this.openers, this.kernels, (report) => this.#hear(report, main));
    return [...workers, main];
  }

  #startWorkers(count: number): WorkerThread[] {
    while (this.#workers.length < count) {
      const worker = new WorkerThread(this.kernels);
      const died = (cause: string) =>
        this.#fail(
          systemError(`A worker thread stopped (${cause}). Try again with fewer ${option("threads")}.`),
        );
      worker.on("message", (report: Report) => this.#hear(report, worker));
      worker.on("error", (error) => died(error.message));
      worker.on("exit", (code) => died(`exit code ${code}`));
      this.#workers.push(worker);
    }
    return this.#workers.slice(0, count);
  }

  #hear(report: Report, sender: Thread): void {
    if (report.type === "failure") {
      this.#fail(report.plain ? new LakeproofError(report.plain.message, report.plain) : report.error);
      return;
    }
    if (!this.#arrivals.has(report.index)) this.#arrivals.set(report.index, []);
    this.#arrivals.get(report.index)!.push({ report, sender });
    this.#wake?.();
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.#wake?.();
  }

  async #receive<Result>(index: number, assignment: Assignment<unknown, Result>): Promise<void> {
    for (;;) {
      const { report, sender } = await this.#take(index);
      await assignment.receive(report.result as Result);
      if (report.earlyBytes === undefined) break;
      sender.postMessage({ type: "received", byteLength: report.earlyBytes });
    }
    this.#arrivals.delete(index);
  }

  async #take(index: number): Promise<Arrival> {
    while (!this.#failure && !this.#arrivals.get(index)?.length) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#failure) throw this.#failure.error;
    return this.#arrivals.get(index)!.shift()!;
  }
}
