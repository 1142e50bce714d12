import { runJava } from "../../support/java.ts";

const PROGRAM = {
  source: "test/interop/parquet/ReadParquet.java",
  dependencies: [
    "org.apache.parquet:parquet-hadoop:1.18.2",
    "org.apache.hadoop:hadoop-client-api:3.4.1",
    "org.apache.hadoop:hadoop-client-runtime:3.4.1",
    "org.lz4:lz4-java:1.8.0",
    "org.brotli:dec:0.1.2",
    "com.google.code.gson:gson:2.11.0",
  ],
};

export const readWithParquetJava = (input: string) => runJava(PROGRAM, [], { input });
