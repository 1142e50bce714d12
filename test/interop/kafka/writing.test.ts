import { readFileSync } from "node:fs";
import avsc from "avsc";
import { parse } from "jsonc-parser";
import { afterEach, beforeAll, describe, expect, vi } from "vitest";
import { Cluster } from "../../../src/connectors/kafka/cluster.ts";
import { KAFKA_CODECS } from "../../../src/connectors/kafka/record-batch.ts";
import {
  convert,
  DeliveryError,
  type GenerateOptions,
  generate,
  infer,
  type Spec,
  verify,
} from "../../../src/index.ts";
import { TransientError } from "../../../src/net/retry.ts";
import { test } from "../../cli/sandbox.ts";
import { runJava } from "../../support/java.ts";
import { KAFKA_USER } from "../../support/servers/kafka.ts";
import { useFolder } from "../../support/test-folder.ts";
import { JAVA_AVRO } from "../avro/java-avro.ts";
import {
  CALLS,
  idsFrom,
  type Message,
  ORDERS,
  readWithJava,
  sortedIds,
  specLines,
  topicLines,
  useServers,
} from "./outside.ts";

const PARTITIONS = 5;
const folder = useFolder();
const servers = useServers({ partitions: PARTITIONS, secure: true });
const { topic, avroTopic } = servers;

const failureOf = (running: Promise<unknown>): Promise<DeliveryError> =>
  running.then(
    () => expect.unreachable(),
    (error) => error,
  );

afterEach(() => {
  vi.restoreAllMocks();
});

describe("Java's consumer", () => {
  let found: Record<string, Message[]>;
  const textsOf = (name: string) => found[name]!.map(({ value }) => value.toString());

  beforeAll(async () => {
    const runs: Record<string, GenerateOptions> = {
      ...Object.fromEntries(KAFKA_CODECS.map((compression) => [compression, { compression }])),
      "by-customer": { key: "customer", batchSize: 2000 },
      "by-status": { key: "status" },
      "by-id": { key: "id" },
      csv: { format: "csv" },
      avro: { format: "avro", output: avroTopic("avro") },
    };
    await Promise.all(
      Object.entries(runs).map(([name, run]) => generate(ORDERS, { output: topic(name), ...run })),
    );
    await generate(CALLS, { output: topic("calls"), rowCount: 500 });
    found = await readWithJava(servers.kafka.broker, [...Object.keys(runs), "calls"]);
  });

  test.for(KAFKA_CODECS)("reads JSON with the codec %s, dealt out by row number", async (codec) => {
    const lines = await specLines(ORDERS);
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const messages = found[codec]!.filter((message) => message.partition === partition);
      expect(messages.map(({ value }) => value.toString())).toEqual(
        lines.filter((_, row) => row % PARTITIONS === partition),
      );
    }
    expect(found[codec]!.every(({ key }) => key === null)).toBe(true);
  });

  test.for(["customer", "status", "id"])("would put each key of %s where it is", async (column) => {
    expect(textsOf(`by-${column}`).sort()).toEqual((await specLines(ORDERS)).sort());
    const lastIds = new Map<number, number>();
    for (const { key, value, partition, javaPartition } of found[`by-${column}`]!) {
      const row = JSON.parse(value.toString());
      expect(key?.toString()).toBe(row[column]?.toString());
      expect(partition).toBe(key ? javaPartition : row.id % PARTITIONS);
      expect(row.id).toBeGreaterThan(lastIds.get(partition) ?? -1);
      lastIds.set(partition, row.id);
    }
  });

  test("reads the lines of CSV and delimited files, with no header", async () => {
    const fileOf = async (spec: string | Spec, options: GenerateOptions) =>
      readFileSync((await generate(spec, { ...options, output: folder.path })).files[0]!.path, "utf8");
    const inOrder = textsOf("csv").sort(
      (first, second) => Number.parseInt(first, 10) - Number.parseInt(second, 10),
    );
    expect(`id,customer,status,price,tags\n${inOrder.join("\n")}\n`).toBe(
      await fileOf(ORDERS, { format: "csv" }),
    );
    const calls = await fileOf(CALLS, { rowCount: 500 });
    expect(textsOf("calls").sort()).toEqual(calls.split("\n").slice(0, -1).sort());
  });

  test("reads Avro that the registered schema decodes", async () => {
    expect(servers.registry.subjects).toEqual(["avro-value"]);
    const type = avsc.Type.forSchema(JSON.parse(servers.registry.schemas[0]!));
    const rows = found.avro!.map(({ value }) => {
      expect([...value.subarray(0, 5)]).toEqual([0, 0, 0, 0, 1]);
      return { ...type.fromBuffer(value.subarray(5)) };
    });
    const expected = (await specLines(ORDERS)).map((line) => JSON.parse(line));
    expect(rows.sort((first, second) => first.id - second.id)).toEqual(expected);
  });
});

