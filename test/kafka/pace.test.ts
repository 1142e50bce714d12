import { expect, test } from "vitest";
import { splitRows } from "../../src/batch/row-range.ts";
import type { KafkaOptions } from "../../src/connectors/kafka/write/options.ts";
import { Pace } from "../../src/connectors/kafka/write/pace.ts";

/** Sends groups of rows on a clock whose timers are 4 ms late. `costOf` gives the seconds that each group takes. */
async function simulate(options: KafkaOptions, rowCount: number, costOf = (_group: number) => 0.001) {
  let now = 1000;
  const sleep = async (seconds: number) => {
    now += seconds + 0.004;
  };
  const pace = new Pace(options, { seconds: () => now, sleep });
  const departures: { rows: number; seconds: number }[] = [];
  const all = { start: 0, count: Math.min(rowCount, pace.mostRows) };
  for (const { start, count } of splitRows(all, Math.min(pace.groupRows, 10_000))) {
    if (!(await pace.admits(start + count, new AbortController().signal))) break;
    departures.push({ rows: start + count, seconds: now - 1000 });
    now += costOf(departures.length);
  }
  return { departures, last: departures.at(-1)! };
}

test.each([0.25, 1, 33.3, 1000, 250_000])(
  "%d rows a second never run ahead, and late timers do not add up",
  async (rate) => {
    const { departures, last } = await simulate({ rate }, Math.ceil(rate * 60));
    expect(departures.every(({ rows, seconds }) => (rows - 1) / rate <= seconds + 1e-9)).toBe(true);
    expect((last.rows - 1) / last.seconds / rate).toBeCloseTo(1, 3);
  },
);

test("a stall is made good", async () => {
  const { last } = await simulate({ rate: 1000 }, 20_000, (group) => (group === 100 ? 5 : 0.001));
  expect(last.seconds).toBeCloseTo(20, 1);
});

test.each([
  [100, 1.1, 110],
  [0.5, 5, 3],
  [0.1, 1, 1],
  [5000, 10, 50_000],
])("%d rows a second for %d seconds are %d rows", async (rate, duration, rows) => {
  expect((await simulate({ rate, duration }, 1e9)).last.rows).toBe(rows);
});

test("a duration ends a run that has no rate, or cannot keep it", async () => {
  expect((await simulate({ duration: 2 }, 1e9, () => 0.25)).departures).toHaveLength(8);
  expect((await simulate({ duration: 2, rate: 1000 }, 1e9, () => 0.25)).last.seconds).toBeLessThan(2.5);
});

test("a signal ends a long wait", async () => {
  const controller = new AbortController();
  const waiting = new Pace({ rate: 1e-9 }).admits(2, controller.signal);
  controller.abort();
  expect(await waiting).toBe(false);
});
