import { resolve } from "node:path";
import { avroSchemaOf } from "../../formats/avro/write/schema.ts";
import { brokerName, type KafkaAddress } from "../../kafka/address.ts";
import { FRAMING_BYTES } from "../../kafka/framing.ts";
import type { StreamSettings } from "../../pinot/config/table.ts";
import { LakeproofError } from "../../schema/error.ts";
import type { Table } from "../../spec/dataset.ts";

const PLUGINS = "org.apache.pinot.plugin";
const DECODER = "stream.kafka.decoder";

function avroSettings({ name, columns, writerOptions }: Table, { registry }: KafkaAddress): StreamSettings {
  const fields = columns.map(({ field }) => field);
  const schema = avroSchemaOf(name, fields, writerOptions.avro?.icebergTimestamps) as {
    fields: typeof fields;
  };
  const renamed = fields.find((field, index) => field.name !== schema.fields[index]!.name);
  if (renamed) {
    throw new LakeproofError(
      `Avro writes the column ${renamed.name} under another name, so Pinot would not find it. Rename it, or use -f jsonl.`,
    );
  }
  return {
    [`${DECODER}.class.name`]: `${PLUGINS}.inputformat.avro.SimpleAvroMessageDecoder`,
    [`${DECODER}.prop.schema`]: JSON.stringify(schema),
    ...(registry && { [`${DECODER}.prop.leading.bytes.to.strip`]: String(FRAMING_BYTES) }),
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
