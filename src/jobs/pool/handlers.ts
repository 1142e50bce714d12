import type { Workspace } from "../../batch/workspace.ts";

export interface ThreadContext {
  workspace: Workspace;
  /** Whether the job has failed or was cancelled, so that a task which waits should give up. */
  isStopped(): boolean;
}

/** Does one job's tasks on one thread, one at a time. Tasks and results are plain data. */
export type Handler<Task, Result> = (task: Task) => Promise<Result>;

/** Every kind of job. A thread loads only those that it runs. */
export const HANDLERS = {
  writeRows: () => import("../generate/write-rows.ts"),
  groupRows: () => import("../partition/group-rows.ts"),
};

export type JobKind = keyof typeof HANDLERS;
type Open<Kind extends JobKind> = Awaited<ReturnType<(typeof HANDLERS)[Kind]>>["openHandler"];
type HandlerOf<Kind extends JobKind> = Awaited<ReturnType<Open<Kind>>>;

export type SetupOf<Kind extends JobKind> = Parameters<Open<Kind>>[1];
export type TaskOf<Kind extends JobKind> = Parameters<HandlerOf<Kind>>[0];
export type ResultOf<Kind extends JobKind> = Awaited<ReturnType<HandlerOf<Kind>>>;
