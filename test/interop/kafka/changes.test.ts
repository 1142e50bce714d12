import { beforeAll, expect, test } from "vitest";
import { generate, verify } from "../../../src/index.ts";
import { EVERY_TYPE } from "../../changes/debezium-spec.ts";
import { accounts, CHANGES, rowsOf } from "../../changes/support.ts";
import { readWithJava, runClients, topicLines, useServers } from "./outside.ts";

const UNRULY = accounts();
const TIMELY = accounts({ ...CHANGES, late: 0 });
const DEBEZIUM = { envelope: "debezium" };

const servers = useServers({ settings: { "log.cleaner.backoff.ms": 200 } });
let found: Awaited<ReturnType<typeof readWithJava>>;

beforeAll(async () => {
  await generate(UNRULY, { output: servers.topic("feed"), batchSize: 4000, compression: "lz4" });
  await generate(UNRULY, { ...DEBEZIUM, format: "avro", output: servers.avroTopic("avro") });
  await generate(UNRULY, { ...DEBEZIUM, output: servers.topic("json") });
  found = await readWithJava(servers.kafka.broker, ["feed", "avro", "json"]);
});

async function reportOn(spec, place, options) {
  return (await verify(spec, place, options)).tables[0];
}

test.for(["feed", "avro", "json"])("the keys of %s lie where Java would put them", (topic) => {
  expect(new Set(found[topic].map(({ partition }) => partition)).size).toBe(3);
  expect(found[topic].filter(({ partition, javaPartition }) => partition !== javaPartition)).toEqual([]);
  expect(found[topic]).toHaveLength(found.feed.length);
});

test("each key has its events in the feed's order, and a tombstone after each delete", async () => {
  const expected = {};
  for (const { id, _op, _seq } of await rowsOf(UNRULY))
    expected[id] = [...(expected[id] ?? []), Number(_seq), ...(_op === "d" ? [null] : [])];
  const sent = {};
  for (const { key, value } of found.feed)
    sent[key] = [...(sent[key] ?? []), value && JSON.parse(value)._seq];
  expect(sent).toEqual(expected);
});

test("without as-of, verify finds every event", async () => {
  expect(await reportOn(UNRULY, servers.topic("feed"))).toMatchObject({ passed: true });
  expect(await reportOn(UNRULY, servers.topic("json"), DEBEZIUM)).toMatchObject({ passed: true });
  expect(await reportOn(UNRULY, servers.avroTopic("avro"), DEBEZIUM)).toMatchObject({ passed: true });
});

test("late events win in a topic that is read by its keys", async () => {
  expect((await reportOn(UNRULY, servers.topic("feed"), { asOf: 5 })).passed).toBe(false);
});

test.for([
  ["jsonl", undefined],
  ["avro", undefined],
  ["jsonl", "debezium"],
])("after each batch, a topic of %s in the envelope %s comes to the table", async ([format, envelope]) => {
  const output = (format === "avro" ? servers.avroTopic : servers.topic)(`batches-${format}-${envelope}`);
  for (const batch of [0, 1]) {
    await generate(TIMELY, { format, envelope, batch, output });
    expect(await reportOn(TIMELY, output, { asOf: batch })).toMatchObject({ passed: true });
    expect((await reportOn(TIMELY, output, { asOf: batch + 1 })).passed).toBe(false);
  }
});

test.for(["jsonl", "avro"])("edge values come back out of envelopes in %s", async (format) => {
  const output = (format === "avro" ? servers.avroTopic : servers.topic)(`edges-${format}`);
  const spec = {
    ...EVERY_TYPE,
    numRows: 700,
    edges: true,
    columns: [...EVERY_TYPE.columns, { name: "v", type: "variant" }, { name: "vs", type: "list<variant>" }],
  };
  await generate(spec, { ...DEBEZIUM, format, output, compression: "zstd" });
  const { columns, passed } = await reportOn(spec, output, { asOf: 2 });
  expect(columns.filter(({ verdict }) => verdict !== "same")).toEqual([]);
  expect(passed).toBe(true);
});

test("a topic passes once the broker has compacted it", async () => {
  const output = servers.topic("compacted");
  const { rowCount } = await generate(TIMELY, { output });
  await runClients(servers.kafka.broker, "compact", "compacted");
  const kept = (await rowsOf(TIMELY, { asOf: 5 })).length;
  expect(kept).toBeLessThan(rowCount);
  await expect
    .poll(async () => (await topicLines(output)).length, { timeout: 60_000, interval: 500 })
    .toBe(kept);
  const report = await reportOn(TIMELY, output, { asOf: 5 });
  expect(report).toMatchObject({ passed: true });
  expect(report.notes.join()).toContain("Compaction has removed");
});
