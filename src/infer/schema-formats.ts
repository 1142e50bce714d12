import { badInput } from "../base/error.ts";
import { fileError } from "../formats/file-error.ts";
import { parseIcebergSchema } from "../schema/iceberg-schema.ts";
import type { Written } from "../schema/written.ts";
import { documentOfText } from "../spec/document.ts";
import { SpecError } from "../spec/problems.ts";
import type { Draft, DraftTable } from "./draft.ts";
import { makeGenerable } from "./nearest.ts";
import type { SchemaFormat } from "./options.ts";
import { tableOfAvsc } from "./schemas/avro.ts";
import { tableOfJsonSchema } from "./schemas/json-schema.ts";
import { fieldsOfSparkSchema } from "./schemas/spark.ts";
import type { Dialect } from "./sql/dialects.ts";
import { draftOfSql } from "./sql/draft-sql.ts";
import type { SqlText } from "./sql/tokens.ts";

interface SchemaReader {
  /** As messages name it, such as "an Avro schema". */
  title: string;
  extensions?: RegExp;
  /** A file is of this kind if its start matches all of these. */
  marks: RegExp[];
  hasDialects?: boolean;
  /** `name` is for a table that the schema does not name. */
  draft(source: SqlText, name: string, dialect?: Dialect): Draft | Promise<Draft>;
}

const OBJECT = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*\{/;
const FIELDS = /"fields"\s*:\s*\[/;

function jsonOf({ text, file }: SqlText): Written {
  return documentOfText(text, file).content as Written;
}

function oneTable(read: (source: SqlText) => Omit<DraftTable, "name">): SchemaReader["draft"] {
  return (source, name) => {
    try {
      const table = read(source);
      if (table.columns.length === 0)
        throw badInput("The schema has no columns, and a spec needs at least one.");
      makeGenerable(table.columns);
      return { tables: [{ ...table, name }] };
    } catch (error) {
      throw error instanceof SpecError ? error : fileError(source.file!, error);
    }
  };
}

/** In the order in which their marks are tried. */
export const SCHEMA_READERS: Record<SchemaFormat, SchemaReader> = {
  avsc: {
    title: "an Avro schema",
    extensions: /\.avsc$/i,
    marks: [OBJECT, /"type"\s*:\s*"record"/, FIELDS],
    draft: oneTable(({ text }) => tableOfAvsc(text)),
  },
  "iceberg-schema": {
    title: "an Iceberg schema",
    marks: [OBJECT, FIELDS, /"id"\s*:\s*\d/, /"required"\s*:\s*(true|false)/, /"type"\s*:\s*"struct"/],
    draft: oneTable(({ text }) => ({ columns: parseIcebergSchema(text) })),
  },
  "spark-schema": {
    title: "a Spark schema",
    marks: [OBJECT, FIELDS, /"nullable"\s*:\s*(true|false)/, /"metadata"\s*:\s*\{|"type"\s*:\s*"struct"/],
    draft: oneTable((source) => ({ columns: fieldsOfSparkSchema(source, jsonOf(source)) })),
  },
  "json-schema": {
    title: "a JSON Schema",
    extensions: /\.schema\.json$|\.jsonschema$/i,
    marks: [
      OBJECT,
      /"\$schema"\s*:\s*"https?:\/\/json-schema\.org|"type"\s*:\s*"object"/,
      /"properties"\s*:\s*\{/,
    ],
    draft: oneTable((source) => tableOfJsonSchema(jsonOf(source))),
  },
  dbt: {
    title: "a dbt file",
    extensions: /\.ya?ml$/i,
    marks: [/^(models|sources|seeds|snapshots):\s/m, /^\s*- name:/m],
    hasDialects: true,
    draft: async (source, _, dialect) => (await import("./schemas/dbt.ts")).draftOfDbt(source, dialect),
  },
  sql: {
    title: "SQL",
    extensions: /\.(sql|ddl|hql|psql|pgsql)$/i,
    marks: [/^[ \t|]*CREATE\s+(\w+\s+){0,4}TABLE\s|^-- (PostgreSQL database|MySQL|MariaDB) dump/im],
    hasDialects: true,
    draft: (source, _, dialect) => draftOfSql(source, dialect),
  },
};
