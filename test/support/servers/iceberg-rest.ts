import { join } from "node:path";
import { classPathOf, JVM_OPTIONS } from "../java.ts";
import { ROOT } from "../paths.ts";
import { freePorts, LOOPBACK, type ServerProcess, startServer } from "./process.ts";

const ICEBERG_VERSION = "1.12.0";

/** Iceberg's library with all three file formats, and the servlet of its REST catalog. */
export const ICEBERG_DEPENDENCIES = [
  ...["api", "core", "data", "parquet", "orc"].map(
    (name) => `org.apache.iceberg:iceberg-${name}:${ICEBERG_VERSION}`,
  ),
  `org.apache.iceberg:iceberg-core:${ICEBERG_VERSION}:tests`,
  "org.apache.hadoop:hadoop-client-api:3.4.1",
  "org.apache.hadoop:hadoop-client-runtime:3.4.1",
  "org.eclipse.jetty.ee10:jetty-ee10-servlet:12.1.5",
  "org.xerial:sqlite-jdbc:3.50.3.0",
];

export interface RestCatalogServer extends ServerProcess {
  url: string;
}

/** Iceberg's own REST server code over a JDBC catalog. Its database and its tables lie in `folder`. */
export async function startRestCatalog(folder: string): Promise<RestCatalogServer> {
  const classPath = await classPathOf(ICEBERG_DEPENDENCIES);
  const [port] = await freePorts(1);
  const source = join(ROOT, "test/support/servers/IcebergRest.java");
  const server = await startServer(
    "java",
    [...JVM_OPTIONS, "--class-path", classPath, source, LOOPBACK, String(port), folder],
    { isReady: (log) => log.includes("The catalog listens") },
  );
  return { ...server, url: `http://${LOOPBACK}:${port}` };
}
