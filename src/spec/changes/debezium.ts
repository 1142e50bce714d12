import { refuse } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { type ConnectSchema, type DataType, type Field, INT64, STRING } from "../../schema/types.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Column, Table, Values } from "../dataset.ts";
import { fieldsOf } from "../facts.ts";
import { type Changes, EVENT_COLUMNS, OPERATIONS } from "./changes.ts";
import { connectFieldOf } from "./connect-types.ts";

// A feed as the events of Debezium's connector for PostgreSQL. The `values` of an envelope's columns state their
// sizes, and those of a row hold the table's own columns.

type Feed = Table & { changes: Changes };

const SERVER = "lakeproof";
const SCHEMA = "public";
const LAST_NANOSECOND = 2n ** 63n - 1n;
const NUMBERS: Values = { kind: "integers", min: 0n, max: LAST_NANOSECOND };
const SNAPSHOT: ConnectSchema = {
  version: 1,
  parameters: {
    allowed: "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental",
  },
  default: "false",
  name: "io.debezium.data.Enum",
};

/** The values of `source.snapshot`, in the order of the kernels' `SnapshotMark`. */
const SNAPSHOT_MARKS = ["false", "true", "first", "last"];

function columnOf(field: Field, values: Values): Column {
  return { field, streamPath: [field.name], nullRatio: 0, values };
}

function text(name: string, values: string[], more?: Partial<Field>): Column {
  return columnOf({ name, type: STRING, nullable: false, ...more }, { kind: "set", values });
}

function number(name: string, nullable = true): Column {
  return columnOf({ name, type: INT64, nullable }, NUMBERS);
}

function record(field: Omit<Field, "type">, columns: Column[], fields = fieldsOf({ columns })): Column {
  const type: DataType = { kind: "struct", fields };
  return columnOf({ ...field, type }, { kind: "struct", fields: columns });
}

function recordName({ name }: Table, kind: "Envelope" | "Key" | "Value"): string {
  return `${SERVER}.${SCHEMA}.${name}.${kind}`;
}

function sourceOf({ name }: Table): Column {
  const connect = { version: 1, name: "io.debezium.connector.postgresql.Source" };
  return record({ name: "source", nullable: false, connect }, [
    text("version", ["3.3.1.Final"]),
    text("connector", ["postgresql"]),
    text("name", [SERVER]),
    number("ts_ms", false),
    text("snapshot", SNAPSHOT_MARKS, { nullable: true, connect: SNAPSHOT }),
    text("db", ["postgres"]),
    text("sequence", ['[null,"1000000000"]'], { nullable: true }),
    number("ts_us"),
    number("ts_ns"),
    text("schema", [SCHEMA]),
    text("table", [name]),
    ...["txId", "lsn", "xmin"].map((each) => number(each)),
  ]);
}

function checkEnvelope({ changes: { start, interval, timeline } }: Feed, format?: FormatName): void {
  if (format !== "jsonl" && format !== "avro") {
    refuse(
      `Debezium's events are JSON or Avro, not ${format}. Use ${option("format", "jsonl")} or ${option("format", "avro")}.`,
      "format",
    );
  }
  const end = start + interval * BigInt(timeline.batches);
  if (start * 1000n < -LAST_NANOSECOND || end * 1000n > LAST_NANOSECOND)
    refuse(
      `Debezium's ts_ns holds the years 1678 to 2261. Change the feed's "start" or "interval".`,
      "envelope",
    );
}

/** The same events, each in an envelope. */
export function inEnvelope(feed: Feed, format?: FormatName): Feed {
  checkEnvelope(feed, format);
  const columns = feed.columns.slice(EVENT_COLUMNS.length);
  const fields = columns.map(({ field }) => connectFieldOf(field, format === "jsonl"));
  const row = (name: string) =>
    record({ name, nullable: true, connect: { name: recordName(feed, "Value") } }, columns, fields);
  const transaction = record(
    { name: "transaction", nullable: true, connect: { version: 1, name: "event.block" } },
    [text("id", [""]), number("total_order", false), number("data_collection_order", false)],
  );
  return {
    ...feed,
    columns: [
      row("before"),
      row("after"),
      sourceOf(feed),
      transaction,
      text("op", OPERATIONS),
      ...["ts_ms", "ts_us", "ts_ns"].map((name) => number(name)),
    ],
    changes: { ...feed.changes, envelope: { version: 2, name: recordName(feed, "Envelope") } },
  };
}

/** The columns of a struct in an envelope, as they are made, and the fields that they are sent as. */
export function partsOfRecord({ field, values }: Column): { columns: Column[]; fields: Field[] } {
  return {
    columns: (values as Values & { kind: "struct" }).fields,
    fields: (field.type as DataType & { kind: "struct" }).fields,
  };
}

/** The record that a message has for its key. */
export function envelopeKeyOf(feed: Feed): Column {
  const { columns, fields } = partsOfRecord(feed.columns[0]!);
  const index = fields.findIndex(({ name }) => name === feed.changes.key);
  const connect = { name: recordName(feed, "Key") };
  return record({ name: "key", nullable: false, connect }, [columns[index]!], [fields[index]!]);
}
