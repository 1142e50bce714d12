import { parentPort, workerData } from "node:worker_threads";
import { type Order, TaskRunner } from "./pool/task-runner.ts";

const port = parentPort!;
const runner = new TaskRunner(workerData, (report) => port.postMessage(report));
port.on("message", (order: Order) => runner.accept(order));
