import { readFileSync } from "node:fs";
import { join } from "node:path";
import avsc from "avsc";
import { beforeAll, expect, test, vi } from "vitest";
import { framingOf } from "../../../src/connectors/kafka/framing.ts";
import { generate, verify } from "../../../src/index.ts";
import { EVERY_TYPE } from "../../changes/debezium-spec.ts";
import { withKafkaModel } from "../../support/servers/kafka-model.ts";
import { startPostgres } from "../../support/servers/postgres.ts";
import { useFolder } from "../../support/test-folder.ts";
import { readWithJava, useServers } from "../kafka/outside.ts";
import { capture } from "./capture.ts";

const FRAMING_BYTES = 5;
const FLOATS = ["any_float", "any_float16"];
/** What depends on the clock and on the place in PostgreSQL's log. */
const VARYING = ["ts_ms", "ts_us", "ts_ns", "txId", "lsn", "sequence"];

const folder = useFolder();
const servers = useServers({ partitions: 1 });
let real: Awaited<ReturnType<typeof capture>>;
let ours: Awaited<ReturnType<typeof readWithJava>>;

beforeAll(async () => {
  const postgres = await startPostgres(undefined, ["wal_level=logical"]);
  vi.stubEnv("PGPASSWORD", postgres.env.PGPASSWORD);
  real = await capture(postgres, EVERY_TYPE).finally(postgres.stop);
  await generate(EVERY_TYPE, { envelope: "debezium", output: servers.topic("json") });
  await generate(EVERY_TYPE, { envelope: "debezium", format: "avro", output: servers.avroTopic("avro") });
  ours = await readWithJava(servers.kafka.broker, ["json", "avro"]);
});

/** Java prints some floats with other digits. */
function comparable(json: string) {
  return JSON.parse(json, (key, value) => {
    if (VARYING.includes(key)) return typeof value;
    return FLOATS.includes(key) && value !== null ? Math.fround(value) : value;
  });
}

/** The bytes of `before`, `after` and the source's names, and then those of its mark of the snapshot. */
function steadyParts(hex: string) {
  const [names, mark] = ["lakeproof", "postgres"].map((text) =>
    Buffer.from(`${String.fromCharCode(text.length * 2)}${text}`).toString("hex"),
  );
  const end = hex.lastIndexOf(names) + names.length;
  // A time in milliseconds takes six bytes.
  return [hex.slice(0, end), hex.slice(end + 12, hex.lastIndexOf(mark))];
}

test("JSON has the keys, the values and the tombstones that Debezium sends", () => {
  expect(ours.json).toHaveLength(real.messages.length);
  for (const [index, { jsonKey, jsonValue }] of real.messages.entries()) {
    const { key, value } = ours.json[index];
    expect(`${key}`).toBe(jsonKey);
    expect(comparable(`${value}`)).toEqual(comparable(jsonValue));
  }
});

test("Avro has Debezium's schemas, and its bytes", () => {
  const { schemas, subjects } = servers.registry;
  expect(subjects).toEqual(["avro-value", "avro-key"]);
  // Java shortens a name in the namespace that it stands in.
  const shortened = schemas[0]
    .replace('"Value","namespace":"lakeproof.public.things"', '"Value"')
    .replace('"lakeproof.public.things.Value"]', '"Value"]');
  expect(JSON.parse(shortened)).toEqual(real.valueSchema);
  expect(JSON.parse(schemas[1])).toEqual(real.keySchema);
  expect(ours.avro).toHaveLength(real.messages.length);
  for (const [index, { avroKey, avroValue }] of real.messages.entries()) {
    const { key, value } = ours.avro[index];
    expect(key.toString("hex")).toBe(`0000000002${avroKey}`);
    if (avroValue) expect(steadyParts(value.toString("hex", FRAMING_BYTES))).toEqual(steadyParts(avroValue));
    else expect(value).toBeNull();
  }
});

test("files hold the same events, without tombstones", async () => {
  const options = { envelope: "debezium", output: folder.path };
  const valuesOf = (messages) => messages.map(({ value }) => value).filter(Boolean);
  const { files } = await generate(EVERY_TYPE, options);
  const lines = files.map(({ path }) => readFileSync(path, "utf8")).join("");
  expect(lines).toBe(`${valuesOf(ours.json).join("\n")}\n`);

  await generate(EVERY_TYPE, { ...options, format: "avro", compression: "none", batch: 1 });
  const path = join(folder.path, "things/batch-00001.avro");
  expect(avsc.extractFileHeader(path).meta["avro.schema"]).toEqual(JSON.parse(servers.registry.schemas[0]));
  const datums = valuesOf(ours.avro)
    .slice(100, 150)
    .map((value) => value.subarray(FRAMING_BYTES));
  expect(readFileSync(path).includes(Buffer.concat(datums))).toBe(true);
});

test.for(["jsonValue", "withSchema", "avroValue"])(
  "verify finds the table in Debezium's own %s",
  async (form) => {
    const isAvro = form === "avroValue";
    const framing = framingOf(servers.registry.schemas.push(JSON.stringify(real.valueSchema)));
    const encoded = (text) => (isAvro ? Buffer.concat([framing, Buffer.from(text, "hex")]) : text);
    async function reportOn(messages, asOf) {
      const values = messages.map((message) => (message.avroValue ? encoded(message[form]) : null));
      const batches = [{ offset: 0, keys: messages.map(({ jsonKey }) => jsonKey), values }];
      const query = isAvro ? `?registry=${servers.registry.url}` : "";
      return (await withKafkaModel({ batches }, (place) => verify(EVERY_TYPE, place + query, { asOf })))
        .tables[0];
    }
    const report = await reportOn(real.messages, 2);
    expect(report.columns.filter(({ verdict }) => verdict !== "same")).toEqual([]);
    expect(report.passed).toBe(true);
    const withoutTombstones = real.messages.filter(({ avroValue }) => avroValue);
    expect((await reportOn(withoutTombstones, 2)).passed).toBe(true);
    expect((await reportOn(real.messages, 1)).passed).toBe(false);
  },
);
