import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { type CatOptions, cat, convert, generate, infer, type Spec, verify } from "../../../src/index.ts";
import { connectToDuckDb } from "../../support/duckdb.ts";
import { PRIMITIVE_TYPES } from "../../support/hard-values.ts";
import { CLI } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { type PostgresServer, startPostgres } from "../../support/servers/postgres.ts";
import { useFolder } from "../../support/test-folder.ts";

const END_SESSIONS =
  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'lakeproof'";

const folder = useFolder();
let server: PostgresServer;
let databaseCount = 0;
let database: string;
let output: string;

const psql = (script: string) => server.psql(database, script);
const at = (table: string) => `${output}?table=${encodeURIComponent(table)}`;
const specOf = (name: string, numRows: number, ...columns: object[]) => ({ name, numRows, columns }) as Spec;
const ID = { name: "id", type: "int32", repetition: "REQUIRED", sequence: { start: 1 } };
const constant = (name: string, type: string, value: unknown) => ({ name, type, set: [value], nullRatio: 0 });

async function rowsAt(place: string, options: CatOptions = {}): Promise<Record<string, unknown>[]> {
  let text = "";
  const write = (bytes: Uint8Array) => {
    text += Buffer.from(bytes).toString();
  };
  await cat(place, { ...options, write });
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function expectVerified(spec: string | Spec, place: string, options = {}): Promise<void> {
  const { passed, tables } = await verify(spec, place, options);
  expect(
    passed,
    JSON.stringify(tables.flatMap(({ columns }) => columns.filter(({ verdict }) => verdict !== "same"))),
  ).toBe(true);
}

beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());
beforeEach(async () => {
  vi.stubEnv("PGPASSWORD", server.env.PGPASSWORD);
  database = `test_${++databaseCount}`;
  output = server.addressOf(database);
  await server.psql("postgres", `CREATE DATABASE ${database}`);
});

describe("every type", () => {
  const leaves = PRIMITIVE_TYPES.flatMap((type, index) => [
    { name: `value_${index}`, type },
    { name: `list_${index}`, type: `list<${type}>`, length: { min: 0, max: 3 } },
  ]);
  const nested = [
    "struct<a:int64,b:list<string>>",
    "map<string,decimal(9,2)>",
    "list<list<double>>",
    "timetz(us)",
  ];
  const spec = specOf(
    "every",
    2000,
    ID,
    ...leaves,
    ...nested.map((type, index) => ({ name: `other_${index}`, type })),
  );

  test("arrives as psql loads it from CSV, and both read back", async () => {
    // CSV has shapes as PostGIS takes them, and a float16 in its own fewest digits.
    const hasCsvForm = (column: { type: string }) => !/\(ns\)|geo|float16/.test(column.type);
    const plain = specOf("every", 2000, ID, ...leaves.filter(hasCsvForm));
    await generate(plain, { output });
    const { files } = await generate(plain, { output: folder.path, format: "csv", csvDialect: "postgresql" });
    await psql(`CREATE TABLE loaded (LIKE every);\n\\copy loaded FROM '${files[0]!.path}' CSV HEADER`);
    const same = "SELECT count(*) FROM every e JOIN loaded l USING (id) WHERE e::text = l::text";
    expect(await psql(same)).toBe("2000");
    await expectVerified(plain, at("loaded"));
  });

  test("keeps its edge values, but for those that PostgreSQL cannot hold", async () => {
    const notes: string[] = [];
    await generate(spec, { output, edges: true, onNote: (note) => notes.push(note) });
    expect(notes.join("\n")).toMatch(/edge cases that PostgreSQL cannot hold: nul\./);
    await expectVerified(spec, output, { edges: true });
    await psql("UPDATE every SET value_0 = NOT coalesce(value_0, false) WHERE id = 7");
    expect((await verify(spec, output, { edges: true })).passed).toBe(false);
  });
});

