import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { classPathOf, JVM_OPTIONS } from "./java.ts";
import { ROOT, withFolder } from "./paths.ts";
import { run } from "./process.ts";
import { loopbackOptions } from "./servers/loopback.ts";
import { LOOPBACK } from "./servers/process.ts";

const SPARK = "4.1.1";
const DEPENDENCIES = [
  `org.apache.spark:spark-sql_2.13:${SPARK}`,
  `org.apache.spark:spark-avro_2.13:${SPARK}`,
  "io.delta:delta-spark_4.1_2.13:4.1.0",
  // Delta Lake expects it, and only Spark's distribution brings it.
  "com.google.guava:guava:33.4.8-jre",
];

/** What Spark's own launcher opens on Java 17. */
const OPENED_PACKAGES = [
  ...["java.lang", "java.lang.invoke", "java.lang.reflect", "java.io", "java.net", "java.nio", "java.util"],
  ...["java.util.concurrent", "sun.nio.ch", "sun.nio.cs", "sun.security.action", "sun.util.calendar"],
];

const SETTINGS = {
  "spark.master": "local[2]",
  "spark.driver.host": LOOPBACK,
  "spark.driver.bindAddress": LOOPBACK,
  "spark.ui.enabled": "false",
  "spark.sql.session.timeZone": "UTC",
  "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
  "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
  // The tables are small, so more tasks and generated code only cost time.
  "spark.sql.shuffle.partitions": "1",
  "spark.databricks.delta.snapshotPartitions": "1",
  "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
  "spark.sql.codegen.wholeStage": "false",
};

/** If a statement that starts with this fails, the session goes on, and its one row is the message. */
export const MAY_FAIL = "/* may fail */";

export function sparkClassPath(): Promise<string> {
  return classPathOf(DEPENDENCIES);
}

/**
 * Runs statements of Spark SQL in order, in one local session with Delta Lake, and gives the rows of each as
 * Spark's JSON. The session takes many seconds to start, so a test file makes one call.
 */
export async function runSparkSql(statements: string[]): Promise<string[][]> {
  const options = [
    ...JVM_OPTIONS,
    ...(await loopbackOptions()),
    ...OPENED_PACKAGES.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
    ...Object.entries(SETTINGS).map(([key, value]) => `-D${key}=${value}`),
    ...["-Duser.timezone=UTC", "-Xmx2g", "--class-path", await sparkClassPath()],
  ];
  return withFolder(async (cwd) => {
    writeFileSync(join(cwd, "statements.json"), JSON.stringify(statements));
    const program = [join(ROOT, "test/support/SparkSql.java"), "statements.json", MAY_FAIL];
    const output = await run("java", [...options, ...program], { cwd, env: { SPARK_LOCAL_IP: LOOPBACK } });
    return JSON.parse(output.trimEnd().split("\n").at(-1)!);
  });
}
