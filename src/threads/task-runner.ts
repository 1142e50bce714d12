import { setImmediate as nextTurn } from "node:timers/promises";
import { LakeproofError, type PlainError } from "../base/error.ts";
import { Workspace } from "../batch/workspace.ts";
import type { Handler, JobKind } from "./handlers.ts";
import { createContext, type Openers } from "./recipe.ts";

/** The words of a job's shared state. */
export const NEXT_TASK = 0;
export const STOPPED = 1;
export const STATE_WORDS = 2;

/** How far a thread's early results may run ahead of the main thread. */
const MOST_BYTES_AHEAD = 16 << 20;

export type RunnerMessage =
  /** The task of number `ownTask` is this thread's alone, and the shared counter starts after it. */
  | { type: "job"; kind: JobKind; setup: unknown; state: Int32Array; ownTask?: number }
  | { type: "tasks"; tasks: unknown[] }
  | { type: "received"; byteLength: number };

export type Report =
  /** Only a result that is not its task's last has `earlyBytes`. */
  | { type: "result"; index: number; result: unknown; earlyBytes?: number }
  // An error loses its class on the way between threads.
  | { type: "failure"; error: Error; plain: PlainError | undefined };

type Send = (report: Report) => void;

interface Job {
  order: RunnerMessage & { type: "job" };
  /** The tasks from number `firstTask` on. Those before it are taken. */
  tasks: unknown[];
  firstTask: number;
  /** Until it has been begun. */
  ownTask?: number;
  handler?: Handler<never, unknown>;
}

function isStopped({ order }: Job): boolean {
  return Atomics.load(order.state, STOPPED) !== 0;
}

function throwIfStopped(job: Job): void {
  if (isStopped(job)) throw new Error("The job was stopped.");
}

/** Forgets the tasks that have been taken, and says whether any are left. */
function hasTasks(job: Job): boolean {
  const next = job.ownTask ?? Atomics.load(job.order.state, NEXT_TASK);
  job.firstTask += job.tasks.splice(0, next - job.firstTask).length;
  return job.tasks.length > 0 && !isStopped(job);
}

/**
 * One thread's share of a pool. Every thread hears of every task and takes the next one from a shared
 * counter, so tasks start in order and no thread waits for the main thread to hand it work.
 */
export class TaskRunner {
  readonly #openers: Openers;
  readonly #workspace: Workspace;
  readonly #send: Send;
  readonly #busy: Int32Array;
  #job: Job | undefined;
  #working: Promise<void> | undefined;
  #bytesAhead = 0;
  #wake: (() => void) | undefined;

  constructor(
    openers: Openers,
    kernels: WebAssembly.Module,
    send: Send,
    busy: Int32Array = new Int32Array(1),
  ) {
    this.#openers = openers;
    this.#busy = busy;
    this.#workspace = new Workspace(kernels);
    this.#send = send;
  }

  accept(order: RunnerMessage): void {
    switch (order.type) {
      case "job":
        this.#job?.handler?.close?.();
        this.#job = { order, tasks: [], firstTask: 0, ownTask: order.ownTask };
        return;
      case "tasks":
        this.#job!.tasks.push(...order.tasks);
        this.#working ??= this.#work();
        return;
      case "received":
        this.#bytesAhead -= order.byteLength;
        this.#wake?.();
    }
  }

  /** For a job that has been stopped. Resolves once no task is running. */
  async close(): Promise<void> {
    this.#wake?.();
    await this.#working;
    this.#job?.handler?.close?.();
  }

  async #work(): Promise<void> {
    try {
      // Between tasks the event loop turns: messages and signals arrive, and native codecs free memory.
      await nextTurn();
      while (hasTasks(this.#job!)) {
        // Set before the step looks whether the job is stopped, so that whoever stops it sees one or the other.
        Atomics.store(this.#busy, 0, 1);
        const report = await this.#step(this.#job!).finally(() => Atomics.store(this.#busy, 0, 0));
        if (report) this.#send(report);
        await nextTurn();
      }
    } catch (error) {
      const plain = error instanceof LakeproofError ? error.toPlain() : undefined;
      this.#send({ type: "failure", error: error as Error, plain });
    }
    this.#working = undefined;
  }

  async #step(job: Job): Promise<Report | undefined> {
    if (isStopped(job)) return;
    job.handler ??= await this.#open(job);
    if (!hasTasks(job)) return;
    const index = job.firstTask;
    if (job.ownTask !== undefined) job.ownTask = undefined;
    else if (Atomics.compareExchange(job.order.state, NEXT_TASK, index, index + 1) !== index) return;
    const result = await job.handler(job.tasks[0] as never, (early, earlyBytes) => {
      this.#bytesAhead += earlyBytes;
      this.#send({ type: "result", index, result: early, earlyBytes });
      return this.#waitForRoom(job);
    });
    return { type: "result", index, result };
  }

  /** The task that the main thread waits for never waits here for long: all that its thread has sent is due. */
  async #waitForRoom(job: Job): Promise<void> {
    while (this.#bytesAhead > MOST_BYTES_AHEAD && !isStopped(job)) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    throwIfStopped(job);
  }

  #open(job: Job): Promise<Handler<never, unknown>> {
    const workspace = this.#workspace;
    workspace.scratch.reset();
    workspace.constants.reset();
    return createContext(this.#openers, workspace, () => throwIfStopped(job)).open(job.order);
  }
}
