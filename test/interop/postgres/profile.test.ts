import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { generate, infer } from "../../../src/index.ts";
import { type PostgresServer, startPostgres } from "../../support/servers/postgres.ts";
import { useFolder } from "../../support/test-folder.ts";

const SCHEMA = `
  CREATE TABLE users (id serial PRIMARY KEY, email varchar(18) NOT NULL UNIQUE, plan text CHECK (plan IN ('free', 'pro', 'gold')));
  CREATE TABLE orders (id uuid PRIMARY KEY, user_id int NOT NULL REFERENCES users, code char(6), note varchar(12),
    total numeric(8,2) CHECK (total BETWEEN 1.37 AND 987.65), placed timestamp, shipped timestamp, CHECK (shipped > placed));`;
const ROWS = `
  INSERT INTO users SELECT i, i || '@corp.test', CASE WHEN i % 10 = 0 THEN 'pro' ELSE 'free' END FROM generate_series(1, 500) i;
  INSERT INTO orders SELECT md5(i::text)::uuid, 1 + i % 200, 'A-' || 1000 + i, CASE WHEN i % 4 = 0 THEN 'left ' || md5(i::text)::char(7) END,
    1.37 + (i % 987) ^ 2 / 987, '2024-01-01'::timestamp + i * interval '1h', '2024-01-03'::timestamp + i * interval '1h'
  FROM generate_series(1, 3000) i;`;

const folder = useFolder();
let server: PostgresServer;

beforeAll(async () => {
  server = await startPostgres();
  vi.stubEnv("PGPASSWORD", server.env.PGPASSWORD);
});
afterAll(() => server.stop());

test("a spec that is learned from a database fills one with the same constraints", async () => {
  for (const name of ["original", "twin"]) await server.psql("postgres", `CREATE DATABASE ${name}`);
  await server.psql("original", SCHEMA + ROWS);
  await server.psql("twin", SCHEMA);
  const spec = join(folder.path, "learned.json");
  await infer(server.addressOf("original"), { profile: true, output: spec });
  await generate(spec, { output: server.addressOf("twin") });
  const summary = `SELECT count(*), count(DISTINCT user_id), round(count(note) / 3000.0 * 4), bool_and(code ~ '^A-\\d{4}$'),
    (SELECT round(avg((plan = 'pro')::int), 1) FROM users) FROM orders`;
  expect(await server.psql("twin", summary)).toBe(await server.psql("original", summary));
});