test("Java's consumer reads the rows that convert sends, under their keys", async () => {
  const { files } = await generate(ORDERS, { output: folder.path, format: "orc" });
  const sent = await convert(files[0]!.path, topic("converted"), { key: "status", compression: "lz4" });
  expect(sent.rowCount).toBe(2000);
  const { converted } = await readWithJava(servers.kafka.broker, ["converted"]);
  expect(converted!.map(({ value }) => value.toString()).sort()).toEqual((await specLines(ORDERS)).sort());
  for (const { key, value, partition, javaPartition } of converted!) {
    expect(key?.toString() ?? null).toBe(JSON.parse(value.toString()).status);
    if (key) expect(partition).toBe(javaPartition);
  }
});

test("a topic holds the datums of an .avsc under that very schema, and Java's Avro reads them", async () => {
  const source = "test/avro/parcel.avsc";
  const schema = JSON.parse(readFileSync(source, "utf8"));
  const spec = { ...parse((await infer(source)).text), numRows: 100 };
  await generate(spec, { output: avroTopic("parcels"), format: "avro" });
  expect(JSON.parse(servers.registry.schemas.at(-1)!)).toEqual(schema);
  expect(await verify(spec, avroTopic("parcels"))).toMatchObject({ passed: true });

  const [{ path }] = (await generate(spec, { output: folder.path, format: "avro", compression: "none" }))
    .files;
  const { parcels } = await readWithJava(servers.kafka.broker, ["parcels"]);
  const file = readFileSync(path);
  expect(parcels!.filter(({ value }) => file.includes(value.subarray(5)))).toHaveLength(100);
  const [rows] = JSON.parse(await runJava(JAVA_AVRO, [path]));
  const made = (await specLines(spec)).map((line) => JSON.parse(line));
  expect(rows.map(([id, [town], , , , state, states]) => [id, town, state, states])).toEqual(
    made.map(({ id, to, state, states }) => [`${id}`, to.town, state, states]),
  );
});

describe("a run", () => {
  test("is the same in shards", async () => {
    for (const index of [0, 1, 2])
      await generate(ORDERS, { output: topic("shards"), shard: { index, count: 3 } });
    expect(await sortedIds(topic("shards"))).toEqual(idsFrom(0, 2000));
  });

  test("goes on without a gap or a double from where it was stopped", async () => {
    const controller = new AbortController();
    const options = { output: topic("resumed"), rowCount: 200_000, threads: 2 };
    const onProgress = ({ rowsDone = 0 }) => rowsDone > 0 && controller.abort(new Error("Enough."));
    const { message, delivery } = await failureOf(
      generate(ORDERS, { ...options, signal: controller.signal, onProgress }),
    );
    const left = options.rowCount - delivery.nextRow;
    expect(message).toContain(
      `Enough.\nRows acknowledged: ${delivery.rowCount}. To go on, pass \`startRow: ${delivery.nextRow}\` \`rowCount: ${left}\`.`,
    );
    await generate(ORDERS, { ...options, startRow: delivery.nextRow, rowCount: left });
    expect(await sortedIds(options.output)).toEqual(idsFrom(0, options.rowCount));
  });

  test("without an end succeeds when it is stopped", async ({ sandbox }) => {
    sandbox.useSpec(ORDERS);
    const { child, ended } = sandbox.startSpec(`--forever --rate 200 --start-row 7 -o ${topic("endless")}`);
    await vi.waitUntil(async () => (await topicLines(topic("endless")).catch(() => [])).length > 0, {
      timeout: 300_000,
    });
    child.kill("SIGINT");
    const { status, stderr } = await ended;
    expect(status, stderr).toBe(0);
    expect(await sortedIds(topic("endless"))).toEqual(
      idsFrom(7, Number(/--start-row (\d+)\./.exec(stderr)![1])),
    );
  });

  test("ends after its duration, or where the spec's values do", async ({ sandbox }) => {
    const { nextRow } = await generate(ORDERS, { output: topic("timed"), duration: 0.05 });
    expect(await sortedIds(topic("timed"))).toEqual(idsFrom(0, nextRow!));
    sandbox.useSpec({ columns: [{ name: "id", type: "int8", sequence: { start: 0 } }] });
    const { stderr } = await sandbox.succeeds(`--forever -o ${topic("exhausted")}`);
    expect(stderr).toMatch(/no values for more rows.*\nWrote 128 rows/);
  });
});

