import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { generate, type Spec, verify } from "../../../src/index.ts";
import { contradictionsIn } from "../../support/audit.ts";
import { countPlannedFiles, inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { runSparkSql } from "../../support/spark.ts";
import { useFolder } from "../../support/test-folder.ts";
import { preparePlainFiles, testPlainFiles } from "../spark/plain-files.ts";

const SPEC = {
  name: "source",
  numRows: 3000,
  columns: [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "region", type: "string", set: ["a/b=c", "100% é"], nullRatio: 0.2 },
    { name: "small", type: "int16" },
    { name: "count", type: "int32" },
    { name: "ratio", type: "float" },
    { name: "price", type: "decimal(9,2)" },
    { name: "total", type: "decimal(30,4)" },
    { name: "day", type: "date" },
    { name: "at", type: "timestamptz(us)" },
    { name: "local", type: "timestamp(us)" },
    { name: "note", type: "string", length: { min: 0, max: 60 } },
    { name: "raw", type: "binary" },
    { name: "point", type: "struct<x:int32,label:string>" },
    { name: "tags", type: "list<int32>" },
    { name: "scores", type: "map<string,int32>" },
  ],
} as Spec;

const MERGE = `MERGE INTO {table} t USING (SELECT * FROM {source} WHERE id BETWEEN 1500 AND 2500) s ON t.id = s.id
  WHEN MATCHED AND t.id % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT *`;

/** Each table's steps. After a step, Spark also writes what it reads from the table as plain Parquet. */
const TABLES: Record<string, Record<string, string[]>> = {
  rewritten: {
    create: [
      "SET spark.databricks.delta.checkpoint.partSize = 3",
      "CREATE TABLE {table} USING delta PARTITIONED BY (region) TBLPROPERTIES (delta.checkpointInterval = 3) AS SELECT * FROM {source}",
    ],
    overwrite: ["INSERT OVERWRITE {table} SELECT * FROM {source} WHERE id < 2000"],
    "delete and update": [
      "DELETE FROM {table} WHERE id % 7 = 0",
      "UPDATE {table} SET count = 1 WHERE id < 50",
    ],
    merge: [MERGE],
    restore: ["RESTORE TABLE {table} TO VERSION AS OF 2"],
  },
  vectors: {
    create: [
      `CREATE TABLE {table} USING delta TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointPolicy = 'v2',
        delta.checkpointInterval = 2, delta.columnMapping.mode = 'name', delta.enableTypeWidening = true,
        delta.checkpoint.writeStatsAsStruct = true, delta.checkpoint.writeStatsAsJson = false)
        AS SELECT * FROM {source} WHERE id < 2000`,
    ],
    "delete and update": [
      "DELETE FROM {table} WHERE id % 7 = 0",
      "UPDATE {table} SET count = 1 WHERE id < 50",
    ],
    merge: [MERGE],
    "rename and widen": [
      "ALTER TABLE {table} RENAME COLUMN note TO `a note`",
      "ALTER TABLE {table} RENAME COLUMN point.x TO y",
      `ALTER TABLE {table} ALTER COLUMN small TYPE decimal(12,2), count TYPE double, ratio TYPE double,
        price TYPE decimal(12,4), total TYPE decimal(38,8), day TYPE timestamp_ntz, point.y TYPE bigint,
        tags.element TYPE bigint`,
    ],
  },
  clone: { create: ["CREATE TABLE {table} SHALLOW CLONE delta.`{folder}/vectors`"] },
  vacuumed: {
    create: [
      `CREATE TABLE {table} USING delta PARTITIONED BY (\`a day\`, at, local, price, flag, raw)
        TBLPROPERTIES (delta.columnMapping.mode = 'id') AS SELECT /*+ REPARTITION(2) */ id, point, date'1999-12-31' AS \`a day\`,
        timestamp'2024-02-29 01:02:03.456789' AS at, timestamp_ntz'2024-02-29 01:02:03.5' AS local, -1.50 AS price,
        nullif(id < 10, true) AS flag, X'41c3a9' AS raw FROM {source}`,
    ],
    "optimize and vacuum": [
      "OPTIMIZE {table}",
      "SET spark.databricks.delta.retentionDurationCheck.enabled = false",
      "VACUUM {table} RETAIN 0 HOURS",
    ],
  },
};

