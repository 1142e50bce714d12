import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import {
  formatReaderReports,
  type ReaderFinding,
  type TestReaderOptions,
  testReader,
} from "../../../src/index.ts";
import { launchChromium } from "../../support/chromium.ts";
import { classPathOf, JVM_OPTIONS } from "../../support/java.ts";
import { ROOT } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { pythonInterpreter } from "../../support/python.ts";
import { ICEBERG_DEPENDENCIES } from "../../support/servers/iceberg-rest.ts";
import { LOOPBACK } from "../../support/servers/process.ts";
import { sparkClassPath } from "../../support/spark.ts";
import { useFolder } from "../../support/test-folder.ts";
import { JAVA_DEPENDENCIES as ORC_DEPENDENCIES } from "../orc/outside.ts";

const folder = useFolder();
afterEach(() => vi.unstubAllEnvs());

const PARQUET_DEPENDENCIES = [
  "org.apache.parquet:parquet-hadoop:1.18.2",
  "org.apache.hadoop:hadoop-client-api:3.4.1",
  "org.apache.hadoop:hadoop-client-runtime:3.4.1",
  "org.lz4:lz4-java:1.8.0",
];

/** One column keeps the search short. Without `cases`, it tries every layout. */
function search(type: string, options: TestReaderOptions) {
  vi.stubEnv("JAVA_TOOL_OPTIONS", [...JVM_OPTIONS, "-Xmx1g"].join(" "));
  vi.stubEnv("SPARK_LOCAL_IP", LOOPBACK);
  const spec = { name: "t", numRows: 20, columns: [{ name: "c", type }] };
  return testReader({ spec, output: folder.path, threads: 1, ...options });
}

function reproduce({ folder: cwd }: ReaderFinding, python: string): Promise<string> {
  const command = /```sh\n(.*?)\n```/s.exec(readFileSync(join(cwd, "README.md"), "utf8"))![1];
  return run("sh", ["-c", command], {
    cwd,
    env: { PATH: [join(python, ".."), process.env.PATH].join(delimiter) },
  });
}

test("the NaN rows that DuckDB and PyArrow lose are found, reproduced and shown side by side", async () => {
  const python = await pythonInterpreter();
  const duckdb = await search("double", { reader: "duckdb", python });
  const pyarrow = await search("double", { reader: "pyarrow", python, formats: ["parquet"] });
  const lost = { kind: "wrong", type: "double", message: "loses NaN rows", filter: "c != 1", rowCount: 2 };
  expect(duckdb.findings).toMatchObject([{ ...lost, layout: ["no-nan-count"] }]);
  expect(pyarrow.findings).toContainEqual(expect.objectContaining({ ...lost, layout: ["statistics"] }));
  expect(await reproduce(duckdb.findings[0], python)).toMatch(/^c: \[(\[\])?\]$/m);

  const path = join(folder.path, "readers.html");
  writeFileSync(path, formatReaderReports([duckdb, pyarrow]));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path).href);
    const row = page.locator("tr", { hasText: "no-nan-count" });
    await row.getByRole("link", { name: "wrong" }).first().click();
    expect(await page.locator(":target").innerText()).toContain('{"c":"NaN"');
  } finally {
    await browser.close();
  }
});

test("parquet-java's values from other rows are found and reproduced", async () => {
  const report = await search("int64", {
    reader: "parquet-java",
    classPath: await classPathOf(PARQUET_DEPENDENCIES),
  });
  const finding = report.findings.find(({ layout }) => layout.includes("uneven-pages"));
  expect(finding).toMatchObject({ kind: "wrong" });
  const { rows } = JSON.parse((await reproduce(finding, "python")).split("@lakeproof ").at(-1));
  const found = readFileSync(join(finding.folder, "found.jsonl"), "utf8").split("\n").filter(Boolean);
  expect(rows.map(({ id }) => id)).toEqual(found.map((line) => JSON.parse(line).id));
});

async function documentedAdapter(): Promise<TestReaderOptions> {
  const page = readFileSync(join(ROOT, "docs/test-reader-adapters.md"), "utf8");
  const script = join(folder.path, "chdb_adapter.py");
  writeFileSync(script, /```python\n(.*?)```/s.exec(page)![1]);
  return { command: `${await pythonInterpreter()} ${script}` };
}

const ADAPTERS: Record<string, () => Promise<TestReaderOptions>> = {
  polars: async () => ({ reader: "polars", python: await pythonInterpreter() }),
  pyiceberg: async () => ({ reader: "pyiceberg", python: await pythonInterpreter() }),
  datafusion: async () => ({
    reader: "datafusion",
    python: await pythonInterpreter(join(import.meta.dirname, "datafusion.txt")),
  }),
  chdb: documentedAdapter,
  "orc-java": async () => ({ reader: "orc-java", classPath: await classPathOf(ORC_DEPENDENCIES) }),
  "avro-java": async () => ({ reader: "avro-java", classPath: await classPathOf(ICEBERG_DEPENDENCIES) }),
  "iceberg-java": async () => ({
    reader: "iceberg-java",
    classPath: await classPathOf(ICEBERG_DEPENDENCIES),
  }),
  spark: async () => ({ reader: "spark", classPath: await sparkClassPath() }),
};

test.for(Object.keys(ADAPTERS))("the adapter for %s gives rows back, and takes filters", async (name) => {
  const report = await search("int32", { ...(await ADAPTERS[name]()), cases: 8 });
  expect(report.reader.name).toBe(name);
  expect(report.differences).toEqual([]);
  expect(report.matrix.filter(({ axis, support }) => axis === "layout" && support === "passed")).not.toEqual(
    [],
  );
  expect(report.findings.filter(({ layout }) => layout.length === 0)).toEqual([]);
});
