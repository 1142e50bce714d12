import fc from "fast-check";
import { expect, test } from "vitest";
import { vectorOfBytes } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { createWriter } from "../../src/formats/parquet/writer.ts";
import { RowBuffer } from "../../src/write/scanned/row-buffer.ts";

const UNUSED = "filtered out";
const ROWS = 3000;
const fields = [{ id: 1, name: "word", nullable: true, type: { kind: "string" } }];

/** Entries repeat within a dictionary and between dictionaries, and the first is never used. */
function codedBatch(workspace, { entryCount, step, nullEvery }) {
  const words = [UNUSED, ...Array.from({ length: entryCount }, (_, index) => `w${(index * step) % 300}`)];
  const entries = words.map((word) => Buffer.from(word));
  const indices = Uint32Array.from({ length: ROWS }, (_, row) => 1 + (row ** 2 % entryCount));
  const validity = Uint8Array.from({ length: ROWS }, (_, row) => Number(row % nullEvery !== 1));
  const vector = {
    kind: "dictionary",
    length: ROWS,
    validity: workspace.copyIn(validity).address,
    indices: workspace.copyIn(indices).address,
    dictionary: vectorOfBytes(workspace, entries, undefined),
  };
  return { rowCount: ROWS, columns: [vector] };
}

const shape = fc.record({
  entryCount: fc.integer({ min: 1, max: 500 }),
  step: fc.integer({ min: 1, max: 9 }),
  nullEvery: fc.integer({ min: 1, max: 5 }),
});

test.each([20, 1000])("kept dictionaries give the bytes of their values, up to %i entries", async (limit) => {
  const workspace = new Workspace();
  const options = { parquet: { compression: "none", maxDictionaryEntries: limit, pageSize: 9000 } };
  const writer = await createWriter(workspace, { fields, sizes: [{ typical: 8, largest: 8 }], options });
  const check = (shapes) => {
    const rows = new RowBuffer(workspace);
    for (const one of shapes) rows.add(codedBatch(workspace, one));
    rows.drop(100);
    const range = { start: 0, count: rows.rowCount };
    const encode = (source) => {
      const { spans, summary } = writer.encode(source, range);
      return {
        bytes: Buffer.concat(spans.map((span) => workspace.viewOf(span))).toString("latin1"),
        summary,
      };
    };
    expect(rows.readCoded(0, 0, rows.rowCount).kind).toBe("dictionary");
    const coded = encode(rows);
    expect(coded).toEqual(encode({ read: (column, start, count) => rows.read(column, start, count) }));
    expect(coded.bytes).not.toContain(UNUSED);
  };
  fc.assert(fc.property(fc.array(shape, { minLength: 1, maxLength: 3 }), check), { seed: 1, numRuns: 20 });
});
