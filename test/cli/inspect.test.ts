import { statSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { query } from "./query.ts";
import { test } from "./sandbox.ts";

const FILE = "output/events.parquet";

test("--json states what DuckDB finds in the footer", async ({ sandbox }) => {
  await sandbox.succeeds("-n 10000");
  const file = JSON.parse(`${(await sandbox.runs("inspect", FILE, "--json")).stdout}`);
  const byteLength = statSync(sandbox.path(FILE)).size;
  expect(file).toMatchObject({
    path: FILE,
    format: "parquet",
    rowCount: 10_000,
    byteLength,
    partName: "row group",
  });
  expect(file.fields.at(-1)).toEqual({
    id: 7,
    name: "tags",
    type: "list<int32>",
    nullable: true,
    fields: [{ id: 8, name: "element", type: "int32", nullable: true }],
  });
  const expected =
    await query(`SELECT row_group_num_rows::INT, total_compressed_size::INT, stats_null_count::INT,
    stats_min_value, stats_max_value FROM parquet_metadata('${sandbox.path(FILE)}') WHERE path_in_schema = 'amount'`);
  const stated = file.parts.map(
    ({ rowCount, columns }: { rowCount: number; columns: Record<string, unknown>[] }) => {
      const { byteLength: size, nullCount, min, max } = columns[4]!;
      return [rowCount, size, nullCount, min, max];
    },
  );
  expect(stated).toEqual(expected);
});

test("people get the schema and the first part, or all parts", async ({ sandbox }) => {
  await sandbox.succeeds("-n 10000");
  const brief = `${(await sandbox.runs("inspect", FILE)).stdout}`;
  expect(brief).toMatch(/^output\/events.parquet: parquet, 10,000 rows, [\d.]+ kB, 3 row groups\n/);
  expect(brief).toMatch(/^ 5 {2}amount +decimal\(18,2\) +optional$/m);
  expect(brief.match(/^id +INT64 .*/gm)).toEqual([expect.stringMatching(/SNAPPY .* 0 +4095$/)]);
  expect(`${(await sandbox.runs("inspect", FILE, "--parts")).stdout}`.match(/^id +INT64/gm)).toHaveLength(3);
});

test.for(["orc", "avro", "arrow", "jsonl", "csv"])(
  "a folder of %s gives a line a file",
  async (format, { sandbox }) => {
    await sandbox.succeeds(`-n 100 --files 2 -f ${format}`);
    const lines = `${(await sandbox.runs("inspect", "output", "--json")).stdout}`.trimEnd().split("\n");
    const rowCount = ["jsonl", "csv"].includes(format) ? undefined : 50;
    const files = lines.map((line) => JSON.parse(line));
    expect(files.map((file) => [file.format, file.rowCount, file.fields[0].type])).toEqual(
      Array(2).fill([format, rowCount, "int64"]),
    );
  },
);

test("a name cannot steer the terminal", async ({ sandbox }) => {
  writeFileSync(sandbox.path("odd.jsonl"), '{"a\\u001b[2J":1}\n');
  expect(`${(await sandbox.runs("inspect", "odd.jsonl")).stdout}`).toMatch(/^a\\u001b\[2J +int64/m);
});
