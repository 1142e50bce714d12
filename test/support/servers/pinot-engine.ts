import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { classPathOf } from "../java.ts";
import { ROOT } from "../paths.ts";
import { PARQUET_ARTIFACTS, PINOT_VERSION, pinotJvmOptions } from "./pinot.ts";
import { LOOPBACK, startServer } from "./process.ts";

const ENGINE_VERSION = "1.5.1";
const READY = /^ready (\d+)$/m;

export interface PinotEngine {
  /** Answers queries as a broker does, from the rows that were ingested last. */
  broker: string;
  /** Checks `STEM_pinot_schema.json` and `STEM_pinot_table_config.json`. Gives `{}` where all is well. */
  define(stem: string): Promise<unknown>;
  /** Builds a segment of the table that was defined last. Gives `{}` where all is well. */
  ingest(path: string): Promise<unknown>;
  log(): string;
  stop(): Promise<void>;
}

/** The core of a current Pinot, fed by the file readers of the release that `startPinot` runs. */
export async function startPinotEngine(): Promise<PinotEngine> {
  const readers = ["parquet", "json"].map((part) => `org.apache.pinot:pinot-${part}:${PINOT_VERSION}`);
  const jars = [
    await classPathOf([`org.apache.pinot:pinot-core:${ENGINE_VERSION}`], {
      pins: `org.apache.pinot:pinot:${ENGINE_VERSION}`,
    }),
    await classPathOf(readers, { exclusions: ["*:*"] }),
    await classPathOf(PARQUET_ARTIFACTS),
  ];
  const home = mkdtempSync(join(tmpdir(), "lakeproof-pinot-"));
  const program = ["-cp", jars.join(delimiter), join(ROOT, "test/support/servers/pinot-engine.java")];
  const server = await startServer("java", [...(await pinotJvmOptions(home)), ...program], {
    cwd: home,
    isReady: (log) => READY.test(log),
  });
  const broker = `http://${LOOPBACK}:${READY.exec(server.log())![1]}`;
  const post = async (path: string, body: string) =>
    (await fetch(`${broker}/${path}`, { method: "POST", body })).json();
  return {
    broker,
    define: (stem) => post("define", stem),
    ingest: (path) => post("ingest", path),
    log: server.log,
    async stop() {
      await server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
