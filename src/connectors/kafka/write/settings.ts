import { badOption, refuse } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import { suggest } from "../../../base/suggest.ts";
import { schemaTextOf } from "../../../formats/avro/write/schema-text.ts";
import { dialectOf } from "../../../formats/csv/dialect.ts";
import { type Field, isNested } from "../../../schema/types.ts";
import { shown } from "../../../schema/written.ts";
import type { GenerateOptions } from "../../../write/options.ts";
import type { DatasetPlan, TablePlan } from "../../../write/row-plan.ts";
import type { KafkaAddress } from "../address.ts";
import { MESSAGE_FORMATS, type MessageFormat, messageFormOf } from "../messages.ts";
import { KAFKA_CODECS, type KafkaCodec } from "../record-batch.ts";
import { registerSchema } from "../registry.ts";
import type { EncodeSetup } from "./encode-rows.ts";
import { onlyTable } from "./load.ts";

/** Just under what a broker takes by default. */
const DEFAULT_BATCH_BYTES = 1_000_000;

function formatOf({ format }: DatasetPlan, { registry }: KafkaAddress): MessageFormat {
  const known = MESSAGE_FORMATS.find((name) => name === format);
  if (!known) throw badOption(`A message cannot be ${format}. Choose from ${MESSAGE_FORMATS.join(", ")}.`);
  if (registry === undefined || known === "avro") return known;
  throw badOption(
    `The address names a registry, which ${format} does not use. Remove it, or pass ${option("format", "avro")}.`,
    "format",
  );
}

function codecOf(name: string): KafkaCodec {
  const codec = KAFKA_CODECS.find((known) => known === name.toLowerCase());
  if (codec) return codec;
  throw badOption(
    `Kafka has no codec ${shown(name)}. Pass ${option("compression")} with one of ${KAFKA_CODECS.join(", ")}.`,
    "compression",
  );
}

function keyColumnOf(fields: Field[], key: string): number {
  const names = fields.map(({ name }) => name);
  const position = names.indexOf(key);
  if (position < 0)
    throw badOption(`${option("key")}: There is no column ${shown(key)}. ${suggest(key, names)}`, "key");
  if (!isNested(fields[position]!.type)) return position;
  refuse(`${option("key")}: Column ${shown(key)} is nested. Choose a column of single values.`, "key");
}

/** Only its own key keeps the changes of a row in order, and lets compaction drop the right messages. */
function checkChanges(table: TablePlan, { key, shard, files }: GenerateOptions): void {
  if (table.key !== undefined && key !== undefined && key !== table.key)
    refuse(
      `A table with "changes" is sent under its own key, ${table.key}. Leave out ${option("key")}.`,
      "key",
    );
  if (table.keyedOperations && (shard?.count ?? files ?? 1) > 1) {
    refuse(
      "Several producers would send the events of a key out of order. Send the feed from one, without shards.",
      "shard",
    );
  }
}

/** Makes every check that needs no broker, and registers an Avro schema. */
export async function settleMessages(
  dataset: DatasetPlan,
  address: KafkaAddress,
  generating: GenerateOptions,
): Promise<Omit<EncodeSetup, "partitionCount">> {
  const table = onlyTable(dataset);
  checkChanges(table, generating);
  const { key = table.key, compression, batchSize = DEFAULT_BATCH_BYTES, signal } = generating;
  const { name, fields, connect, keyedOperations } = table;
  const options = table.writerOptions;
  const format = formatOf(dataset, address);
  const codec = codecOf(compression ?? options[format]?.compression ?? "none");
  const keyColumn = key === undefined || keyedOperations ? undefined : keyColumnOf(fields, key);
  const setup = { table, fields, options, format, codec, keyColumn, batchBytes: batchSize };
  if (format === "csv") dialectOf(options.csv ?? {});
  if (format !== "avro") return setup;
  const register = (schema: string, part: "value" | "key") => registerSchema(address, schema, signal, part);
  const schemaId = await register(schemaTextOf(name, fields, messageFormOf(options), connect), "value");
  const keyField = keyedOperations?.fields[0];
  if (keyField?.type.kind !== "struct") return { ...setup, schemaId };
  const keySchema = schemaTextOf(name, keyField.type.fields, {}, keyField.connect);
  return { ...setup, schemaId, keySchemaId: await register(keySchema, "key") };
}
