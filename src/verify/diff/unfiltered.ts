import type { RowFinding } from "../report/report.ts";
import { type Joined, joinSuspects, spillSide, type Tables } from "./passes.ts";

/** The found rows that have no partner, told apart. Examples are the numbers of spilled rows. */
export interface Surplus {
  unfiltered: RowFinding<number>;
  extra: RowFinding<number>;
}

/** Joins again without the filter. A found row that then has a partner should have been filtered out. */
export async function findUnfiltered(tables: Tables, joined: Joined): Promise<Surplus> {
  const { pool, spilling, suspects, job } = joined;
  const { pairs, mode } = job;
  const { unmatched } = joined.result.rows.found;
  const allExtra = { unfiltered: { count: 0, examples: [] }, extra: unmatched };
  if (unmatched.count === 0) return allExtra;
  const { plan, columns } = tables.expected;
  const whole = { columns, plan: { ...plan, notes: [], scan: { ...plan.scan, filter: undefined } } };
  const expected = await spillSide({ ...tables, pairs, expected: whole }, "expected", spilling);
  if (mode === "content" && expected.rows.isCrowded) return allExtra;
  const { rows } = await joinSuspects(pool, { ...suspects, expected }, { pairs, compared: [], mode });
  const extra = rows.found.unmatched;
  // An example is known not to be extra only if all the extra rows are known.
  const known = extra.count === extra.examples.length ? unmatched.examples : [];
  const examples = known.filter((row) => !extra.examples.includes(row));
  return { unfiltered: { count: unmatched.count - extra.count, examples }, extra };
}
