import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LakeproofError } from "../../src/base/error.ts";
import { literalsOf } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { openReader } from "../../src/formats/parquet/reader.ts";
import type { SplitCursor } from "../../src/formats/reader.ts";
import { generate } from "../../src/index.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { query } from "../cli/query.ts";
import { printed } from "../scan/support.ts";
import { withFolder } from "../support/paths.ts";

const COLUMNS = [
  { name: "id", type: "int64", repetition: "REQUIRED" },
  { name: "few", type: "string", cardinality: 20, nullRatio: 0.3 },
  { name: "many", type: "string", nullRatio: 0.1 },
  { name: "inner", type: "struct<flag:boolean>", nullRatio: 0.2 },
];
const RANGES = [
  [0, 1],
  [1, 499],
  [1000, 500],
  [1501, 3],
  [4321, 1000],
  [5999, 1],
];

async function rowsOf(workspace, fields, batches) {
  const rows = [];
  for await (const { rowCount, columns } of batches) {
    const cells = columns.map((vector, index) => literalsOf(workspace, fields[index].type, vector));
    for (let row = 0; row < rowCount; row++) rows.push(cells.map((column) => column[row]));
  }
  return rows;
}

test.each([
  { dataPageVersion: 1, maxPageRows: 500 },
  { dataPageVersion: 2, maxPageRows: 77, compression: "zstd" },
  { maxPageRows: 300, maxDictionaryEntries: 900, encoding: "dictionary", writePageChecksums: true },
  {},
])("a cursor gives the rows of its ranges under %o", (writerOptions) =>
  withFolder(async (output) => {
    const spec = { name: "ranges", numRows: 6000, columns: COLUMNS, writerOptions };
    const [{ path }] = (await generate(spec, { output, threads: 1 })).files;
    const workspace = new Workspace();
    const reader = await openReader(workspace, inputOfBytes("test", readFileSync(path)), {});
    const all = await rowsOf(workspace, reader.fields, reader.read(0, reader.fields));
    for (const ranges of [RANGES, RANGES.slice(3)]) {
      const cursor = reader.openCursor(0, reader.fields);
      for (const [start, count] of ranges) {
        const rows = await rowsOf(workspace, reader.fields, cursor.read({ start, count }));
        expect(rows).toEqual(all.slice(start, start + count));
      }
      await cursor.close();
    }
  }),
);

test("a cursor in a damaged file gives rows or a clear error", () =>
  withFolder(async (output) => {
    const writerOptions = { maxPageRows: 20, compression: "none" };
    const spec = { name: "damaged", numRows: 200, columns: COLUMNS.slice(0, 2), writerOptions };
    const bytes = readFileSync((await generate(spec, { output, threads: 1 })).files[0].path);
    const workspace = new Workspace();
    let refusals = 0;
    for (let position = 4; position < bytes.length; position += 3) {
      const damaged = Buffer.from(bytes).fill([0, 0x7f, 0xff, 2][position % 4], position, position + 1);
      let cursor: SplitCursor | undefined;
      try {
        const reader = await openReader(workspace, inputOfBytes("test", damaged), {});
        cursor = reader.openCursor(0, reader.fields);
        for await (const _ of cursor.read({ start: 150, count: 50 })) workspace.scratch.reset();
      } catch (error) {
        expect(error).toBeInstanceOf(LakeproofError);
        refusals++;
      }
      await cursor?.close();
    }
    expect(refusals).toBeGreaterThan(50);
  }));

test("threads share a large row group of DuckDB's, and keep its order", () =>
  withFolder(async (folder) => {
    const path = join(folder, "one.parquet");
    const rows = "SELECT range AS id, range % 9973 AS rest, md5(id::text) AS hash FROM range(1600000)";
    await query(`COPY (${rows}) TO '${path}' (COMPRESSION uncompressed, ROW_GROUP_SIZE 2000000)`);
    expect(await query(`SELECT num_row_groups::int FROM parquet_file_metadata('${path}')`)).toEqual([[1]]);
    const steps = new Set();
    const onProgress = ({ bytesDone }) => steps.add(bytesDone);
    const text = await printed(path, { where: "rest = 7", threads: 2, onProgress });
    const expected = await query(
      `SELECT json_object('id', id, 'rest', rest, 'hash', hash)::text FROM '${path}' WHERE rest = 7`,
    );
    expect(text.trim().split("\n")).toEqual(expected.flat());
    expect(steps.size).toBeGreaterThan(5);
  }));

test.each([
  "rest = 7",
  "rest = 7 OR id >= 250000",
  "inner.low < 3 AND id > 9000",
  "rest < 500",
  "rest = 9.5",
])("reading the columns of %s first loses no row", (where) =>
  withFolder(async (folder) => {
    const path = join(folder, "groups.parquet");
    const columns = `md5(range::text) AS hash, range AS id, nullif(range % 5, 0) AS few, {'low': range % 60000} AS "inner"`;
    const rows = `SELECT ${columns}, (range * 7919 % 70001)::double AS rest FROM range(300000)`;
    await query(`COPY (${rows}) TO '${path}' (ROW_GROUP_SIZE 100000)`);
    const condition = where.replace("inner", '"inner"');
    const expected = await query(`SELECT hash, id, few FROM '${path}' WHERE ${condition}`);
    const lines = (await printed(path, { where, threads: 1 })).split("\n").filter(Boolean);
    const found = lines.map((line) => JSON.parse(line)).map(({ hash, id, few }) => [hash, id, few]);
    expect(found.join()).toBe(expected.join());
  }),
);
