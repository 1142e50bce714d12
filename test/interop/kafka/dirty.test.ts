import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate, verify } from "../../../src/index.ts";
import { ORDERS, SHOP } from "../../dirty/support.ts";
import { useFolder } from "../../support/test-folder.ts";
import { readWithJava, useServers } from "./outside.ts";

const folder = useFolder();
const servers = useServers({ partitions: 1 });

test("Java's consumer finds each line of a dirty file as one message", async () => {
  const formats = ["jsonl", "csv"];
  for (const format of formats)
    await generate(SHOP, { ...ORDERS, format, key: "id", output: servers.topic(format) });
  const found = await readWithJava(servers.kafka.broker, formats);
  for (const format of formats) {
    await generate(SHOP, { ...ORDERS, format, output: folder.path });
    const file = readFileSync(join(folder.path, `orders.${format}`), "latin1");
    expect(found[format]).toHaveLength(1000);
    const messages = found[format].map(({ value }) => `${value.toString("latin1")}\n`).join("");
    expect(messages).toBe(format === "csv" ? file.slice(file.indexOf("\n") + 1) : file);
  }
});

test("a topic of Avro holds the dirty cells", async () => {
  const output = servers.avroTopic("avro");
  await generate(SHOP, { ...ORDERS, format: "avro", output });
  expect((await verify(SHOP, output, ORDERS)).passed).toBe(true);
  const { dirtyKinds } = (await verify(SHOP, output, { ...ORDERS, expect: "clean" })).tables[0];
  expect(
    dirtyKinds.filter(({ rowCount, slipped }) => rowCount > 0 && slipped.count === rowCount),
  ).toHaveLength(4);
});
