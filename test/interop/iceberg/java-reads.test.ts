import { beforeAll, expect, test } from "vitest";
import * as specs from "../../iceberg/histories.ts";
import { runJava } from "../../support/java.ts";
import { ICEBERG_DEPENDENCIES } from "../../support/servers/iceberg-rest.ts";
import { useFolder } from "../../support/test-folder.ts";
import { askEngine, type Case, expectSameTable, type Outcome } from "./outside-engine.ts";

const READER = { source: "test/interop/iceberg/ReadTables.java", dependencies: ICEBERG_DEPENDENCIES };
const FORMATS = ["parquet", "avro", "orc"];

const CASES: Record<string, Case> = {
  "every type": { spec: specs.everyType(FORMATS) },
  "edge values": { spec: specs.everyType(["parquet", "avro"], true), unfiltered: /./ },
  nanoseconds: { spec: specs.nanoseconds(FORMATS) },
  "days before 1582": { spec: specs.oldDays(FORMATS) },
  shapes: { spec: specs.SHAPES },
  "every transform": { spec: specs.EVERY_TRANSFORM, unfiltered: /^a_(?!uuid|date|string)/ },
  "every step": { spec: specs.everyStep(FORMATS) },
  "defaults over Parquet": { spec: specs.everyDefault("parquet") },
  "defaults over Avro": { spec: specs.everyDefault("avro") },
  "old Avro files under new defaults": { spec: specs.addedDefaults("avro") },
  "steps inside lists and maps": { spec: specs.STEPS_IN_LISTS },
  "the example": { spec: specs.EXAMPLE },
};

/** docs/iceberg.md lists these. PyIceberg or the tests in test/iceberg check them instead. */
const BEYOND_JAVA: Record<string, Case & { error: RegExp }> = {
  "defaults over ORC": { spec: specs.addedDefaults("orc"), error: /ORC cannot read default value/ },
  "an identity partition of fixed bytes": { spec: specs.BY_FIXED, error: /Malformed data|EOF|Index/ },
  "a date that is widened": { spec: specs.WIDENED_DATE, error: /LocalDate cannot be cast/ },
  "nested defaults": { spec: specs.BEYOND_ENGINES, error: /Cannot create expression literal/ },
};

const folder = useFolder();
let outcomes: Record<string, Outcome>;

beforeAll(async () => {
  outcomes = await askEngine(folder.path, { ...CASES, ...BEYOND_JAVA }, (file) => runJava(READER, [file]));
});

test.each(Object.keys(CASES))("Java reads, filters, audits and appends to %s", (name) => {
  expectSameTable(outcomes[name]!);
});

test.each(Object.entries(BEYOND_JAVA))("Java cannot read %s", (name, { error }) => {
  expect(outcomes[name]!.findings.error).toMatch(error);
});