const STEPS = Object.entries(TABLES).flatMap(([table, steps]) =>
  Object.entries(steps).map(([step, statements]) => ({ table, step, statements })),
);
/** The files of this version are gone. */
const isVacuumed = ({ table, step }) => table === "vacuumed" && step === "create";

const folder = useFolder();
const at = (...names: string[]) => join(folder.path, ...names);
const versions: string[] = [];
let plainResults: string[][];

beforeAll(async () => {
  await generate(SPEC, { output: folder.path });
  const statements = STEPS.flatMap(({ table, statements }, index) =>
    [
      ...statements,
      `INSERT OVERWRITE DIRECTORY '${at(`read-${index}`)}' USING parquet SELECT * FROM {table}`,
      "DESCRIBE HISTORY {table} LIMIT 1",
    ].map((statement) =>
      statement
        .replace("{table}", `delta.\`${at(table)}\``)
        .replace("{source}", `parquet.\`${at("source.parquet")}\``)
        .replace("{folder}", folder.path),
    ),
  );
  const plainStatements = await preparePlainFiles(at("plain"));
  const results = await runSparkSql([...plainStatements, ...statements]);
  plainResults = results.splice(0, plainStatements.length);
  const histories = results.filter((_, index) => statements[index]!.startsWith("DESCRIBE"));
  versions.push(...histories.map(([row]) => String(JSON.parse(row!).version)));
}, 900_000);

testPlainFiles(() => ({ folder: at("plain"), results: plainResults }));

test.for(STEPS.filter((step) => !isVacuumed(step)))(
  "$table, after $step, reads as in Spark",
  async (step) => {
    const index = STEPS.indexOf(step);
    const options = { snapshot: versions[index]! };
    const expected = await scanExactRows(at(`read-${index}`));
    expect(expected.length).toBeGreaterThan(1000);
    expect(inAnyOrder(await scanExactRows(at(step.table), options))).toEqual(inAnyOrder(expected));
    expect(await contradictionsIn(at(step.table), options)).toEqual([]);
  },
);

test("the tables have the features that they are meant to test", () => {
  const logOf = (table: string) => readdirSync(at(table, "_delta_log"), { recursive: true }).join("\n");
  expect(logOf("rewritten")).toMatch(/checkpoint\.0000000002\.\d+\.parquet/);
  expect(logOf("vectors")).toMatch(/_sidecars\/.*\.parquet/);
  expect(readdirSync(at("vectors")).join()).toContain("deletion_vector_");
  expect(readFileSync(at("clone/_delta_log", `${"0".repeat(20)}.json`), "utf8")).toContain(
    '"storageType":"p"',
  );
});

test("filters skip files, and no row that passes", async () => {
  const index = STEPS.findIndex(({ step }) => step === "rename and widen");
  const filters = ["id > 2400", "count = 1", "small < 0", "price > 100.5", "point.y > 0", "ratio >= 0.5"];
  for (const where of filters) {
    const [found, expected] = [at("vectors"), at(`read-${index}`)].map((place) =>
      scanExactRows(place, { where }),
    );
    expect(inAnyOrder(await found!), where).toEqual(inAnyOrder(await expected!));
  }
  expect(await countPlannedFiles(at("vectors"), { where: "id > 2500" })).toBe(0);
  expect(await countPlannedFiles(at("rewritten"), { where: "region = 'a/b=c'", snapshot: "0" })).toBe(1);
});

test("verify passes what Spark loaded, and fails once it has deleted rows", async () => {
  expect(await verify(SPEC, at("rewritten"), { snapshot: "0" })).toMatchObject({ passed: true });
  const { passed, tables } = await verify(SPEC, at("rewritten"));
  expect([passed, tables[0]!.rows.found]).toEqual([false, 2000 - Math.ceil(2000 / 7)]);
});

test("a version whose files were vacuumed is refused", async () => {
  await expect(scanExactRows(at("vacuumed"), { snapshot: "0" })).rejects.toThrow(/vacuumed\/.*\.parquet: /);
});
