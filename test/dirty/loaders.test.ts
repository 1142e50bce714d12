import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import avsc from "avsc";
import { describe, expect, test } from "vitest";
import { DIRTY_KINDS } from "../../src/spec/dirty/kinds.ts";
import { verified } from "../verify/support.ts";
import { CELL_KINDS, COLUMNS, DUCKDB_TYPES, ORDERS, SHOP, shop, useCleaner } from "./support.ts";

// A good table that passes holds every clean row unchanged, so no dirty row has spoiled its neighbour.

const { generated, newFolder, cleaned } = useCleaner();
const CSV_KINDS = DIRTY_KINDS.filter((kind) => kind !== "broken-json");
const REFUSED_KEYS =
  "SELECT regexp_extract(any_value(csv_line), '\\d+')::BIGINT FROM reject_errors GROUP BY line";

async function expectSorted(spec, { good, bad }, format, kinds) {
  const options = { ...ORDERS, format };
  expect(await verified(spec, good, { ...options, expect: "clean" })).toMatchObject({ passed: true });
  const quarantine = await verified(spec, bad, { ...options, expect: "rejected" });
  expect(quarantine).toMatchObject({ passed: true });
  expect(quarantine.dirtyKinds.filter(({ rowCount }) => rowCount > 0).map(({ kind }) => kind)).toEqual(kinds);
}

describe("DuckDB's rejects table", () => {
  async function loaded(path, dialect = `header = true, quote = '"', escape = '"'`) {
    const source = `read_csv('${path}', auto_detect = false, ${dialect}, columns = ${DUCKDB_TYPES}, store_rejects = true)`;
    return cleaned(source, { refused: REFUSED_KEYS });
  }

  test.for([0.2, 0.9])("takes just the broken lines of CSV, at a share of %f", async (share) => {
    const spec = shop({ share });
    const folder = await generated(spec, { format: "csv" });
    await expectSorted(spec, await loaded(join(folder, "orders.csv")), "csv", CSV_KINDS);
  });

  test("takes just the broken lines of delimited text", async () => {
    const spec = shop({ share: 0.2 }, COLUMNS.with(3, { ...COLUMNS[3], chars: "aé" }));
    const folder = await generated(spec, { format: "delimited" });
    const sorted = await loaded(join(folder, "orders.txt"), "header = false, delim = '\t', quote = ''");
    await expectSorted(
      spec,
      sorted,
      "delimited",
      CSV_KINDS.filter((kind) => kind !== "broken-quotes"),
    );
  });
});

test("JSON.parse and a strict decoder turn down just the broken lines of JSON", async () => {
  const folder = await generated(SHOP, { format: "jsonl" });
  const lines = readFileSync(join(folder, "orders.jsonl"), "latin1").split("\n").slice(0, -1);
  expect(lines).toHaveLength(1000);
  const parsed = [];
  const refused = [];
  for (const line of lines) {
    try {
      const row = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.from(line, "latin1")));
      if (row.day !== null && !new Date(row.day).toISOString().startsWith(row.day))
        throw new Error("No date");
      if ([row.customer, row.quantity].some((value) => value !== null && value !== (value | 0)))
        throw new Error("No int32");
      parsed.push(JSON.stringify(row));
    } catch {
      refused.push(/\d+/.exec(line)[0]);
    }
  }
  const path = join(newFolder(), "parsed.jsonl");
  writeFileSync(path, parsed.join("\n"));
  const sorted = await cleaned(`read_json('${path}', columns = ${DUCKDB_TYPES})`, {
    refused: `SELECT unnest([${refused}])`,
  });
  const kinds = ["text-in-number", "impossible-date", ...CELL_KINDS, "broken-json", "invalid-utf8"];
  await expectSorted(SHOP, sorted, "jsonl", kinds);
});

test("DuckDB reads dirty Parquet, and its rules find the dirty rows", async () => {
  const folder = await generated(SHOP);
  await expectSorted(SHOP, await cleaned(`'${join(folder, "orders.parquet")}'`), "parquet", CELL_KINDS);
});

test("avsc reads dirty Avro", async () => {
  const folder = await generated(SHOP, { format: "avro", compression: "deflate" });
  const rows = await avsc.createFileDecoder(join(folder, "orders.avro")).toArray();
  const path = join(newFolder(), "decoded.json");
  writeFileSync(path, JSON.stringify(rows));
  const source = `(SELECT * REPLACE (DATE '1970-01-01' + day::INT AS day) FROM '${path}')`;
  await expectSorted(SHOP, await cleaned(source), "avro", CELL_KINDS);
});
