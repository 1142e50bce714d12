import { parentPort, workerData } from "node:worker_threads";
import { type RunnerMessage, TaskRunner } from "../threads/task-runner.ts";
import type { WorkerData } from "../threads/worker-thread.ts";
import { OPENERS } from "./openers.ts";

const port = parentPort!;
const { kernels, busy }: WorkerData = workerData;
const runner = new TaskRunner(OPENERS, kernels, (report) => port.postMessage(report), busy);
port.on("message", (order: RunnerMessage | "stop") => {
  if (order === "stop") void runner.close().finally(() => process.exit());
  else runner.accept(order);
});
