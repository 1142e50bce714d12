import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { generate, verify } from "../../../src/index.ts";
import { accounts, CHANGES } from "../../changes/support.ts";
import { useFolder } from "../../support/test-folder.ts";

const BATCHES = 3;
const SPEC = accounts({ ...CHANGES, batches: BATCHES }, 1000);

/**
 * A table keeps each key's last event, deletes included, so that a late one finds a newer `_seq` there. Its rows are
 * those whose `_op` is not `d`. In the conditions, `s` is the event and `t` the table.
 */
export interface Merge {
  /** Is 1 for the event of each key that a batch applies. */
  pick: string;
  /** When a matched row is updated. */
  update: string;
  /** When it is deleted instead, if ever. */
  remove?: string;
  /** When an event without a match is inserted. */
  insert: string;
}

const NEWER = "s._seq > t._seq";
const NEWEST_FIRST = "OVER (PARTITION BY id ORDER BY _seq DESC)";
const RIGHT: Merge = { pick: `row_number() ${NEWEST_FIRST}`, update: NEWER, insert: "true" };

/** Each is named by the cause that `verify` should give. */
const WRONG: Record<string, Merge> = {
  "missed-update": { ...RIGHT, update: `${NEWER} AND s._op <> 'u'` },
  // The last event to arrive wins.
  "older-version": { ...RIGHT, update: "t._op <> 'd'" },
  // Without a tombstone, a late update looks like a new row.
  "deleted-row": { ...RIGHT, remove: "s._op = 'd'", insert: "s._op <> 'd'" },
  // A doubled event ties with itself. Engines refuse two matches of one row, so only new keys get both.
  duplicate: { ...RIGHT, pick: `CASE WHEN _op = 'c' THEN rank() ${NEWEST_FIRST} ELSE ${RIGHT.pick} END` },
};

export interface MergeJob {
  /** The Parquet file of each batch. */
  batches: string[];
  /** `source` is the query for a batch's events, which it reads from `{batch}`. `rows` is a folder for the table's rows. */
  tables: (Merge & { source: string; path: string; rows: string })[];
}

function sourceOf({ pick }: Merge): string {
  const columns = ["_op", "_seq", "_ts", ...SPEC.columns.map(({ name }) => name)].join(", ");
  return `SELECT ${columns} FROM (SELECT *, ${pick} AS place FROM {batch}) AS events WHERE place = 1`;
}

/** `engine` loads batch 0 into each Delta table, merges the others, and saves the table's rows. */
export function testMerges(engine: (job: MergeJob) => Promise<unknown>): void {
  const folder = useFolder();
  const at = (name: string) => join(folder.path, name);
  const verified = async (name: string, asOf = BATCHES) =>
    (await verify(SPEC, at(name), { asOf })).tables[0]!;

  beforeAll(async () => {
    const { files } = await generate(SPEC, { output: at("feed") });
    const tables = Object.entries({ right: RIGHT, ...WRONG }).map(([name, merge]) => ({
      ...merge,
      source: sourceOf(merge),
      path: at(`${name}-events`),
      rows: at(name),
    }));
    await engine({ batches: files.map(({ path }) => path).sort(), tables });
  }, 900_000);

  test("a right MERGE passes, and is not taken for the table of another batch", async () => {
    expect(await verified("right")).toMatchObject({ passed: true, causes: [] });
    expect((await verified("right", BATCHES - 1)).causes).toMatchObject([
      { kind: "other-batch", batch: BATCHES },
    ]);
  });

  test.for(Object.keys(WRONG))("a wrong MERGE fails with the cause %s alone", async (kind) => {
    expect(await verified(kind)).toMatchObject({ passed: false, causes: [{ kind }] });
  });
}
