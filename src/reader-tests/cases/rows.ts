import type { Field, Literal } from "../../schema/types.ts";
import { compareLiterals } from "./condition.ts";
import type { Random } from "./random.ts";
import { rowsOf, type Sample } from "./sample.ts";
import { randomValue } from "./values.ts";

/** The values of a column that the reader gives back from a control file, without null. */
export interface Pool {
  field: Field;
  core: Literal[];
  all: Literal[];
}

type Rows = Pick<Sample, "rows" | "groupRows">;

/** Files of such a length may have two row groups. */
const SPLIT_ROWS = { min: 2000, max: 10_000 };
const BIT_WIDTHS = [1, 3, 7, 8, 12, 17, 24, 29, 31, 32, 33, 47, 57, 63, 64, 100];

function withNull({ field }: Pool, values: Literal[]): Literal[] {
  return field.nullable ? [...values, null] : values;
}

/** Every two core values as a row group, so that one filter meets every kind of statistics. */
export function pairedRows(pool: Pool): Rows {
  const values = withNull(pool, pool.core);
  const pairs = values.flatMap((first, index) => values.slice(index).flatMap((second) => [first, second]));
  return { rows: rowsOf(pairs), groupRows: 2 };
}

/** The same in few groups, for tables, where each is a file: every value alone, or beside the plainest. */
export function fewPairedRows(pool: Pool): Rows {
  const values = withNull(pool, pool.core);
  return {
    rows: rowsOf([...values.flatMap((value) => [value, values[0]!]), values.at(-1)!]),
    groupRows: 2,
  };
}

/** A group of one repeated value, a group of nulls, and then all values with nulls among them. */
export function mixedRows(pool: Pool): Rows {
  const { field, core, all } = pool;
  const groupRows = Math.max(Math.ceil(all.length / 3), 9);
  const uniform = withNull(pool, [core[0]!]).flatMap((value) => Array<Literal>(groupRows).fill(value));
  const rest = [...all, ...core.toReversed()].flatMap((value, index) =>
    field.nullable && index % 7 === 2 ? [value, null] : [value],
  );
  return { rows: rowsOf([...uniform, ...rest]), groupRows };
}

/** Stretches of nulls, of one value, of sorted values, of special ones and of noise, which choose the run types. */
export function longRows(pool: Pool, count: number, random: Random): Rows {
  const { field, core, all } = pool;
  const values: Literal[] = [];
  while (values.length < count) {
    const length = 1 + random.below(Math.ceil(count / 3));
    const bits = random.pick(BIT_WIDTHS);
    const fill = (make: (index: number) => Literal) => Array.from({ length }, (_, index) => make(index));
    const noise = () => randomValue(random, field.type, bits);
    const repeated = random.pick(withNull(pool, [noise(), random.pick(core)]));
    const stretches = [
      () => fill(() => repeated),
      () => fill(noise),
      () => fill(() => (field.nullable && random.oneIn(3) ? null : noise())),
      () => fill(() => (random.oneIn(12) ? random.pick(all) : noise())),
      () => (Array.isArray(core[0]) ? fill(noise) : fill(noise).sort(compareLiterals)),
    ];
    values.push(...random.pick(stretches)());
  }
  // Half of one more than a power of two is again one past a boundary.
  const groupRows =
    count > SPLIT_ROWS.min && count < SPLIT_ROWS.max && random.oneIn(3) ? Math.ceil(count / 2) : undefined;
  return { rows: rowsOf(values.slice(0, count)), groupRows };
}

/** Three to five special values, in tiny groups. */
export function fewRandomRows(pool: Pool, random: Random): Rows {
  const values = withNull(pool, [
    ...random.some(2, pool.core),
    ...random.some(1 + random.below(3), pool.all),
  ]);
  const groupRows = random.pick([1, 2, 3, 4, 5, 12]);
  const length = groupRows * (2 + random.below(4)) + random.below(2);
  return { rows: rowsOf(Array.from({ length }, () => random.pick(values))), groupRows };
}