test("variants lie in json columns, and are verified as their JSON reads back", async () => {
  const types = ["variant", "list<variant>", "struct<v:variant>"];
  const columns = types.map((type, index) => ({ name: `v${index}`, type }));
  const spec = specOf("t", 500, ID, constant("known", "variant", { price: 1.5 }), ...columns);
  await generate(spec, { output, edges: true });
  expect(await psql("SELECT DISTINCT pg_typeof(v0), pg_typeof(v1) FROM t")).toBe("json|json");
  expect(await psql("SELECT mode() WITHIN GROUP (ORDER BY known->>'price') FROM t")).toBe("1.5");
  await expectVerified(spec, output, { edges: true });
  await psql(`UPDATE t SET v0 = '{"changed": true}' WHERE id = 7`);
  expect((await verify(spec, output, { edges: true })).passed).toBe(false);
});

describe("writing", () => {
  const SHOP = {
    name: "shop",
    tables: [
      specOf("orders", 500, ID, { name: "customer", type: "int32", references: "customers.id" }),
      specOf("customers", 50, ID, { name: "boss", type: "int32", references: "customers.id" }),
    ],
  } as Spec;
  const SHOP_TABLES = `CREATE TABLE customers (id serial PRIMARY KEY, boss int REFERENCES customers);
    CREATE TABLE orders (id bigint GENERATED ALWAYS AS IDENTITY, customer int REFERENCES customers, note text DEFAULT 'x');`;
  const COUNTS = "SELECT (SELECT count(*) FROM customers), (SELECT count(*) FROM orders)";

  test("fills parents first, and moves sequences", async () => {
    await psql(SHOP_TABLES);
    const { files } = await generate(SHOP, { output });
    expect(files.map(({ path }) => path)).toEqual(["public.customers", "public.orders"]);
    const inserts =
      "INSERT INTO customers DEFAULT VALUES RETURNING id; INSERT INTO orders DEFAULT VALUES RETURNING id";
    expect(await psql(inserts)).toBe("51\n501");
  });

  test("refuses a table that holds rows, unless it is to append or overwrite", async () => {
    await generate(SHOP, { output });
    await expect(generate(SHOP, { output })).rejects.toMatchObject({ code: "CONFLICT" });
    await generate(SHOP, { output, append: true });
    expect(await psql(COUNTS)).toBe("100|1000");
    await generate(SHOP, { output, overwrite: true });
    expect(await psql(COUNTS)).toBe("50|500");
    await expectVerified(SHOP, output);
    await psql("DROP TABLE orders");
    expect((await verify(SHOP, output)).tables.map(({ passed }) => passed)).toEqual([false, true]);
  });

  test("changes nothing if a constraint fails, and never empties another table", async () => {
    await psql(
      `${SHOP_TABLES} ALTER TABLE orders ADD CHECK (id < 400); INSERT INTO customers DEFAULT VALUES`,
    );
    await expect(generate(SHOP, { output, overwrite: true })).rejects.toThrow(/violates check constraint/);
    expect(await psql(`${COUNTS}, nextval('customers_id_seq')`)).toBe("1|0|2");
    await expect(generate(specOf("customers", 5, ID), { output, overwrite: true })).rejects.toThrow(
      /cannot truncate/,
    );
  });

  test("fits values to the types of existing columns", async () => {
    await psql(`CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN year AS smallint; CREATE TABLE t (
      id numeric, m mood, ms mood[], y year[], j jsonb, ip inet, f float8, t timestamp(0), i int8, twice int GENERATED ALWAYS AS (id * 2) STORED)`);
    const list = (name: string, type: string, value: unknown) => ({
      name,
      type: "list",
      length: 2,
      nullRatio: 0,
      element: { type, set: [value], nullRatio: 0 },
    });
    const columns = [
      constant("M", "string", "ok"),
      list("ms", "enum", "ok"),
      list("y", "int64", 1999),
      constant("j", "string", '{"b":1,"a":2}'),
      constant("ip", "string", "10.0.0.1"),
      constant("f", "float", 0.5),
      constant("t", "timestamp(ns)", "1969-12-31T23:59:58"),
      constant("i", "uint32", 4294967295),
      constant("twice", "int32", 0),
    ];
    await generate(specOf("T", 1, ID, ...columns), { output });
    expect(await psql("TABLE t")).toBe(
      '1|ok|{ok,ok}|{1999,1999}|{"a": 2, "b": 1}|10.0.0.1|0.5|1969-12-31 23:59:58|4294967295|2',
    );
  });

  test.each([
    ["smallint", "int32", 40000],
    ["bigint", "uint64", "9223372036854775808"],
    ["numeric(5,1)", "decimal(5,2)", "1.25"],
    ["real", "double", 0.1],
    ["timestamp(3)", "timestamp(us)", "2020-01-01T00:00:00.000001"],
    ["timestamptz", "timestamp(us)", "2020-01-01T00:00:00"],
  ])("does not let %s change a %s", async (declared, type, value) => {
    await psql(`CREATE TABLE t (v ${declared})`);
    await expect(generate(specOf("t", 1, constant("v", type, value)), { output })).rejects.toThrow(
      /Column v.*cannot hold/,
    );
  });

  test("quotes names", async () => {
    const name = 'a"; DROP TABLE b; --';
    await psql('CREATE SCHEMA "My Schema"');
    await generate(specOf("x", 2, { ...ID, name }), { output: at('"My Schema".Orders') });
    expect(await psql('SELECT "a""; DROP TABLE b; --" FROM "My Schema".orders')).toBe("1\n2");
    expect(await rowsAt(at('"My Schema".orders'))).toEqual([{ [name]: 1 }, { [name]: 2 }]);
    await expect(generate(specOf("x".repeat(64), 1, ID), { output })).rejects.toThrow(/63 bytes/);
  });

  test("converts a file to a table, and a table onto itself", async () => {
    const file = join(folder.path, "in.csv");
    writeFileSync(file, "id,name\n1,ann\n2,\n");
    await expect(convert(file, output)).rejects.toThrow(/\?table=/);
    await convert(file, at("t"));
    expect(await psql("TABLE t")).toBe("1|ann\n2|");
    await convert(at("t"), at("public.t"), { where: "id = 1", overwrite: true });
    expect(await psql("TABLE t")).toBe("1|ann");
  });
});

