import { writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { beforeAll, describe, expect } from "vitest";
import { parseKafkaAddress } from "../../../src/connectors/kafka/address.ts";
import { Cluster } from "../../../src/connectors/kafka/cluster.ts";
import { KAFKA_CODECS } from "../../../src/connectors/kafka/record-batch.ts";
import { isCompactedLocally } from "../../../src/connectors/kafka/topic-settings.ts";
import { cat, diff, type FormatName, generate, type Spec, verify } from "../../../src/index.ts";
import { test } from "../../cli/sandbox.ts";
import { ROOT } from "../../support/paths.ts";
import { useFolder } from "../../support/test-folder.ts";
import {
  CALLS,
  idsFrom,
  ORDERS,
  runClients,
  sortedIds,
  specLines,
  topicLines,
  useServers,
} from "./outside.ts";

const folder = useFolder();
const servers = useServers();
const { topic, avroTopic } = servers;

beforeAll(() => runClients(servers.kafka.broker, "write").then(() => {}));

describe("cat", () => {
  test.for(KAFKA_CODECS)("reads what Java's producer wrote with the codec %s", async (codec) => {
    const expected = idsFrom(0, 10_000).map((id) => `{"id":${id},"text":"é${id}"}`);
    expect((await topicLines(topic(`java-${codec}`))).sort()).toEqual(expected.sort());
  });

  test("leaves out aborted transactions", async () => {
    expect(await sortedIds(topic("transactions"))).toEqual([...idsFrom(100, 200), ...idsFrom(300, 400)]);
  });

  test.for([
    ["transactions", [/aborted transactions/]],
    ["java-none", [/Tombstones/]],
    ["unfinished", [/removed its oldest messages: 3 offsets/, /transaction is open.*: 5 offsets/]],
    ["mistyped", []],
  ] as const)("notes what gives no row in %s", async ([name, expected]) => {
    const { notes } = await cat(topic(name), { write() {} });
    expect(notes).toEqual(expected.map((note) => expect.stringMatching(note)));
  });

  test("is told by the broker whether a topic is compacted", async () => {
    for (const name of ["compacted", "empty"]) {
      const cluster = new Cluster(parseKafkaAddress(topic(name)));
      const isCompacted = isCompactedLocally(cluster, cluster.address.brokers[0]!);
      expect(await isCompacted.finally(() => cluster.close())).toBe(name === "compacted");
    }
  });

  test("reads each Avro message under its own schema", async () => {
    const wider: Spec = {
      ...ORDERS,
      columns: [{ name: "added", type: "boolean", nullRatio: 0 }, ...ORDERS.columns!],
    };
    const output = avroTopic("evolved");
    await generate(ORDERS, { output, format: "avro" });
    await generate(wider, { output, format: "avro", startRow: 2000 });
    const older = (await specLines(ORDERS)).map((line) => line.replace("{", '{"added":null,'));
    expect((await topicLines(output)).sort()).toEqual(
      [...older, ...(await specLines(wider, { startRow: 2000 }))].sort(),
    );
    await expect(topicLines(topic("evolved"))).rejects.toThrow(/need a schema registry/);
  });

  test.for(["avro", "jsonl", "csv"] as const)("reads variants in %s, which verify passes", async (format) => {
    const spec: Spec = {
      ...ORDERS,
      edges: true,
      columns: [ORDERS.columns![0]!, { name: "v", type: "variant" }],
    };
    const output = (format === "avro" ? avroTopic : topic)(`variants-${format}`);
    await generate(spec, { output, format });
    expect(await verify(spec, output, { format })).toMatchObject({ passed: true });
    expect(await verify({ ...spec, seed: 7 }, output, { format })).toMatchObject({ passed: false });
  });

  test("reads a partition of several splits on several threads, and takes a query", async ({ sandbox }) => {
    sandbox.useSpec({
      columns: [
        ORDERS.columns![0],
        { name: "text", type: "string", fixedValues: ["x".repeat(4000)], nullRatio: 0 },
      ],
    });
    await sandbox.succeeds(`-n 20000 --key text --compression lz4 -o ${topic("long")}`);
    expect(await sortedIds(topic("long"), { threads: 3 })).toEqual(idsFrom(0, 20_000));
    const { stdout } = await sandbox.runs(
      "cat",
      topic("long"),
      "--columns=id",
      "--where=id > 19000",
      "--limit=2",
    );
    expect(stdout.toString()).toBe('{"id":19001}\n{"id":19002}\n');
  });

  test("takes the types of CSV from a schema", async () => {
    await generate(ORDERS, { output: topic("typed"), format: "csv" });
    const types = [
      "int",
      "string",
      "string",
      "double",
      { type: "list", "element-id": 6, element: "int", "element-required": false },
    ];
    const fields = ORDERS.columns!.map(({ name }, index) => ({
      id: index + 1,
      name,
      required: false,
      type: types[index],
    }));
    const schema = join(folder.path, "schema.json");
    writeFileSync(schema, JSON.stringify({ type: "struct", fields }));
    expect((await topicLines(topic("typed"), { schema })).sort()).toEqual((await specLines(ORDERS)).sort());
  });

  test("prints nothing for an empty topic, and does not make a missing one", async ({ sandbox }) => {
    expect(await topicLines(topic("empty"))).toEqual([]);
    await sandbox.refuses(["cat", topic("missing")], /UNKNOWN_TOPIC_OR_PARTITION.*Check the topic's name/);
    await sandbox.refuses(["cat", topic("missing")], /UNKNOWN_TOPIC_OR_PARTITION/);
  });

  test("names a message that does not fit the schema", async ({ sandbox }) => {
    const fields = [{ id: 1, name: "id", required: true, type: "int" }];
    writeFileSync(sandbox.path("schema.json"), JSON.stringify({ type: "struct", fields }));
    await sandbox.refuses(
      ["cat", topic("mistyped"), "--schema=schema.json"],
      /partition 0: The message at offset 2: .*three/,
    );
  });
});

describe("verify", () => {
  const EDGES = "examples/edge-values.json";
  const TYPES = "configs/all-complex-types.json";
  const cases = [EDGES, TYPES].flatMap((spec) => ["jsonl", "csv", "avro"].map((format) => [spec, format]));

  test.for([...cases, [relative(ROOT, CALLS), "delimited"]])("passes %s as %s", async ([file, format]) => {
    const spec = join(ROOT, file!);
    const output = (format === "avro" ? avroTopic : topic)(`${basename(spec)}-${format}`);
    await generate(spec, { output, format: format as FormatName, rowCount: 3000, compression: "zstd" });
    expect(await verify(spec, output, { rowCount: 3000 })).toMatchObject({ passed: true });
  });

  test.for(["jsonl", "csv", "avro"] as const)("names a time zone that was dropped in %s", async (format) => {
    const specOf = (type: string): Spec => ({ numRows: 100, columns: [{ name: "at", type }] });
    const output = (format === "avro" ? avroTopic : topic)(`local-${format}`);
    await generate(specOf("timestamp(us)"), { output, format });
    const spec = specOf("timestamptz(us)");
    expect((await verify(spec, output)).tables[0]!.columns[0]!.causes).toMatchObject([
      { loss: "zone-dropped" },
    ]);
    expect(await verify(spec, output, { accept: { at: ["zone-dropped"] } })).toMatchObject({ passed: true });
  });

  test("counts an empty message of CSV as a null", async () => {
    const spec: Spec = {
      numRows: 100,
      columns: [{ name: "word", type: "string", fixedValues: [null, "", "a"] }],
    };
    await generate(spec, { output: topic("one-column"), format: "csv" });
    expect(await verify(spec, topic("one-column"))).toMatchObject({ passed: true });
  });

  test("fails on lost and doubled rows, and on an empty topic", async ({ sandbox }) => {
    sandbox.useSpec(ORDERS);
    const statusOf = async (name: string) =>
      (await sandbox.start(["verify", "-c", "spec.json", topic(name)]).ended).status;
    await generate(ORDERS, { output: topic("faulty"), rowCount: 1999 });
    expect(await statusOf("faulty")).toBe(1);
    await generate(ORDERS, { output: topic("faulty"), startRow: 1999, rowCount: 1 });
    expect(await statusOf("faulty")).toBe(0);
    await generate(ORDERS, { output: topic("faulty"), rowCount: 1 });
    expect(await statusOf("faulty")).toBe(1);
    expect(await statusOf("empty")).toBe(1);
  });
});

test("diff takes what Java's producer wrote as either table", async () => {
  const path = join(folder.path, "java.csv");
  const lines = idsFrom(1, 10_000).map((id) => `${id},${id === 5 ? "e" : "é"}${id}\n`);
  writeFileSync(path, `id,text\n${lines.join("")}`);
  const damageOf = async (expected: string, target: string) => {
    const { rows, columns } = (await diff(expected, target, { key: ["id"] })).tables[0];
    return [rows.lost.count, rows.extra.count, columns[1].differenceCount];
  };
  expect(await damageOf(topic("java-none"), topic("java-gzip"))).toEqual([0, 0, 0]);
  expect(await damageOf(topic("java-none"), path)).toEqual([1, 0, 1]);
  expect(await damageOf(path, topic("java-none"))).toEqual([0, 1, 1]);
});

test("a message that brokers would not even answer is refused before it is sent", async ({ sandbox }) => {
  sandbox.useSpec({ columns: [{ name: "hex", type: "binary", length: 50_000_100, nullRatio: 0 }] });
  await sandbox.fails(`-n 1 -o ${topic("small")}`, /over 100000000 bytes.*\nRows acknowledged: 0\./);
});

test("a run says what a topic of other settings refuses", async ({ sandbox }) => {
  await sandbox.fails(
    `-n 1000 -o ${topic("small")}`,
    /MESSAGE_TOO_LARGE.*--batch-size.*\nRows acknowledged: 0\./,
  );
  await sandbox.succeeds(`-n 1000 --batch-size 4kB -o ${topic("small")}`);
  await sandbox.fails(`-n 3 -o ${topic("compacted")}`, /INVALID_RECORD.*needs --key/);
});
