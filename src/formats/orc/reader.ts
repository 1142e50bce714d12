import { badInput } from "../../base/error.ts";
import { ALL_VALID, type Batch, type StructVector } from "../../batch/vector.ts";
import type { OpenReader } from "../reader.ts";
import { SchemaMemo } from "../schema-memo.ts";
import type { StripeInformation } from "./messages.ts";
import { idsOf, openColumn, type Projected, project } from "./read/columns.ts";
import { readDetails } from "./read/details.ts";
import { BY_POSITION_NOTE, nameByPosition } from "./read/hive-names.ts";
import { structReader } from "./read/nested.ts";
import { fingerprintOf, readSchema } from "./read/schema.ts";
import { type OpenFile, openStripe } from "./read/stripe.ts";
import { StripeStatistics } from "./read/stripe-statistics.ts";
import { byteLengthOf, readTail } from "./read/tail.ts";
import type { ValueReader } from "./read/values.ts";

const MOST_BATCH_ROWS = 1 << 13;
const BATCH_BYTES = 1 << 22;
const MOST_ROW_BYTES = 1 << 28;

/** How many of the next `most` rows make a batch. Runs can expand without bound, so only their lengths tell. */
async function fittingRows(rows: ValueReader, most: number): Promise<number> {
  for (let count = most; count > 1; count = Math.ceil(count / 2)) {
    if ((await rows.weigh(count, count, BATCH_BYTES)) <= BATCH_BYTES) return count;
  }
  if ((await rows.weigh(1, 1, MOST_ROW_BYTES)) <= MOST_ROW_BYTES) return 1;
  throw badInput(`The file is damaged, or has a row of over ${MOST_ROW_BYTES >> 20} MB, which is the limit.`);
}

async function* readStripe(
  open: OpenFile,
  stripe: StripeInformation,
  root: Projected,
): AsyncGenerator<Batch> {
  if (stripe.numberOfRows === 0) return;
  const arena = open.workspace.createArena();
  try {
    const rows =
      root.children.length === 0
        ? structReader([])
        : await openColumn(await openStripe(open, arena, stripe, new Set(idsOf(root))), root);
    let rowCount = MOST_BATCH_ROWS;
    for (let left = stripe.numberOfRows; left > 0; left -= rowCount) {
      rowCount = await fittingRows(rows, Math.min(left, rowCount * 2, MOST_BATCH_ROWS));
      const struct = await rows.read({ length: rowCount, validity: ALL_VALID, count: rowCount });
      yield { rowCount, columns: (struct as StructVector).fields };
      await open.tail.compression?.decompressor.releaseMemory();
    }
  } finally {
    arena.reset();
  }
}

export const openReader: OpenReader = async (workspace, file, options, memo = new SchemaMemo()) => {
  const tail = await readTail(workspace, file);
  if (options.keepsCalendar) tail.isHybrid = false;
  const open: OpenFile = { workspace, file, tail, timeZones: new Map() };
  const { root, fields, isRenamed } = memo.recall(`orc ${fingerprintOf(tail.footer)}`, () => {
    const root = readSchema(tail.footer);
    const names = options.keepsNames ? [] : (options.fields ?? []).map(({ name }) => name);
    const isRenamed = nameByPosition(root, names);
    return { root, isRenamed, fields: root.children.map((column) => column.field) };
  });
  const statistics = new StripeStatistics(open, root);
  return {
    fields,
    splits: tail.stripes.map((stripe, index) => ({
      rowCount: stripe.numberOfRows,
      byteLength: byteLengthOf(stripe),
      statistics: (path) => statistics.safe(index, path),
    })),
    read: (split, projection) => readStripe(open, tail.stripes[split]!, project(root, projection)),
    async claimsOfFile(projection) {
      const { claimsOfFile } = await import("./read/claims.ts");
      return claimsOfFile(open, project(root, projection));
    },
    async claimsOfSplit(split, projection) {
      const { claimsOfStripe } = await import("./read/claims.ts");
      return claimsOfStripe(open, project(root, projection), split, statistics.columnsOf(split));
    },
    notes: isRenamed ? [...tail.notes, BY_POSITION_NOTE] : tail.notes,
    details: () => readDetails(open, root, (stripe, leaf) => statistics.stated(stripe, leaf)),
  };
};
