import { join } from "node:path";
import { expect, test } from "vitest";
import { generate, type Spec, type VerifyOptions, verify } from "../../../src/index.ts";
import { MAY_FAIL } from "../../support/spark.ts";

// The tables of docs/spark.md. A session is slow to start, so these statements join those of the Delta tests.

interface Column {
  type: string;
  /** What Spark does to it. */
  losses?: string[];
  [key: string]: unknown;
}

interface Trip {
  title: string;
  columns: Record<string, Column>;
  /** Further keys of the spec. */
  spec?: object;
  partitionBy?: string[];
  /** The format that Spark reads and the one that it writes, each with any options. Parquet by default. */
  from?: string;
  to?: string;
  /** The columns as Spark is told them. */
  schema?: string;
  options?: VerifyOptions;
}

const only = (type: string, value: unknown, ...losses: string[]) => ({ type, set: [value], losses });
const SPARK_CSV = { header: false, csvDialect: "spark" } as VerifyOptions;
const MICROSECONDS = "2024-02-29T01:02:03.456789";
const AWKWARD_TEXT = { text: { type: "string", set: ['say "a", b', "two\nlines"], nullRatio: 0 } };
const COMMON_TYPES = [
  ...["boolean", "int8", "int16", "int32", "int64", "float", "double", "decimal(9,2)", "decimal(38,10)"],
  ...["string", "binary", "fixed(16)", "date", "timestamp(us)", "timestamptz(us)"],
  ...["list<int32>", "map<string,double>", "struct<x:int32,label:string>"],
];
const EVERY_TYPE = Object.fromEntries(COMMON_TYPES.map((type, index) => [`c${index}`, { type }]));

const TRIPS: Trip[] = [
  { title: "keeps Parquet with edge values", columns: EVERY_TYPE, spec: { edges: true, numRows: 2000 } },
  {
    title: "keeps partitions",
    columns: { part: { type: "string", set: ["a/b=c", "100% d"], nullRatio: 0.2 } },
    partitionBy: ["part"],
    to: "parquet PARTITIONED BY (part)",
  },
  {
    title: "reads CSV without a schema",
    from: "csv OPTIONS (header true, inferSchema true)",
    to: "delta",
    columns: {
      code: only("string", "007", "text-parsed", "number-respelled"),
      day: only("string", "2024-02-29", "text-parsed"),
      local: only("timestamp(us)", MICROSECONDS, "zone-added"),
      price: only("decimal(20,2)", "123456789012345678.91", "through-double"),
    },
  },
  {
    title: "reads JSON without a schema",
    from: "json",
    columns: {
      day: only("date", "2024-02-29", "as-text"),
      ratio: only("float", 1.1, "through-float"),
    },
  },
  {
    title: "reads CSV",
    from: "csv OPTIONS (header true)",
    schema: "text STRING",
    columns: { text: only("string", "", "empty-to-null") },
  },
  {
    title: "reads quotes and line breaks in CSV, if told how",
    from: `csv OPTIONS (header true, multiLine true, escape '"')`,
    schema: "text STRING",
    columns: AWKWARD_TEXT,
  },
  {
    title: "reads JSON into BINARY",
    from: "json",
    schema: "raw BINARY",
    columns: { raw: only("binary", "0aff", "hex-as-base64") },
  },
  {
    title: "reads ORC",
    from: "orc",
    to: "delta",
    columns: {
      local: only("timestamp(us)", MICROSECONDS, "zone-added"),
      day: only("date", "1582-10-10", "julian-calendar"),
    },
  },
  {
    title: "writes ORC",
    to: "orc",
    columns: {
      day: only("date", "1582-10-10", "julian-calendar"),
      at: only("timestamptz(us)", `${MICROSECONDS}Z`, "zone-dropped"),
      late: only("timestamptz(us)", "1969-12-31T23:59:59.5Z", "zone-dropped", "second-late-before-1970"),
    },
  },
  {
    title: "writes CSV",
    to: "csv",
    options: SPARK_CSV,
    columns: {
      at: only("timestamptz(us)", `${MICROSECONDS}Z`, "time-truncated:ms"),
      padded: only("string", " a ", "trimmed"),
      raw: only("binary", "0aff", "as-bracketed-hex"),
      ...AWKWARD_TEXT,
    },
  },
  {
    title: "writes JSON",
    to: "json",
    columns: {
      at: only("timestamptz(us)", `${MICROSECONDS}Z`, "time-truncated:ms"),
      raw: only("binary", "0aff", "as-base64"),
    },
  },
  {
    title: "writes partitions",
    to: "parquet PARTITIONED BY (part)",
    columns: { part: { type: "string", set: ["", "a"], losses: ["empty-to-null"] } },
  },
];

