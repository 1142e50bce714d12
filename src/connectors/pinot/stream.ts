import { resolve } from "node:path";
import { unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { avroSchemaOf } from "../../formats/avro/write/schema.ts";
import { pathName, walkFields } from "../../schema/traverse.ts";
import type { Field } from "../../schema/types.ts";
import type { Table } from "../../spec/dataset.ts";
import { fieldsOf } from "../../spec/facts.ts";
import { brokerName, type KafkaAddress } from "../kafka/address.ts";
import { FRAMING_BYTES } from "../kafka/framing.ts";
import type { StreamSettings } from "./config/table.ts";
import { RAW_TIMES_SETTING } from "./controller.ts";

const PLUGINS = "org.apache.pinot.plugin";
const DECODER = "stream.kafka.decoder";
const AVRO_NAME = /^[a-z_]\w*$/i;

/**
 * A record's bytes are those of its fields in order, so every release reads the registry's framing as a first field,
 * which no column asks for. Only releases from 1.5 on have a setting that strips it.
 */
const FRAMING_FIELD: Field = {
  name: "_confluent_framing",
  type: { kind: "fixed", length: FRAMING_BYTES },
  nullable: false,
};

function checkAvroNames(fields: Field[]): void {
  for (const { field, path } of walkFields(fields)) {
    if (AVRO_NAME.test(field.name) && field.name !== FRAMING_FIELD.name) continue;
    throw unsupported(
      `Avro gives Pinot the column ${pathName(path)} under another name, so Pinot would not find it. Rename it, or use ${option("format", "jsonl")}.`,
    );
  }
}

/** Releases after 1.5 convert a value that is marked as a decimal. Without the mark, all hand over its bytes. */
function withoutDecimalMarks(key: string, value: unknown): unknown {
  return key === "logicalType" && value === "decimal" ? undefined : value;
}

function avroSettings(table: Table, { registry }: KafkaAddress): StreamSettings {
  const fields = fieldsOf(table);
  if (table.writerOptions.avro?.schema) {
    throw unsupported(
      `Pinot's settings are made for lakeproof's own Avro schema. Remove "writerOptions.avro.schema", or use ${option("format", "jsonl")}.`,
    );
  }
  checkAvroNames(fields);
  const decoded = registry ? [FRAMING_FIELD, ...fields] : fields;
  const schema = avroSchemaOf(table.name, decoded, {
    icebergTimestamps: table.writerOptions.avro?.icebergTimestamps,
  });
  return {
    [`${DECODER}.class.name`]: `${PLUGINS}.inputformat.avro.SimpleAvroMessageDecoder`,
    [`${DECODER}.prop.schema`]: JSON.stringify(schema, withoutDecimalMarks),
    [`${DECODER}.prop.${RAW_TIMES_SETTING}`]: "true",
  };
}

/** Pinot fills in a value of the form `${NAME}` from its own environment, so the file holds no secret. */
function securitySettings({ tls, caFile, sasl }: KafkaAddress): StreamSettings {
  const transport = tls ? "SSL" : "PLAINTEXT";
  return {
    "security.protocol": sasl ? `SASL_${transport}` : transport,
    ...(caFile && { "ssl.truststore.type": "PEM", "ssl.truststore.location": resolve(caFile) }),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Pinot's placeholder.
    ...(sasl && { "sasl.mechanism": sasl, "sasl.jaas.config": "${KAFKA_JAAS_CONFIG}" }),
  };
}

/** How a REALTIME table reads the topic from its start. */
export function streamSettingsOf(table: Table, address: KafkaAddress, isAvro: boolean): StreamSettings {
  return {
    streamType: "kafka",
    "stream.kafka.topic.name": address.topic,
    "stream.kafka.broker.list": address.brokers.map(brokerName).join(),
    "stream.kafka.consumer.type": "lowlevel",
    "stream.kafka.consumer.factory.class.name": `${PLUGINS}.stream.kafka30.KafkaConsumerFactory`,
    "stream.kafka.consumer.prop.auto.offset.reset": "smallest",
    ...(isAvro
      ? avroSettings(table, address)
      : { [`${DECODER}.class.name`]: `${PLUGINS}.inputformat.json.JSONMessageDecoder` }),
    ...securitySettings(address),
  };
}
