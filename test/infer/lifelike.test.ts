import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { withFolder } from "../support/paths.ts";
import { columnsOf, inferText } from "./support.ts";

/** Loads the rows that are made from a table `t` into that very table, and gives the first row of a query. */
async function queryLoaded(columns, query) {
  const ddl = `CREATE TABLE t (${columns})`;
  const database = await connectToDuckDb();
  await database.run(ddl);
  await withFolder(async (output) => {
    writeFileSync(join(output, "spec.json"), await inferText(ddl, { dialect: "duckdb" }));
    await generate(join(output, "spec.json"), { output, threads: 1 });
    await database.run(`INSERT INTO t FROM '${join(output, "t.parquet")}'`);
  });
  return (await database.runAndReadAll(query)).getRowsJS()[0];
}

test.each([
  ["email text", "email SIMILAR TO '[a-z0-9._]+@[a-z.]+'"],
  ["homePhone text", "homePhone SIMILAR TO '[-+() 0-9]{10,}'"],
  ["FIRST_NAME text", "first_name SIMILAR TO '\\p{Lu}\\p{Ll}+'"],
  ["country_code text", "country_code SIMILAR TO '[A-Z]{2}'"],
  ["unit_price decimal(10,2)", "unit_price BETWEEN 1 AND 1000"],
  ["price decimal(3,2)", "price BETWEEN 1 AND 9.99"],
  ["price double", "price BETWEEN 1 AND 1000 AND price = round(price, 2)"],
  ["qty decimal(38,9), price decimal(38,9)", "qty = round(qty) AND price = round(price, 2)"],
  ["id bigint", "id = rowid + 1"],
  ["ID decimal(20,2)", "id = rowid + 1"],
  ["qty bigint", "qty BETWEEN 1 AND 20"],
  ["year tinyint", "year >= 0"],
  ["whatever bigint", "whatever BETWEEN 0 AND 1000"],
  ["created_at timestamp, updated_at timestamp", "year(created_at) >= 2020 AND created_at <= updated_at"],
  ["address struct(zip text, lat double)", "address.zip SIMILAR TO '[0-9]{5}' AND abs(address.lat) <= 90"],
  ["ratings int[]", "list_max(ratings) <= 1000"],
])("%s gets fitting values", async (columns, condition) => {
  const query = `SELECT count(*) FILTER (${condition}) > 500, count(*) FILTER (NOT (${condition})) FROM t`;
  expect(await queryLoaded(columns, query)).toEqual([true, 0n]);
});

test.each([
  "qty int CHECK (qty >= 500)",
  "qty int CHECK (qty < 0), id int CHECK (id > 5000), price decimal(9,4) CHECK (price > 0.0001)",
  "price double CHECK (price > 0.5), cost double CHECK (cost < 0.25), fee float CHECK (fee > 5000)",
  "created_at date CHECK (created_at > '2027-01-01'), updated_at timestamp CHECK (updated_at < '2001-01-01')",
  "email text CHECK (length(email) <= 12), phone text CHECK (length(phone) = 10), name text CHECK (length(name) > 40)",
  "status text CHECK (status IN ('x', 'y'))",
  "country_code text UNIQUE, email text PRIMARY KEY, first_name text UNIQUE, qty int UNIQUE, day date UNIQUE",
  "qty bigint, units bigint, CHECK (qty % 1000003 <> units % 1000003)",
])("a guess keeps %s", async (columns) => {
  expect(await queryLoaded(columns, "SELECT count(*) FROM t")).toEqual([1000n]);
});

test("guesses are ordinary keys, and extremes leaves them out", async () => {
  const ddl = "CREATE TABLE customers (name text, qty integer)";
  expect(columnsOf(await inferText(ddl))).toEqual({
    name: { type: "string", realistic: "name" },
    qty: { type: "int32", min: 1, max: 20 },
  });
  expect(columnsOf(await inferText(ddl, { extremes: true }))).toEqual({
    name: { type: "string" },
    qty: { type: "int32" },
  });
});
