import { parentPort, workerData } from "node:worker_threads";
import { type Order, TaskRunner } from "./pool/task-runner.ts";

const port = parentPort!;
const runner = new TaskRunner(workerData, (report, transfer) => port.postMessage(report, transfer));
port.on("message", (order: Order) => runner.accept(order));