const MISREAD: Trip = {
  title: "misreads quotes and line breaks in CSV by default",
  from: "csv OPTIONS (header true)",
  schema: "text STRING",
  columns: AWKWARD_TEXT,
};

const REFUSED: (Trip & { message: RegExp })[] = [
  ...["uuid", "timestamp(ns)", "timestamptz(ns)", "time(ms)", "time(us)", "float16"].map((type) => ({
    title: type,
    columns: { value: { type } },
    message: /PARQUET_TYPE_|UNSUPPORTED_TIME_TYPE/,
  })),
  {
    title: "a partition whose value is the empty string",
    columns: { part: { type: "string", set: ["", "a"] } },
    partitionBy: ["part"],
    message: /EMPTY_PARTITION_COLUMN_VALUE|Empty partition column value/,
  },
];

const ALL = [...TRIPS, MISREAD, ...REFUSED];
const nameOf = (trip: Trip) => `trip${ALL.indexOf(trip)}`;

function specOf({ columns, spec }: Trip): Spec {
  const id = { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } };
  const others = Object.entries(columns).map(([name, { losses, ...column }]) => ({ name, ...column }));
  return { name: "t", numRows: 50, columns: [id, ...others], ...spec } as Spec;
}

/** Writes the files that Spark reads, and gives the statements with which it copies them. */
export async function preparePlainFiles(folder: string): Promise<string[]> {
  const statements: string[] = [];
  for (const trip of ALL) {
    const { from = "parquet", to = "parquet", schema, partitionBy } = trip;
    const name = nameOf(trip);
    const [format, options = ""] = from.split(/ OPTIONS \((.*)\)/);
    const output = join(folder, name);
    await generate(specOf(trip), { output, partitionBy, format: format!.replace("json", "jsonl") as never });
    const path = join(output, partitionBy ? "t" : "");
    const settings = [`path '${path}'`, options].filter(Boolean).join(", ");
    const view = `CREATE TEMPORARY VIEW ${name} ${schema ? `(id BIGINT, ${schema})` : ""} USING ${format} OPTIONS (${settings})`;
    const copy = `CREATE TABLE ${name}_copy USING ${to} LOCATION '${join(folder, `${name}-copy`)}' AS SELECT * FROM ${name}`;
    statements.push(...("message" in trip ? [`${MAY_FAIL} ${view}`, `${MAY_FAIL} ${copy}`] : [view, copy]));
  }
  return statements;
}

/** `outcome` gives the folder, and the results of the statements of `preparePlainFiles`. */
export function testPlainFiles(outcome: () => { folder: string; results: string[][] }): void {
  async function reportOn(trip: Trip, accept = {}) {
    const copy = join(outcome().folder, `${nameOf(trip)}-copy`);
    return (await verify(specOf(trip), copy, { ...trip.options, accept })).tables[0]!;
  }

  test.for(TRIPS)("Spark $title", async (trip) => {
    const { columns } = await reportOn(trip);
    const named = columns.map(({ name, causes }) => [name, causes.map(({ loss }) => loss).sort()]);
    const stated = Object.entries(trip.columns).map(([name, { losses = [] }]) => [name, losses.toSorted()]);
    expect(named.slice(1)).toEqual(stated);
    expect(await reportOn(trip, Object.fromEntries(stated))).toMatchObject({ passed: true });
  });

  test(`Spark ${MISREAD.title}`, async () => {
    const { passed, rows } = await reportOn(MISREAD);
    expect(passed).toBe(false);
    expect(rows.found).toBeGreaterThan(rows.expected);
  });

  test.for(REFUSED)("Spark refuses $title", (trip) => {
    const first = 2 * ALL.indexOf(trip);
    expect(
      outcome()
        .results.slice(first, first + 2)
        .join(),
    ).toMatch(trip.message);
  });
}
