import { type RowRange, splitRows } from "../../batch/row-source.ts";
import { positionRange } from "../../generate/positions.ts";
import type { Field } from "../../schema/types.ts";
import { addDigests, type Digest, digestBatch, emptyDigest, hashRows } from "../../verify/digest.ts";
import { batchRowsOf, ExpectedReader, type ExpectedRows } from "../../verify/expected.ts";
import { HASH_BYTES } from "../../verify/hash.ts";
import type { Handler, ThreadContext } from "../pool/handlers.ts";

export interface HashExpectedSetup {
  rows: ExpectedRows;
  fields: Field[];
  /** Gives the hash of every row, in place of a digest. */
  listsRows: boolean;
}

export interface ExpectedTask {
  table: number;
  range: RowRange;
}

export async function openHandler(
  { workspace }: ThreadContext,
  { rows, fields, listsRows }: HashExpectedSetup,
): Promise<Handler<ExpectedTask, { digest: Digest; hashes: Uint8Array }>> {
  const reader = new ExpectedReader(workspace, rows);
  const names = fields.map(({ name }) => name);
  return async ({ table, range }) => {
    let digest = emptyDigest(fields.length);
    const hashes = new Uint8Array(listsRows ? range.count * HASH_BYTES : 0);
    for (const { start, count } of splitRows(range, batchRowsOf(rows.tables[table]!))) {
      workspace.scratch.scoped(() => {
        const batch = reader.read(table, positionRange(start, count), names);
        if (listsRows) {
          const span = { address: hashRows(workspace, fields, batch).hashes, length: count * HASH_BYTES };
          hashes.set(workspace.viewOf(span), (start - range.start) * HASH_BYTES);
        } else digest = addDigests(digest, digestBatch(workspace, fields, batch));
      });
    }
    return { digest, hashes };
  };
}
