import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WRITE_MODES } from "../../src/spec/history/history.ts";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { bytesPerSecond, lakeproof, memoryTarget, rowsOf, specOf, speedTarget } from "../contenders.ts";
import { type Case, type Contender, type Result, type Suite, type Target, THREADS } from "../suite.ts";

const EVENTS = join(ROOT, specOf("events"));
const DUCKDB = join(ROOT, "bench/rivals/feed_with_duckdb.py");
const SHARES = { inserts: 0.1, updates: 0.2, deletes: 0.05, duplicates: 0.02, late: 0.05 };
const LEAST_SHARE_OF_PLAIN = 0.7;
const SPEED_FACTOR = 5;
const MOST_VERIFY_FACTOR = 1.5;
const MOST_LATE_BATCH_FACTOR = 2;
const MEMORY_MEGABYTES = 300;
/** So many batches make the table six times as large. */
const MANY_BATCHES = 100;
const GROWTH = 1 + MANY_BATCHES * (SHARES.inserts - SHARES.deletes);

const feedSpec = (input: string) => join(input, "feed.json");

/** The events, with changes. */
function writeFeedSpec(input: string, numRows: number, changes: object, iceberg?: object): void {
  const spec = { ...JSON.parse(readFileSync(EVENTS, "utf8")), numRows: Math.round(numRows) };
  writeFileSync(feedSpec(input), JSON.stringify({ ...spec, iceberg, changes: { ...SHARES, ...changes } }));
}

function generating(name: string, flags: string[] = []): Contender {
  const command = [process.execPath, CLI, "--threads", `${THREADS}`, ...flags];
  return { name, command: ({ input, output }) => [...command, "-c", feedSpec(input), "-o", output] };
}

const VERIFY = [process.execPath, CLI, "verify", "--threads", `${THREADS}`];
const AS_OF = ["--as-of", `${MANY_BATCHES}`];
const VERIFY_AS_OF: Contender = {
  name: "lakeproof verify --as-of",
  command: ({ input }) => [...VERIFY, ...AS_OF, "-c", feedSpec(input), join(input, "merged")],
};

/** Writes the table after many batches, which then has `rowCount` rows. */
function writeMerged(input: string, rowCount: number, changes = {}): Promise<string> {
  writeFeedSpec(input, rowCount / GROWTH, { batches: MANY_BATCHES, ...changes });
  return run(process.execPath, [CLI, "-c", feedSpec(input), ...AS_OF, "-o", join(input, "merged")]);
}

function timeTarget(ours: Result, other: Result, atMost: number): Target {
  return { name: `time against ${other.name}`, value: ours.seconds / other.seconds, unit: "x", atMost };
}

/** Ten batches on a fifth of the rows come to about as many events as the plain table has rows. */
function feed(name: string, changes = {}): Case {
  const [ours, plain] = [generating("lakeproof"), lakeproof(specOf("events"), [], "lakeproof, no changes")];
  return {
    name,
    prepare: async ({ input }) => writeFeedSpec(input, rowsOf("events") / 5, { batches: 10, ...changes }),
    contenders: [ours, plain],
    targets: (resultOf) => [
      {
        name: "bytes a second against plain generation",
        value: bytesPerSecond(resultOf(ours)) / bytesPerSecond(resultOf(plain)),
        unit: "x",
        atLeast: LEAST_SHARE_OF_PLAIN,
      },
    ],
  };
}

function feedAndTable(): Case {
  const batches = 10;
  const ours: Contender = {
    name: "lakeproof",
    command: (context) => [
      ...["sh", "-c", `"$@/feed" && "$@/table" --as-of ${batches}`, "sh"],
      ...generating("").command(context),
    ],
  };
  const duckdb: Contender = {
    name: "DuckDB",
    command: ({ python, input, output }) => [python, DUCKDB, feedSpec(input), output],
  };
  return {
    name: "feed-and-table",
    prepare: async ({ input }) => writeFeedSpec(input, rowsOf("events") / 5, { batches }),
    contenders: [ours, duckdb],
    targets: (resultOf) => [speedTarget(resultOf(ours), [resultOf(duckdb)], SPEED_FACTOR)],
  };
}

function verifyAsOf(name: string, changes = {}): Case {
  const plain: Contender = {
    name: "lakeproof verify, no changes",
    command: ({ input }) => [...VERIFY, "-c", EVENTS, join(input, "plain")],
  };
  return {
    name,
    async prepare({ input }) {
      await writeMerged(input, rowsOf("events"), changes);
      await run(process.execPath, [CLI, "-c", EVENTS, "-o", join(input, "plain")]);
    },
    contenders: [VERIFY_AS_OF, plain],
    targets: (resultOf) => [timeTarget(resultOf(VERIFY_AS_OF), resultOf(plain), MOST_VERIFY_FACTOR)],
  };
}

function lateBatch(): Case {
  const [last, first] = [
    generating("batch 1,000", ["--batch", "1000"]),
    generating("batch 1", ["--batch", "1"]),
  ];
  return {
    name: "late-batch",
    prepare: async ({ input }) => writeFeedSpec(input, rowsOf("events"), { batches: 1000 }),
    contenders: [last, first],
    targets: (resultOf) => [timeTarget(resultOf(last), resultOf(first), MOST_LATE_BATCH_FACTOR)],
  };
}

function tenfold(): Case {
  const rowCount = rowsOf("events") * 10;
  const contenders = [
    generating("lakeproof --batch", ["--batch", `${MANY_BATCHES}`, "-n", `${rowCount}`]),
    generating("lakeproof --as-of", AS_OF),
    VERIFY_AS_OF,
  ];
  return {
    name: "tenfold",
    prepare: ({ input }) => writeMerged(input, rowCount),
    contenders,
    targets: (resultOf) => contenders.map((each) => memoryTarget(resultOf(each), MEMORY_MEGABYTES)),
  };
}

/** Beside the same feed as files, which hold more rows than the merge-on-read modes write, and fewer than copy-on-write. */
function icebergTable(writeMode: string): Case {
  const ours = generating("lakeproof -f iceberg", ["-f", "iceberg"]);
  return {
    name: `iceberg-${writeMode}`,
    prepare: async ({ input }) => writeFeedSpec(input, rowsOf("events") / 5, { batches: 5 }, { writeMode }),
    contenders: [ours, generating("lakeproof, as files")],
    targets: (resultOf) => [memoryTarget(resultOf(ours), MEMORY_MEGABYTES)],
  };
}

export const cases: Suite = [
  feed("feed"),
  feed("hot-feed", { skew: "hot" }),
  feedAndTable(),
  verifyAsOf("verify-as-of"),
  verifyAsOf("verify-hot-as-of", { skew: "hot" }),
  lateBatch(),
  tenfold(),
  ...WRITE_MODES.map(icebergTable),
];
