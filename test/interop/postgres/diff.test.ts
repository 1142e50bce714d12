import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { diffed, useDuckDb } from "../../diff/support.ts";
import { type PostgresServer, startPostgres } from "../../support/servers/postgres.ts";

const ROWS = `SELECT n::INTEGER AS id, 'order-' || n AS code, (n * 1.25)::DECIMAL(12,2) AS total,
  TIMESTAMP '2026-01-01' + n * INTERVAL '1 second' AS ts, CASE WHEN n % 10 > 0 THEN md5(n::VARCHAR) END AS note
  FROM generate_series(1, 20000) AS _(n)`;

const { saved, rowsOf, newPath } = useDuckDb();
let server: PostgresServer;
const at = (table: string) => `${server.addressOf("postgres")}?table=${table}`;

beforeAll(async () => {
  server = await startPostgres();
  vi.stubEnv("PGPASSWORD", server.env.PGPASSWORD);
  await server.psql(
    "postgres",
    `CREATE TABLE orders AS ${ROWS};
    CREATE VIEW damaged AS SELECT id, code, total + (id % 100 = 1)::INTEGER AS total, ts, note AS remark FROM orders WHERE id <> 7`,
  );
});
afterAll(() => server.stop());

test.for(["parquet", "csv"])(
  "a table equals DuckDB's %s of the same query, on either side",
  async (extension) => {
    const file = await saved(ROWS, extension);
    expect((await diffed(file, at("orders"), { key: ["id"] })).passed).toBe(true);
    expect((await diffed(at("orders"), file)).passed).toBe(true);
  },
);

test("a table and a view of one database differ where the view changes it", async () => {
  const output = newPath("parquet");
  const { columns } = await diffed(at("orders"), at("damaged"), { key: ["code"], output, threads: 2 });
  expect(JSON.stringify(columns)).toContain("--rename note=remark");
  expect(await rowsOf(`SELECT status, count(*)::INT AS n FROM '${output}' GROUP BY 1 ORDER BY 1`)).toEqual([
    { status: "changed", n: 200 },
    { status: "lost", n: 1 },
  ]);
});
