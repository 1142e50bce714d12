import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CHANGES, ID, replay, rowsOf } from "../../changes/support.ts";
import { changing, evolving, WRITE_MODES } from "../../iceberg/changing-tables.ts";
import { everyType } from "../../iceberg/histories.ts";
import { runJava } from "../../support/java.ts";
import { runPython } from "../../support/python.ts";
import { ICEBERG_DEPENDENCIES } from "../../support/servers/iceberg-rest.ts";
import { useFolder } from "../../support/test-folder.ts";
import { askEngine, type Case, expectSameTable, type Outcome } from "./outside-engine.ts";

const READER = { source: "test/interop/iceberg/ReadTables.java", dependencies: ICEBERG_DEPENDENCIES };
const WITH_DEFAULT = { repetition: "REQUIRED", nullRatio: undefined, initialDefault: 7 };

const casesOf = (suffix: string, modes: string[], specOf): Record<string, Case> =>
  Object.fromEntries(modes.map((mode) => [`${mode} ${suffix}`, { spec: specOf(mode) }]));

/** Its vector has a bitmap container and an array container. */
const LARGE = {
  numRows: 70_000,
  columns: [ID],
  changes: { deletes: 0.5 },
  iceberg: { writeMode: "deletion-vectors" },
};

const WITH_LINEAGE: Record<string, Case> = {
  ...casesOf("of version 3", ["copy-on-write", "deletion-vectors"], (writeMode) =>
    changing({ writeMode, formatVersion: 3 }),
  ),
  ...casesOf("with a default", ["copy-on-write", "deletion-vectors"], (mode) =>
    evolving(mode, undefined, WITH_DEFAULT),
  ),
  ...casesOf("in files", ["avro", "orc"], (format) =>
    changing({ writeMode: "deletion-vectors", format, partitionBy: ["status"] }),
  ),
  "vectors over mostly late events": {
    spec: changing({ writeMode: "deletion-vectors" }, { ...CHANGES, updates: 0.01, deletes: 0.1, late: 0.5 }),
  },
};

const CASES: Record<string, Case> = {
  ...casesOf("alone", WRITE_MODES, (writeMode) => changing({ writeMode })),
  ...casesOf("with steps", WRITE_MODES, evolving),
  ...casesOf("over Avro and ORC", WRITE_MODES, (mode) => evolving(mode, ["avro", "orc"])),
  "equality-deletes with a default": { spec: evolving("equality-deletes", undefined, WITH_DEFAULT) },
  ...casesOf("without field ids", WRITE_MODES, (writeMode) => ({
    ...changing({ writeMode }),
    writerOptions: { fieldIds: "none" },
  })),
  "edge values of every type": {
    spec: {
      ...everyType([], true),
      numRows: 200,
      changes: CHANGES,
      iceberg: { writeMode: "position-deletes" },
    },
    unfiltered: /./,
  },
  "a large vector": { spec: LARGE, unfiltered: /./ },
  ...WITH_LINEAGE,
};

const folder = useFolder();

function ask(name: string, cases: Record<string, Case>, engine: (requests: string) => Promise<string>) {
  mkdirSync(join(folder.path, name));
  return askEngine(join(folder.path, name), cases, engine);
}

describe("Java", () => {
  let outcomes: Record<string, Outcome>;
  beforeAll(async () => {
    outcomes = await ask("java", CASES, (file) => runJava(READER, [file]));
  });

  test.each(Object.keys(CASES))("agrees at every snapshot of %s", (name) => expectSameTable(outcomes[name]!));

  test.each(Object.keys(WITH_LINEAGE))(
    "finds the lineage that the feed's events give to %s",
    async (name) => {
      const { spec, findings } = outcomes[name]!;
      const events = [];
      for (let batch = 0; batch <= CHANGES.batches; batch++) {
        // Sequence numbers start at 1.
        for (const event of await rowsOf(spec, { batch })) events.push({ ...event, number: batch + 1 });
        const wanted = replay(events).map(({ id, number }) => [Number(id), Number(id) - 1, number]);
        expect(findings.lineage![batch]).toEqual(wanted);
      }
      const rowIds = findings.lineage!.at(-1)!.map(([, rowId]) => rowId);
      const used = new Set(findings.lineage!.slice(0, -1).flatMap((rows) => rows.map(([, rowId]) => rowId)));
      expect(rowIds.filter((rowId) => !used.has(rowId))).toHaveLength(1);
    },
  );
});

describe("PyIceberg", () => {
  // It reads no Avro data and no equality deletes, and writes no table of version 3.
  const names = Object.keys(CASES).filter((name) => !/avro|equality/i.test(name));
  let outcomes: Record<string, Outcome>;
  beforeAll(async () => {
    const cases = names.map((name) => [
      name,
      { ...CASES[name], isReadOnly: /vector|3|default|files/.test(name) },
    ]);
    outcomes = await ask("python", Object.fromEntries(cases), (file) =>
      runPython("test/interop/iceberg/read_tables.py", [file]),
    );
  });

  test.each(names)("agrees at every snapshot of %s", (name) => expectSameTable(outcomes[name]!));
});
