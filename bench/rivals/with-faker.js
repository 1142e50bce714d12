// The columns of workloads/people.json as CSV, a file a thread: `node with-faker.js ROWS THREADS FOLDER`.
import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { fakePerson, seedPeople } from "./faker-person.js";

const BATCH_ROWS = 1000;
const [rows, threads, folder] = process.argv.slice(2);

function row() {
  return `"${Object.values(fakePerson()).join('","')}"\n`;
}

if (isMainThread) {
  for (let part = 1; part < threads; part++) {
    new Worker(new URL(import.meta.url), { workerData: part, argv: [rows, threads, folder] });
  }
}
const part = workerData ?? 0;
seedPeople(part);
const file = openSync(join(folder, `part-${part}.csv`), "w");
for (let left = Math.ceil(rows / threads); left > 0; left -= BATCH_ROWS) {
  writeSync(file, Array.from({ length: Math.min(left, BATCH_ROWS) }, row).join(""));
}
