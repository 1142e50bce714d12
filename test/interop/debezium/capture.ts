import { generate } from "../../../src/index.ts";
import { rowsOf } from "../../changes/support.ts";
import { runJava } from "../../support/java.ts";
import type { PostgresServer } from "../../support/servers/postgres.ts";
import { LOOPBACK } from "../../support/servers/process.ts";

const CAPTURE = {
  source: "test/interop/debezium/Capture.java",
  dependencies: [
    "io.debezium:debezium-embedded:3.3.1.Final",
    "io.debezium:debezium-connector-postgres:3.3.1.Final",
    // Confluent's converter, from which this one is derived, is not on Maven Central.
    "io.apicurio:apicurio-registry-utils-converter:2.6.13.Final",
    "org.slf4j:slf4j-simple:1.7.36",
  ],
};

/** Makes each change of the table `feed` in turn. */
function replaySql(table: string, names: string[]): string {
  const values = names.map((name) => `event.${name}`);
  return `DO $$ DECLARE event record; BEGIN
    FOR event IN SELECT * FROM feed WHERE _op <> 'r' ORDER BY _seq LOOP
      CASE event._op
        WHEN 'c' THEN INSERT INTO ${table} VALUES (${values});
        WHEN 'u' THEN UPDATE ${table} SET (${names}) = (${values}) WHERE id = event.id;
        WHEN 'd' THEN DELETE FROM ${table} WHERE id = event.id;
      END CASE;
    END LOOP;
  END $$`;
}

/** What Debezium sends when PostgreSQL goes through a spec's changes, of which none may be late or doubled. */
export async function capture(server: PostgresServer, spec) {
  const { name, numRows, columns } = spec;
  const database = server.addressOf("postgres");
  await generate(spec, { asOf: 0, output: database });
  await generate(spec, { output: `${database}?table=feed` });
  await server.psql(
    "postgres",
    `ALTER TABLE ${name} DROP CONSTRAINT IF EXISTS ${name}_pkey, ADD PRIMARY KEY (id), REPLICA IDENTITY FULL`,
  );
  const events = await rowsOf(spec);
  const messageCount = events.length + events.filter(({ _op }) => _op === "d").length;
  const printed = await runJava(CAPTURE, [LOOPBACK, server.port, name, numRows, messageCount].map(String), {
    input: replaySql(
      name,
      columns.map((column) => column.name),
    ),
    env: { ...server.env, TZ: "UTC" },
  });
  const [schemas, ...lines] = printed
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  const [keySchema, valueSchema] = schemas!.map((text) => JSON.parse(text));
  const messages = lines.map(([jsonKey, , avroKey, jsonValue, withSchema, avroValue]) => ({
    jsonKey,
    avroKey,
    jsonValue,
    withSchema,
    avroValue,
  }));
  return { keySchema, valueSchema, messages };
}
