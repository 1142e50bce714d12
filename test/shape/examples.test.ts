import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/paths.ts";
import { withTables } from "./support.ts";

const example = (name) => join(ROOT, `examples/${name}.json`);

test.for([0.2, 2])("the shop joins at scale %d", (scale) =>
  withTables(example("shop"), { scale }, async (ask) => {
    const counts = ["customers", "products", "orders", "lines"].map(
      (name) => `(SELECT count(*) FROM ${name})`,
    );
    expect(await ask(`SELECT ${counts}`)).toEqual([10_000 * scale, 500, 100_000 * scale, 400_000 * scale]);
    const joined = "lines JOIN orders ON order_id = orders.id JOIN products USING (sku)";
    expect(await ask(`SELECT count(*) FROM ${joined}`)).toEqual([400_000 * scale]);
    const [orphans] = await ask(
      "SELECT count(*) FROM orders ANTI JOIN customers ON customer_id = customers.id",
    );
    expect(orphans / (100_000 * scale)).toBeCloseTo(0.01, 2.4);
    expect(await ask("SELECT mode(customer_id) FROM orders")).toEqual([1]);
    expect(await ask("SELECT count(DISTINCT email), count(DISTINCT city) FROM customers")).toEqual([
      10_000 * scale,
      200,
    ]);
    expect(
      await ask("SELECT bool_and(url = 'https://shop.example.com/products/' || sku) FROM products"),
    ).toEqual([true]);
    const gaps = "SELECT epoch(placed) - epoch(lag(placed) OVER (ORDER BY id)) AS gap FROM orders";
    expect(await ask(`SELECT round(min(gap) / 60), round(max(gap) / 60) FROM (${gaps})`)).toEqual([1, 9]);
    const hours = "(epoch(shipped) - epoch(placed)) / 3600";
    const [fastest, mean] = await ask(`SELECT min(${hours}), avg(${hours}) FROM orders`);
    expect(fastest).toBeGreaterThanOrEqual(1);
    expect(Math.abs(mean - 48)).toBeLessThan(1.5);
  }),
);

test("the edge values reach an outside reader", () =>
  withTables(example("edge-values"), {}, async (ask) => {
    const facts = [
      "count(DISTINCT id) = 10000",
      "min(int64_value) = -9223372036854775808",
      "max(uint64_value) = 18446744073709551615",
      "bool_or(isnan(double_value))",
      "bool_or(float_value = 0 AND signbit(float_value))",
      "max(decimal_38_0) = 99999999999999999999999999999999999999",
      "max(year(date_value)) = 10000",
      "bool_or(epoch_ns(timestamp_ns) = -1)",
      "max(length(string_value)) = 1048576",
      "bool_or(contains(string_value, chr(0)))",
      "bool_or(json_value::VARCHAR = 'null')",
      "max(len(int_list)) > 262144",
      "bool_or(list_of_lists::VARCHAR = '[[]]')",
      "bool_or(map_keys(int_map) = [-2147483648])",
      "bool_or(struct_value IS NOT NULL AND struct_value.a IS NULL AND struct_value.b IS NULL)",
      "bool_or(contains(deep::VARCHAR, '-9999999.99'))",
      "bool_or(contains(ST_AsText(geometry_value), 'POINT EMPTY'))",
    ];
    const answers = await ask(`SELECT ${facts} FROM edge_values`);
    expect(facts.filter((_, index) => answers[index] !== true)).toEqual([]);
  }));

test("the hundred columns are never null, and the first selects by percent", () =>
  withTables(example("hundred-columns"), { rowCount: 5000 }, async (ask) => {
    expect(await ask("SELECT count(COLUMNS(*)) FROM hundred_columns")).toEqual(Array(100).fill(5000));
    expect(await ask("SELECT min(int0), max(int0), min(int99) < -2e9 FROM hundred_columns")).toEqual([
      0,
      99,
      true,
    ]);
  }));

test("store_sales has its 23 columns, mostly filled", () =>
  withTables(example("store-sales"), { rowCount: 20_000 }, async (ask) => {
    const counts = await ask("SELECT count(COLUMNS(*)) FROM store_sales");
    expect(counts).toHaveLength(23);
    expect(counts.reduce((sum, count) => sum + count) / 23 / 20_000).toBeCloseTo(0.939, 2);
  }));
