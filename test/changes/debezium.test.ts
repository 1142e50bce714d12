import { expect, test } from "vitest";
import { verify } from "../../src/index.ts";
import { usePipeline } from "../verify/support.ts";
import { EVERY_TYPE } from "./debezium-spec.ts";
import { accounts, CHANGES, rowOf, rowsOf } from "./support.ts";

const { generated } = usePipeline();
const DEBEZIUM = { envelope: "debezium", threads: 1 };

test("an envelope holds its event, and the row as the change before it left it", async () => {
  const [events, envelopes] = [await rowsOf(accounts()), await rowsOf(accounts(), DEBEZIUM)];
  const before = new Map();
  const last = new Map();
  for (const event of events.toSorted((one, other) => Number(one._seq - other._seq))) {
    if (!before.has(event._seq)) before.set(event._seq, last.get(event.id) ?? null);
    last.set(event.id, rowOf(event));
  }
  expect(envelopes.map(({ op, before, after, source }) => ({ op, before, after, lsn: source.lsn }))).toEqual(
    events.map((event) => ({
      op: event._op,
      before: before.get(event._seq),
      after: event._op === "d" ? null : rowOf(event),
      lsn: event._seq,
    })),
  );
});

test("the times are those of the batch, in three units", async () => {
  const spec = accounts({ ...CHANGES, start: "2030-01-01T00:00:00Z", interval: "1h" }, 100);
  for (const { ts_ms, ts_us, ts_ns, source } of await rowsOf(spec, { ...DEBEZIUM, batch: 2 })) {
    expect(Math.ceil((Number(ts_ms) - Date.UTC(2030, 0)) / 3_600_000)).toBeOneOf([1, 2]);
    expect([ts_us / 1000n, ts_us * 1000n]).toEqual([ts_ms, ts_ns]);
    expect(source).toMatchObject({ ts_ms, ts_us, ts_ns });
  }
});

test.for(["jsonl", "avro"])(
  "verify passes envelopes in %s, with edge values, and no others",
  async (format) => {
    const options = { ...DEBEZIUM, edges: true };
    const folder = await generated(EVERY_TYPE, { ...options, format });
    expect((await verify(EVERY_TYPE, folder, options)).tables[0]).toMatchObject({ passed: true });
    expect((await verify(EVERY_TYPE, folder, { ...options, seed: 1n })).passed).toBe(false);
  },
);

test.for([
  ["a spec without changes", { ...accounts(), changes: undefined }, {}, 'needs a spec with "changes"'],
  ["Parquet", accounts(), { format: "parquet" }, "JSON or Avro"],
  ["a table", accounts(), { asOf: 1 }, "wraps events"],
  ["another envelope", accounts(), { envelope: "maxwell" }, "debezium"],
  ["times that ts_ns cannot hold", accounts({ ...CHANGES, start: "2300-01-01T00:00:00Z" }), {}, "ts_ns"],
])("%s is refused", async ([, spec, options, message]) => {
  await expect(generated(spec, { ...DEBEZIUM, ...options })).rejects.toThrow(message);
});
