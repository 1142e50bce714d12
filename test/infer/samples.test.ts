import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { infer } from "../../src/commands/infer.ts";
import { parseDataset } from "../../src/spec/load.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { columnsOf, generated, inferText, outlines, SAMPLES } from "./support.ts";

describe.each(readdirSync(SAMPLES).filter((name) => !name.endsWith(".snap")))("%s", (sample) => {
  const content = readFileSync(join(SAMPLES, sample), "utf8");

  test("gives the spec that lies beside it, without any default or value", async () => {
    const { text } = await infer(join(SAMPLES, sample), { extremes: true });
    await expect(text).toMatchFileSnapshot(join(SAMPLES, `${sample}.snap`));
    const specs = text + (await infer(join(SAMPLES, sample))).text;
    expect(specs).not.toMatch(/secret|hidden/);
  });

  test("gives the same from Windows, and without its extension", async () => {
    const { text } = await infer(join(SAMPLES, sample));
    const stem = sample.split(".")[0];
    expect(await inferText(`\uFEFF${content.replaceAll("\n", "\r\n")}`, {}, `${stem}.txt`)).toBe(text);
  });

  test("generates files of that schema", async () => {
    const { tables } = parseDataset((await infer(join(SAMPLES, sample))).text);
    await generated(sample, async (folder) => {
      for (const { name, columns } of tables) {
        const [again] = parseDataset((await infer(join(folder, `${name}.parquet`))).text).tables;
        expect(outlines(again!.columns.map(({ field }) => field))).toEqual(
          outlines(columns.map(({ field }) => field)),
        );
      }
    });
  });
});

test("a schema and pg_dump's rewriting of it give the same columns", async () => {
  const [written, dumped] = await Promise.all(
    ["shop.sql", "pg-dump.sql"].map((name) => infer(join(SAMPLES, name))),
  );
  const names = written!.tables.map(({ name }) => name);
  expect(dumped!.tables.map(({ name }) => name).sort()).toEqual(names.toSorted());
  for (const name of names) expect(columnsOf(dumped!.text, name)).toEqual(columnsOf(written!.text, name));
});

test("DuckDB takes the rows under the same keys", async () => {
  const tables = {
    countries: "code varchar PRIMARY KEY CHECK (length(code) = 1), name text NOT NULL UNIQUE",
    customers: "id bigint PRIMARY KEY, login text NOT NULL UNIQUE, country text REFERENCES countries",
    profiles: "customer_id bigint PRIMARY KEY REFERENCES customers, weight double UNIQUE",
    Orders: "id uuid PRIMARY KEY, customer_id bigint NOT NULL REFERENCES customers",
    lines: 'order_id uuid REFERENCES Orders, "position" smallint, PRIMARY KEY (order_id, "position")',
  };
  const database = await connectToDuckDb();
  await generated("shop.sql", async (folder) => {
    for (const [name, columns] of Object.entries(tables)) {
      await database.run(`CREATE TABLE ${name} (${columns})`);
      const names = (await database.run(`FROM ${name}`)).columnNames().map((column) => `"${column}"`);
      const file = join(folder, `${name}.parquet`);
      const { rowsChanged } = await database.run(`INSERT INTO ${name} SELECT ${names.join()} FROM '${file}'`);
      expect(rowsChanged).toBe(name === "countries" ? 36 : 1000);
    }
  });
});
