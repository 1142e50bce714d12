import { basename } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { generate } from "../../../src/jobs/generate/generate.ts";
import { MAPPING_MODES } from "../../../src/jobs/pinot/options.ts";
import { writePinotConfig } from "../../../src/jobs/pinot/pinot.ts";
import { type PinotEngine, startPinotEngine } from "../../support/servers/pinot-engine.ts";
import { useFolder } from "../../support/test-folder.ts";
import { CONFIGS, declaredLosses, EDGE_VALUES, FLOAT_LOSSES, lossesIn } from "./support.ts";

const SPECS = [...CONFIGS, EDGE_VALUES].map((path) => [basename(path, ".json"), path] as const);

const folder = useFolder();
let engine: PinotEngine;
beforeAll(async () => {
  engine = await startPinotEngine();
});
afterAll(() => engine?.stop());

async function define(spec, options) {
  const [files] = (await writePinotConfig(spec, { ...options, pinotOutput: folder.path })).tables;
  expect(await engine.define(files!.schemaPath.replace("_pinot_schema.json", ""))).toEqual({});
}

async function ingest(spec, options) {
  const { files } = await generate(spec, { ...options, output: folder.path, threads: 1 });
  expect(await engine.ingest(files[0]!.path)).toEqual({});
}

test.each(SPECS)("a current Pinot accepts the configs of %s in every mode", async (_, spec) => {
  for (const mappingMode of MAPPING_MODES) await define(spec, { mappingMode });
  await define(spec, { mappingMode: "apache", format: "jsonl" });
});

test.each(["jsonl", "avro"])("it accepts a REALTIME table for %s", async (format) => {
  await define(CONFIGS.at(-1)!, { output: "kafka://127.0.0.1:9092/orders", format });
});

test.each(SPECS)("its segments and queries alter only what is declared in %s", async (_, spec) => {
  const rows = { rowCount: spec === EDGE_VALUES ? 1000 : 200, rowId: "row" };
  await define(spec, { ...rows, mappingMode: "apache" });
  await ingest(spec, rows);
  const accept = declaredLosses("parquet", ...FLOAT_LOSSES);
  expect(await lossesIn(spec, engine.broker, { ...rows, accept })).toMatchSnapshot();
});

test("verify reads the columns of the mode iceberg", async () => {
  const spec = {
    name: "mapped",
    numRows: 200,
    columns: [
      { name: "id", type: "string", repetition: "REQUIRED", unique: true },
      { name: "day", type: "date" },
      { name: "key", type: "uuid" },
      { name: "price", type: "decimal(30,2)" },
      { name: "times", type: "list<timestamp(ms)>" },
      { name: "flags", type: "list<boolean>" },
      { name: "place", type: "geometry" },
    ],
  };
  await define(spec, { mappingMode: "iceberg" });
  await ingest(spec, {});
  expect(await lossesIn(spec, engine.broker, { accept: { "*": ["empty-to-null"] } })).toEqual({
    "empty-to-null": "times flags",
  });
});
