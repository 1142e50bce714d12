import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { badInput } from "../../src/base/error.ts";
import { literalsOf } from "../../src/batch/literals.ts";
import { REGISTRIES } from "../../src/commands/connectors.ts";
import { cat, convert, generate, readBatches, rows, type Spec, verify } from "../../src/index.ts";
import { handleScan } from "../../src/scan/consumer.ts";
import { withScan } from "../../src/scan/open-scan.ts";
import { PARQUET_CODECS, PARQUET_ENCODINGS } from "../../src/schema/parquet-options.ts";
import { countDifferences, query } from "../cli/query.ts";
import { test } from "../cli/sandbox.ts";
import { collect, rowsAt, typesAt } from "./support.ts";

const FILE_COUNT = 12;
const ID = { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } };
const COLUMNS = [
  ID,
  { name: "kind", type: "string", set: ["a", "bé", ""] },
  { name: "text", type: "string", length: { min: 0, max: 90 } },
  { name: "flag", type: "boolean" },
  { name: "small", type: "int8", min: 0, max: 3 },
  { name: "amount", type: "decimal(20,2)" },
  { name: "nothing", type: "double", nullRatio: 1 },
  { name: "nested", type: "map<int8,struct<a:float,b:list<string>>>", value: { nullRatio: 0.2 } },
];

function specOf(writerOptions = {}, columns: object[] = COLUMNS) {
  return {
    name: "t",
    seed: 7,
    numRows: FILE_COUNT * 20,
    defaultNullRatio: 0.2,
    columns,
    writerOptions,
  } as Spec;
}

/** Gives the folder, and its files in order. */
async function writeParts(output: string, spec = specOf()) {
  await generate(spec, { output, files: FILE_COUNT, threads: 1 });
  const folder = join(output, "t");
  const names = readdirSync(folder).filter((name) => name.endsWith(".parquet"));
  return { folder, paths: names.sort().map((name) => join(folder, name)) };
}

async function batchCountAt(place: string) {
  return (await collect(readBatches(place))).length;
}

function failureOf(work: Promise<unknown>) {
  return work.then(
    () => expect.unreachable(),
    ({ code, file, message }) => ({ code, file, message }),
  );
}

test.for([
  ...PARQUET_CODECS.map((compression, index) => ({
    compression,
    dataPageVersion: 1 + (index % 2),
    writePageChecksums: index % 3 === 0,
  })),
  { dataPageVersion: 2, pageSize: 100, rowGroupSize: 7 },
  { encoding: "plain", pageSize: 100 },
])("small files with %o share a batch", async (options, { sandbox }) => {
  const spec = specOf(options);
  const { folder } = await writeParts(sandbox.folder, spec);
  expect(await rowsAt(folder)).toEqual(await collect(rows(spec)));
  expect(await batchCountAt(folder)).toBeLessThan(5);
});

test.for(PARQUET_ENCODINGS)("small files in %s keep their rows", async (encoding, { sandbox }) => {
  const spec = specOf({ encoding });
  expect(await rowsAt((await writeParts(sandbox.folder, spec)).folder)).toEqual(await collect(rows(spec)));
});

test("columns, a filter and a limit choose among the rows of small files", async ({ sandbox }) => {
  const { folder } = await writeParts(sandbox.folder);
  const all = await collect(rows(specOf()));
  const chosen = all.filter(({ kind }) => kind === "a").map(({ nested, id }) => ({ nested, id }));
  const options = { columns: ["nested", "id"], where: "kind = 'a'" };
  expect(await rowsAt(folder, options)).toEqual(chosen);
  expect(await rowsAt(folder, { ...options, limit: 30 })).toEqual(chosen.slice(0, 30));
  expect((await verify(specOf(), folder)).passed).toBe(true);
});

test("DuckDB's partitions keep their own values, at any thread count", async ({ sandbox }) => {
  const folder = sandbox.path("t");
  const source = `SELECT i, i // 40 AS day, i // 20 AS half, i % 3 = 0 AS flag, nullif(i % 5, 0)::TEXT AS text,
    range(i % 4) AS items FROM range(4000) AS numbers(i)`;
  await query(`COPY (${source}) TO '${folder}' (FORMAT parquet, PARTITION_BY (day, half))`);
  const outputs = [1, 2].map((threads) => sandbox.path(`${threads}.parquet`));
  for (const [index, output] of outputs.entries()) await convert(folder, output, { threads: index + 1 });
  expect(await countDifferences(source, `SELECT i, day, half, flag, text, items FROM '${outputs[0]}'`)).toBe(
    0,
  );
  expect(readFileSync(outputs[0]).equals(readFileSync(outputs[1]))).toBe(true);
});

