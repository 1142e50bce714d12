import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { type CatOptions, type CatSpecOptions, cat, catSpec, type Spec } from "../../../src/index.ts";
import { JVM_OPTIONS } from "../../support/java.ts";
import { ROOT } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import {
  type KafkaServer,
  type KafkaServerOptions,
  kafkaClassPath,
  startKafka,
} from "../../support/servers/kafka.ts";
import { type Registry, startRegistry } from "../../support/servers/kafka-registry.ts";

export const CALLS = join(ROOT, "examples/call-records.json");

export const ORDERS: Spec = {
  name: "orders",
  numRows: 2000,
  columns: [
    { name: "id", type: "int32", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "customer", type: "string", length: { min: 0, max: 13 }, chars: 'aé€😀,"\n', nullRatio: 0.1 },
    { name: "status", type: "string", set: ["NEW", "PAID", "SHIPPED"], nullRatio: 0.1 },
    { name: "price", type: "double", min: 0, max: 1000 },
    { name: "tags", type: "list<int32>" },
  ],
};

export interface Message {
  partition: number;
  /** Where Java's producer would put the key. */
  javaPartition: number;
  key: Buffer | null;
  value: Buffer | null;
}

/** A broker and a registry for the tests of the calling file. */
export function useServers(options?: KafkaServerOptions) {
  const servers = {} as { kafka: KafkaServer; registry: Registry };
  beforeAll(async () => {
    servers.registry = await startRegistry();
    servers.kafka = await startKafka(options);
  });
  afterAll(() => Promise.all([servers.kafka?.stop(), servers.registry?.stop()]));
  const topic = (name: string) => `kafka://${servers.kafka.broker}/${name}`;
  const avroTopic = (name: string) => `${topic(name)}?registry=${servers.registry.url}`;
  return Object.assign(servers, { topic, avroTopic });
}

export async function runClients(broker: string, ...args: string[]): Promise<string> {
  const source = join(import.meta.dirname, "Clients.java");
  return run("java", [...JVM_OPTIONS, "-cp", await kafkaClassPath(), source, broker, ...args]);
}

/** What Java's consumer finds in each topic. */
export async function readWithJava(broker: string, topics: string[]): Promise<Record<string, Message[]>> {
  const found = Object.fromEntries(topics.map((topic) => [topic, [] as Message[]]));
  for (const line of (await runClients(broker, "read", ...topics)).split("\n").slice(0, -1)) {
    const [topic, partition, javaPartition, key, value] = line.split(" ");
    found[topic!]!.push({
      partition: Number(partition),
      javaPartition: Number(javaPartition),
      key: key === "null" ? null : Buffer.from(key!, "hex"),
      value: value === "null" ? null : Buffer.from(value!, "hex"),
    });
  }
  return found;
}

async function linesOf(print: (options: CatOptions) => Promise<unknown>): Promise<string[]> {
  const pieces: Buffer[] = [];
  await print({ write: (bytes) => void pieces.push(Buffer.from(bytes)) });
  return Buffer.concat(pieces).toString().split("\n").slice(0, -1);
}

export function specLines(spec: string | Spec, options: CatSpecOptions = {}): Promise<string[]> {
  return linesOf((printing) => catSpec(spec, { ...options, ...printing }));
}

export function topicLines(place: string, options: CatOptions = {}): Promise<string[]> {
  return linesOf((printing) => cat(place, { ...options, ...printing }));
}

export async function sortedIds(place: string, options: CatOptions = {}): Promise<number[]> {
  const lines = await topicLines(place, { ...options, columns: ["id"] });
  return lines.map((line) => JSON.parse(line).id).sort((first, second) => first - second);
}

export function idsFrom(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}
