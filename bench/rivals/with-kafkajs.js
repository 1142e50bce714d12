// The columns of workloads/people.json as JSON messages, a producer a thread:
// `node with-kafkajs.js ROWS THREADS BROKER TOPIC`.
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { Kafka, logLevel, Partitioners } from "kafkajs";
import { fakePerson, seedPeople } from "./faker-person.js";

const BATCH_ROWS = 2000;
const argv = process.argv.slice(2);
const [rows, threads, broker, topic] = argv;

if (isMainThread) {
  for (let part = 1; part < threads; part++) new Worker(new URL(import.meta.url), { workerData: part, argv });
}
seedPeople(workerData ?? 0);
const producer = new Kafka({ brokers: [broker], logLevel: logLevel.ERROR }).producer({
  idempotent: true,
  createPartitioner: Partitioners.DefaultPartitioner,
});
await producer.connect();
// The next batch is made while the last is on its way.
let sending;
for (let left = Math.ceil(rows / threads); left > 0; left -= BATCH_ROWS) {
  const length = Math.min(left, BATCH_ROWS);
  const messages = Array.from({ length }, () => ({ value: JSON.stringify(fakePerson()) }));
  await sending;
  sending = producer.send({ topic, messages, acks: -1 });
  await new Promise(setImmediate);
}
await sending;
await producer.disconnect();