describe("security", () => {
  const secureTopic = (broker: string, query: string) => `kafka://${broker}/secure?${query}`;
  const account = (password = KAFKA_USER.password) => ({
    env: { LAKEPROOF_KAFKA_USERNAME: KAFKA_USER.username, LAKEPROOF_KAFKA_PASSWORD: password },
  });

  test("TLS and each SASL mechanism write and read", async ({ sandbox }) => {
    const { tlsBroker, saslBroker, certificateFile } = servers.kafka.secure!;
    const places = ["plain", "scram-sha-256", "scram-sha-512"]
      .map((mechanism) => secureTopic(saslBroker, `sasl=${mechanism}&ca=${certificateFile}`))
      .concat(secureTopic(tlsBroker, `ca=${certificateFile}`));
    for (const [index, place] of places.entries()) {
      await sandbox.succeeds(`-n 10 --start-row ${index * 10} -o ${place}`, account());
      const { stdout, stderr } = await sandbox.start(["cat", "--check", place], account()).ended;
      expect([stdout.toString(), stderr]).toEqual([`${index * 10 + 10}\n`, ""]);
    }
  });

  test("a wrong password is named and not shown", async ({ sandbox }) => {
    const { saslBroker, certificateFile } = servers.kafka.secure!;
    for (const mechanism of ["plain", "scram-sha-512"]) {
      const place = secureTopic(saslBroker, `sasl=${mechanism}&ca=${certificateFile}`);
      await sandbox.fails(`-o ${place}`, /^(?!.*mistyped).*did not accept the sign-in/s, account("mistyped"));
    }
  });

  test("an unknown certificate is refused", ({ sandbox }) =>
    sandbox.fails(
      `-o ${secureTopic(servers.kafka.secure!.tlsBroker, "tls")}`,
      /certificate that is not trusted/,
    ));
});

describe("faults", () => {
  test("lost requests and lost answers double nothing and lose nothing", async () => {
    const { call } = Cluster.prototype;
    let calls = 0;
    vi.spyOn(Cluster.prototype, "call").mockImplementation(async function (
      this: Cluster,
      broker,
      api,
      ...request
    ) {
      const number = api.key === 0 ? ++calls : 0;
      if (number === 1 || number === 20) throw new TransientError("The request was lost.");
      const answer = await call.call(this, broker, api, ...request);
      if (number === 10) throw new TransientError("The answer was lost.");
      return answer;
    });
    await generate(ORDERS, { output: topic("lossy"), batchSize: 1000 });
    expect(calls).toBeGreaterThan(30);
    expect(await sortedIds(topic("lossy"))).toEqual(idsFrom(0, 2000));
  });

  test("a patient run outlasts a restart, and an impatient one says how far it came", async () => {
    const impatientOptions = { output: topic("impatient"), forever: true, rate: 500, retryTime: 0.5 };
    // A topic that is just being made could use up so little patience.
    await generate(ORDERS, { output: impatientOptions.output, rowCount: PARTITIONS });
    let impatient!: Promise<DeliveryError>;
    await new Promise((resolve) => {
      const onProgress = ({ rowsDone = 0 }) => rowsDone > 0 && resolve(rowsDone);
      impatient = failureOf(generate(ORDERS, { ...impatientOptions, startRow: PARTITIONS, onProgress }));
    });
    const midway = new AbortController();
    midway.signal.onabort = () => process.kill(servers.kafka.process().pid, "SIGKILL");
    const killMidway = ({ rowsDone = 0 }) => rowsDone > 50_000 && midway.abort();
    const rowCount = 300_000;
    const patient = generate(ORDERS, {
      output: topic("patient"),
      rowCount,
      retryTime: 500,
      onProgress: killMidway,
    });

    const error = await impatient;
    expect(error).toBeInstanceOf(DeliveryError);
    expect(error.message).toMatch(/cannot be reached.*\n.*`startRow: \d+`\.\nUp to \d+ of the rows/);
    await servers.kafka.restart();
    expect((await patient).rowCount).toBe(rowCount);
    expect(await verify(ORDERS, topic("patient"), { rowCount })).toMatchObject({ passed: true });
    const { nextRow, doubtfulRows } = error.delivery;
    const ids = await sortedIds(impatientOptions.output);
    expect(ids.slice(0, nextRow)).toEqual(idsFrom(0, nextRow));
    expect(ids.length).toBeLessThanOrEqual(nextRow + doubtfulRows);
  });
});
