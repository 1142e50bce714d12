import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { parseKafkaAddress } from "../../src/connectors/kafka/address.ts";
import { Cluster } from "../../src/connectors/kafka/cluster.ts";
import { listRanges } from "../../src/connectors/kafka/offsets.ts";
import { readLatestValues } from "../../src/connectors/kafka/read/latest-values.ts";
import { generate, verify } from "../../src/index.ts";
import { eachPiece } from "../../src/text/parse-pieces.ts";
import { accounts, ID } from "../changes/support.ts";
import { withKafkaModel } from "../support/servers/kafka-model.ts";

const MESSAGES = Array.from({ length: 3000 }, (_, index) => ({
  key: index % 100 === 0 ? null : `${(index * index) % 701}`.repeat(index % 5),
  value: index % 7 === 0 ? null : `${index}`,
}));
const BATCHES = [0, 1000, 2000].map((start) => {
  const messages = MESSAGES.slice(start, start + 1000);
  // Compaction has left gaps, and offsets past 32 bits.
  return {
    offset: start * 2 ** 22,
    keys: messages.map(({ key }) => key),
    values: messages.map(({ value }) => value),
  };
});

test.for([10_000, 400])("the last value of each key is found, %i keys at a time", async (keysAtOnce) => {
  const workspace = new Workspace();
  const found = [];
  await withKafkaModel({ batches: BATCHES }, async (place) => {
    const cluster = new Cluster(parseKafkaAddress(place));
    const [range] = await listRanges(cluster);
    for await (const { pieces } of readLatestValues(workspace, cluster, range, new Set(), keysAtOnce))
      for (const piece of eachPiece(workspace, pieces)) found.push(`${workspace.viewOf(piece)}`);
    cluster.close();
  });
  const last = new Map(MESSAGES.map(({ key, value }, index) => [key ?? index, value]));
  expect(found.sort()).toEqual([...last.values()].filter(Boolean).sort());
});

test.for([
  [{ key: "email" }, "under its own key, id"],
  [{ key: "status", asOf: 1 }, "under its own key, id"],
  [{ shard: { index: 0, count: 2 } }, "out of order"],
  [{ forever: true }, "has changes to its own rows"],
])("a feed with %j is refused", ([options, message]) =>
  withKafkaModel({ batches: BATCHES }, (output) =>
    expect(generate(accounts(), { ...options, output })).rejects.toThrow(message),
  ),
);

test("verify reads the rows out of Debezium's events, and names a decimal that is not Base64", async () => {
  const spec = {
    numRows: 1,
    columns: [ID, { name: "price", type: "decimal(9,2)", repetition: "REQUIRED", set: ["-1.29"] }],
    changes: { inserts: 1 },
  };
  function verified(price: string) {
    const values = [JSON.stringify({ before: null, after: { id: 1, price }, source: { lsn: 1 }, op: "r" })];
    return withKafkaModel({ batches: [{ offset: 0, keys: ["1"], values }] }, (place) =>
      verify(spec, place, { asOf: 0 }),
    );
  }
  expect((await verified("/38=")).passed).toBe(true);
  expect((await verified("/34=")).passed).toBe(false);
  await expect(verified("-1.29")).rejects.toThrow("decimal.handling.mode");
});