describe("reading", () => {
  const LARGE =
    "CREATE TABLE big AS SELECT id, repeat('x', 400) AS pad FROM generate_series(1, 200000) AS id";

  test("gives what psql wrote", async () => {
    await psql(`CREATE TABLE t (n numeric, w numeric(50,10), r numeric(2,-3), b bytea, a int[], m int[][], j jsonb,
        d date, ts timestamptz, z timetz, i interval, u uuid, ip inet, s numeric);
      INSERT INTO t VALUES (-0.00012, 1e39 + 0.5, 12000, '\\x00ff', '{1,NULL}', '{{1},{2}}', '{"a":1}', '1900-02-28',
        '2000-01-01 00:00:00.000001+01', '00:30+02', '1 mon -2 days 3.5 s', '00112233-4455-6677-8899-aabbccddeeff', '::1', 'NaN');
      INSERT INTO t (n, a) VALUES (100000, '{}')`);
    const [first, second] = await rowsAt(at("t"));
    expect(first).toMatchInlineSnapshot(`
      {
        "a": [
          1,
          null,
        ],
        "b": "00ff",
        "d": "1900-02-28",
        "i": "P1M-2DT3.500000000S",
        "ip": "::1",
        "j": "{"a": 1}",
        "m": "[[1],[2]]",
        "n": "-0.00012",
        "r": "12000",
        "s": "NaN",
        "ts": "1999-12-31T23:00:00.000001Z",
        "u": "00112233-4455-6677-8899-aabbccddeeff",
        "w": "1000000000000000000000000000000000000000.5000000000",
        "z": "22:30:00.000000",
      }
    `);
    expect(second).toMatchObject({ n: "100000.00000", a: [], b: null, u: null });
  });

  test.each([
    ["date", "'infinity'"],
    ["timestamp", "'-infinity'"],
    ["numeric(5,2)", "'NaN'"],
    ["time", "'24:00'"],
    ["int[]", "'{{1},{2}}'"],
  ])("refuses what a %s can hold only in PostgreSQL", async (type, value) => {
    await psql(`CREATE TABLE t (id int, v ${type}); INSERT INTO t VALUES (1, ${value})`);
    await expect(rowsAt(at("t"))).rejects.toThrow(/Column v holds/);
    expect(await rowsAt(at("t"), { columns: ["id"] })).toEqual([{ id: 1 }]);
  });

  test("takes views, partitions and empty tables, with a filter and a limit", async () => {
    await psql(`CREATE TABLE p (id int) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p DEFAULT;
      INSERT INTO p SELECT generate_series(1, 99999); CREATE VIEW v AS TABLE p; CREATE MATERIALIZED VIEW m AS TABLE p;
      CREATE TABLE empty (id int)`);
    for (const table of ["p", "v", "m"])
      expect(await rowsAt(at(table), { where: "id > 5", limit: 1 })).toEqual([{ id: 6 }]);
    expect(await rowsAt(at("empty"))).toEqual([]);
    await expect(rowsAt(at("emty"))).rejects.toThrow(/no table emty.*empty/);
  });

  test("sees one snapshot from every thread", async () => {
    await psql(LARGE);
    const file = join(folder.path, "big.parquet");
    const deleting = ["-X", output, "-c", "DELETE FROM big WHERE id % 2 = 0"];
    const onProgress = vi.fn().mockImplementationOnce(() => execFileSync(server.client, deleting));
    await convert(at("big"), file, { threads: 2, onProgress });
    expect(await psql("SELECT count(*) FROM big")).toBe("100000");
    const found = await (await connectToDuckDb()).runAndReadAll(
      `SELECT count(*), count(DISTINCT id) FROM '${file}'`,
    );
    expect(found.getRows()).toEqual([[200000n, 200000n]]);
  });

  test("fails if the connection is lost", async () => {
    await psql(LARGE);
    const write = vi.fn().mockImplementationOnce(() => psql(END_SESSIONS));
    await expect(cat(at("big"), { threads: 1, write })).rejects.toThrow(/connection to PostgreSQL was lost/);
  });

  test("infers a spec whose rows keep the constraints", async () => {
    await psql(`CREATE TYPE mood AS ENUM ('ok', 'it''s bad'); CREATE DOMAIN small AS int;
      CREATE TABLE users (id serial PRIMARY KEY, "Login" varchar(9) NOT NULL UNIQUE, mood mood, ip inet, size small, stars int CHECK (stars BETWEEN 1 AND 5));
      CREATE TABLE posts (id uuid PRIMARY KEY, author int NOT NULL REFERENCES users, price numeric(6,2) CHECK (price > 0),
        tags text[], at timestamptz DEFAULT now())`);
    const spec = join(folder.path, "inferred.json");
    await infer(output, { output: spec });
    await generate(spec, { output });
    expect(await psql("SELECT count(*) FROM posts JOIN users ON users.id = author")).toBe("1000");
    await expectVerified(spec, output);
  });

  test("says which schemas infer leaves out, and how to take them", async () => {
    await psql('CREATE TABLE t (id int); CREATE SCHEMA "Sales"; CREATE TABLE "Sales".leads (id int)');
    const { notes } = await infer(output);
    const [query] = /\?options=\S+/.exec(notes.join())!;
    expect((await infer(output + query)).text).toContain('"leads"');
  });
});