test.for([1, 6, FILE_COUNT - 1])("file %i adds its own columns to the table", async (index, { sandbox }) => {
  const narrow = await writeParts(sandbox.path("narrow"), specOf({}, [{ ...ID, type: "int32" }]));
  const extra = { name: "extra", type: "string", fixedValues: ["x"], nullRatio: 0 };
  const wide = await writeParts(sandbox.path("wide"), specOf({}, [ID, extra]));
  renameSync(wide.paths[index], narrow.paths[index]);
  expect(await typesAt(narrow.folder)).toEqual(["id int64", "extra string"]);
  expect(await rowsAt(narrow.folder)).toEqual(
    Array.from({ length: FILE_COUNT * 20 }, (_, row) => ({
      id: BigInt(row),
      extra: Math.floor(row / 20) === index ? "x" : null,
    })),
  );
});

test("each file's INT96 values have a say in the unit", async ({ sandbox }) => {
  const folder = sandbox.path("t");
  mkdirSync(folder);
  for (const [index, year] of [2020, 2021, 2022, 9000, 2023].entries()) {
    const at = {
      name: "at",
      type: "timestamp(us)",
      physicalType: "INT96",
      fixedValues: [`${year}-01-01T00:00:00`],
    };
    const output = sandbox.path(`${index}`);
    await generate({ name: "t", numRows: 1, defaultNullRatio: 0, columns: [at] } as Spec, { output });
    // Without the type that our writer records, it is like a file of Hive or Impala.
    const bytes = readFileSync(join(output, "t.parquet"), "latin1").replaceAll("lakeproof.", "something.");
    writeFileSync(join(folder, `${index}.parquet`), bytes, "latin1");
  }
  expect(await typesAt(folder)).toEqual(["at timestamp(us)"]);
  expect(await typesAt(join(folder, "0.parquet"))).toEqual(["at timestamp(ns)"]);
});

test.for(
  Object.entries({
    "is cut short": (bytes) => bytes.subarray(0, -9),
    "is two files joined": (bytes) => Buffer.concat([bytes, bytes]),
    "has a broken page header": (bytes) => bytes.fill(0xff, 4, 12),
    "fails a checksum": (bytes) => bytes.fill(0x55, 60, 64),
  }),
)("a small file that %s fails as it does alone", async ([, damage], { sandbox }) => {
  const spec = specOf({ compression: "none", encoding: "plain", writePageChecksums: true });
  const { folder, paths } = await writeParts(sandbox.folder, spec);
  writeFileSync(paths[7], damage(readFileSync(paths[7])));
  const alone = await failureOf(cat(paths[7], { layout: "none" }));
  expect(alone.file).toBe(paths[7]);
  expect(await failureOf(cat(folder, { layout: "none" }))).toEqual(alone);
  expect(await failureOf(convert(folder, sandbox.path("out.parquet")))).toEqual(alone);
});

test("a small file keeps its note", async ({ sandbox }) => {
  const { folder, paths } = await writeParts(sandbox.folder);
  const bytes = readFileSync(paths[5]);
  const footerStart = bytes.length - 8 - bytes.readUint32LE(bytes.length - 8);
  writeFileSync(
    paths[5],
    Buffer.concat([bytes.subarray(0, footerStart), Buffer.alloc(9000), bytes.subarray(footerStart)]),
  );
  const { notes } = await cat(paths[5], { layout: "none" });
  expect(notes).toHaveLength(1);
  expect(await cat(folder, { layout: "none" })).toEqual({ rowCount: FILE_COUNT * 20, notes });
});

test.for([1, 5, FILE_COUNT - 1])(
  "a consumer's error names file %i of a shared batch",
  async (index, { sandbox }) => {
    const { folder, paths } = await writeParts(sandbox.folder);
    const failure = await withScan(REGISTRIES, folder, {}, ({ pool, plan: { scan, files } }) => {
      const handler = handleScan(pool.contextFor(), scan, {
        add({ columns }) {
          const ids = literalsOf(pool.workspace, scan.fields[0].type, columns[0]);
          if (ids.includes(BigInt(index * 20 + 3))) throw badInput("Refused.");
        },
      });
      const task = files.map((file) => ({ file }));
      return failureOf(handler(task, async () => {})).finally(handler.close);
    });
    expect(failure).toMatchObject({ file: paths[index], message: `${paths[index]}: Refused.` });
  },
);

test.for(["copy-on-write", "position-deletes", "equality-deletes", "deletion-vectors"])(
  "the small files of an Iceberg table keep their partitions under %s",
  async (writeMode, { sandbox }) => {
    const changes = { batches: 2, inserts: 0.2, updates: 0.02, deletes: 0.02 };
    const spec = { ...specOf(), changes, iceberg: { writeMode, partitionBy: ["kind", "small"] } } as Spec;
    await generate(spec, { output: sandbox.folder, format: "iceberg", threads: 1 });
    const read = await rowsAt(sandbox.path("t"));
    expect(read.toSorted((first, second) => Number(first.id) - Number(second.id))).toEqual(
      await collect(rows(spec, { asOf: 2 })),
    );
  },
);
