import { beforeAll, test } from "vitest";
import * as specs from "../../iceberg/histories.ts";
import { runPython } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";
import { askEngine, type Case, expectSameTable, type Outcome } from "./outside-engine.ts";

// PyIceberg reads no Avro data, writes no table of version 3, and cannot filter by a default date, time or UUID.
const CASES: Record<string, Case> = {
  "every type": { spec: specs.everyType(["parquet"]) },
  "edge values": { spec: specs.everyType(["parquet"], true), unfiltered: /./ },
  nanoseconds: { spec: specs.nanoseconds(["parquet"]), unfiltered: /local|zoned/, isReadOnly: true },
  "every transform": { spec: specs.EVERY_TRANSFORM, unfiltered: /^a_/ },
  "an identity partition of fixed bytes": { spec: specs.BY_FIXED },
  "every step": { spec: specs.everyStep(["parquet", "orc"]) },
  "every default": { spec: specs.everyDefault("parquet"), unfiltered: /date|time|uuid/, isReadOnly: true },
  "old ORC files under new defaults": { spec: specs.addedDefaults("orc"), isReadOnly: true },
};

const folder = useFolder();
let outcomes: Record<string, Outcome>;

beforeAll(async () => {
  outcomes = await askEngine(folder.path, CASES, (file) =>
    runPython("test/interop/iceberg/read_tables.py", [file]),
  );
});

test.each(Object.keys(CASES))("PyIceberg reads, filters and appends to %s", (name) => {
  expectSameTable(outcomes[name]!);
});