describe("the connection", () => {
  const LONG = specOf("long", 2_000_000, ID, { name: "text", type: "string" });
  const TABLE_COUNT = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";

  function onceRowsFlow(act: () => unknown) {
    const once = vi.fn().mockImplementationOnce(act);
    return ({ rowsDone }: { rowsDone: number }) => void (rowsDone > 0 && once());
  }

  test("is lost, and the database stays as it was", async () => {
    const onProgress = onceRowsFlow(() => execFileSync(server.client, ["-X", output, "-c", END_SESSIONS]));
    await expect(generate(LONG, { output, onProgress })).rejects.toThrow(/connection to PostgreSQL was lost/);
    expect(await psql(TABLE_COUNT)).toBe("0");
  });

  test("is closed by a signal, and the database stays as it was", async () => {
    const stop = new AbortController();
    const onProgress = onceRowsFlow(() => stop.abort(new Error("enough")));
    await expect(generate(LONG, { output, onProgress, signal: stop.signal })).rejects.toThrow("enough");
    expect(await psql(TABLE_COUNT)).toBe("0");
  });

  test("takes its settings from the environment, and its password from a file", async () => {
    const file = join(folder.path, "pgpass");
    writeFileSync(file, `*:${server.port}:*:lakeproof:${server.env.PGPASSWORD}\n`, { mode: 0o600 });
    const place = {
      PGHOST: server.folder,
      PGPORT: `${server.port}`,
      PGUSER: "lakeproof",
      PGDATABASE: database,
    };
    await psql("CREATE TABLE t AS SELECT 1 AS id");
    const env = { ...place, PGPASSWORD: undefined, PGPASSFILE: file };
    expect(await run(process.execPath, [CLI, "cat", "postgres://?table=t"], { env })).toBe('{"id":1}\n');
  });

  test("never shows a password", async () => {
    const secret = "hunter2";
    vi.stubEnv("PGPASSWORD", secret);
    for (const place of [at("t"), at("t").replace("@", `:${secret}@`)]) {
      const attempts = [
        () => rowsAt(place),
        () => generate(LONG, { output: place }),
        () => verify(LONG, place),
        () => infer(place),
        () => convert(place, "-", { format: "csv" }),
        () => convert(at("u"), place),
      ];
      for (const attempt of attempts) {
        const error = await attempt().catch((failure) => failure);
        expect(error.message).toMatch(/password/);
        expect(inspect(error, { depth: null })).not.toContain(secret);
      }
    }
  });

  test("uses TLS as sslmode says", async () => {
    await psql("CREATE VIEW tls AS SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
    const rowsWith = (settings: string) => rowsAt(`${at("tls")}&${settings}`);
    await expect(rowsWith("sslmode=require")).rejects.toThrow(/does not support SSL/);
    const certificate = await server.enableTls();
    expect(await rowsWith("sslmode=prefer")).toEqual([{ ssl: true }]);
    expect(await rowsWith("sslmode=disable")).toEqual([{ ssl: false }]);
    expect(await rowsWith(`sslmode=verify-ca&sslrootcert=${certificate}`)).toEqual([{ ssl: true }]);
    await expect(rowsWith(`sslmode=verify-full&sslrootcert=${certificate}`)).rejects.toThrow(
      /does not match/,
    );
    await expect(rowsWith("sslrootcert=system")).rejects.toThrow(/self.signed/);
  });
});

test.each([
  ["the script", {}],
  ["the script", { extremes: true }],
  ["the database", {}],
])("rows inferred from %s with %o keep its constraints", async (source, options) => {
  const script = join(import.meta.dirname, "constraints.sql");
  await psql(readFileSync(script, "utf8"));
  const spec = join(folder.path, "spec.json");
  const { text, notes } = await infer(source === "the script" ? script : output, options);
  writeFileSync(spec, text);
  expect(notes.filter((note) => /may break|not follow/.test(note))).toEqual([]);
  const { files } = await generate(spec, { output });
  expect(files.filter(({ rowCount }) => rowCount > 50)).toHaveLength(14);
  const varied = `SELECT count(card) > 200, count(bank) > 200, count(voucher) > 200, count(latitude) BETWEEN 200 AND 800,
    count(closed) > 500, count(DISTINCT status) > 1 FROM booking; SELECT max(number) FROM line`;
  expect(await psql(varied)).toBe("t|t|t|t|t|t\n5");
});
