import type { Command } from "commander";
import { countOf } from "../base/units.ts";
import { type InferOptions, infer } from "../commands/infer.ts";
import { DIALECTS, type Dialect } from "../infer/sql/dialects.ts";
import { STANDARD_OUTPUT } from "../write/options.ts";
import { printNotes } from "./notes.ts";
import { withProgressBar } from "./progress.ts";
import { addInputFlags, addTableFlags, threadsFlag } from "./read-flags.ts";
import { choiceOf } from "./values.ts";

const EXAMPLES = `
--input-format also takes sql, avsc, spark-schema, iceberg-schema, json-schema and dbt.

Examples:
  lakeproof infer events.parquet -o events.json     then: lakeproof -c events.json
  lakeproof infer warehouse/orders/                 a folder with its partitions, or an Iceberg table
  lakeproof infer --profile output/*.parquet        tables like these, with their foreign keys
  lakeproof infer user.avsc                         an Avro schema
  lakeproof infer jaffle_shop --dialect duckdb      the sources of a dbt project, with their tests
  lakeproof infer orders.sql --dialect hive         CREATE TABLE
  pg_dump --schema-only shop | lakeproof infer -    every table, with its foreign keys`;

const DIALECT_ALIASES = new Map([
  ["postgres", "postgresql"],
  ["databricks", "spark"],
  ["mariadb", "mysql"],
  ["mssql", "sqlserver"],
  ["tsql", "sqlserver"],
]);

function parseDialect(text: string): Dialect {
  return choiceOf("dialects", DIALECTS)(DIALECT_ALIASES.get(text.toLowerCase()) ?? text);
}

async function run(sources: string[], flags: InferOptions, signal: AbortSignal): Promise<void> {
  const { output = STANDARD_OUTPUT } = flags;
  const { tables, notes } = await withProgressBar(output === STANDARD_OUTPUT, (onProgress) =>
    infer(sources, { ...flags, output, signal, onProgress }),
  );
  printNotes(notes);
  if (output === STANDARD_OUTPUT) return;
  const size =
    tables.length > 1 ? countOf(tables.length, "table") : countOf(tables[0]!.columnCount, "column");
  console.error(`Wrote a spec of ${size} to ${output}. Give it to lakeproof -c to make the data.`);
}

export function addInferCommand(program: Command, signal: AbortSignal): Command {
  const command = program
    .command("infer")
    .summary("write a spec from CREATE TABLE, another schema or a data file")
    .description(
      "write a spec with the schema of a data file, SQL's CREATE TABLE, dbt's models, or an Avro, Spark, Iceberg or JSON schema",
    )
    .argument(
      "<source...>",
      "a file, a folder of data files, an Iceberg or Delta table, or - for standard input; several of data give a table each",
    )
    .option("-o, --output <file>", "where to write the spec (default: standard output)")
    .option("--overwrite", "replace that file if it is there")
    .option("--profile", "learn the values from the data; the spec is then not anonymous")
    .option("--extremes", "give each column its type's whole range, not the values that its name suggests")
    .option("--no-comments", "write plain JSON, and print the comments on standard error")
    .option("--dialect <name>", `${DIALECTS.join(", ")} (default: told from the syntax)`, parseDialect);
  return addInputFlags(addTableFlags(command))
    .addOption(threadsFlag())
    .addHelpText("after", EXAMPLES)
    .action((sources: string[], flags: InferOptions) => run(sources, flags, signal));
}
