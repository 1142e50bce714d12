import type { CompressionType_, Schema } from "@uwdata/flechette";
import { BodyCompressionMethod, EOS, MessageHeader } from "@uwdata/flechette/src/constants.js";
import { Builder } from "@uwdata/flechette/src/encode/builder.js";
import { writeFooter } from "@uwdata/flechette/src/encode/footer.js";
import { writeMessage } from "@uwdata/flechette/src/encode/message.js";
import { encodeRecordBatch } from "@uwdata/flechette/src/encode/record-batch.js";
import { encodeSchema } from "@uwdata/flechette/src/encode/schema.js";
import { MemorySink } from "@uwdata/flechette/src/encode/sink.js";
import type { FileFrame } from "../../format.ts";
import { ALIGNMENT, MAGIC } from "../conventions.ts";
import type { BodyWriter } from "./body.ts";

export interface BatchSummary {
  metadataLength: number;
}

function built(build: (builder: Builder) => void): Uint8Array {
  const sink = new MemorySink();
  build(new Builder(sink));
  return sink.finish();
}

export function schemaMessage(schema: Schema): Uint8Array {
  return built((builder) => writeMessage(builder, MessageHeader.Schema, encodeSchema(builder, schema), 0));
}

/** The message that goes before a body. */
export function recordBatchMessage(
  { nodes, regions, byteLength }: BodyWriter,
  codec?: CompressionType_,
): Uint8Array {
  const compression = codec === undefined ? null : { codec, method: BodyCompressionMethod.BUFFER };
  return built((builder) => {
    const header = encodeRecordBatch(builder, { nodes, regions, variadic: [] }, compression);
    writeMessage(builder, MessageHeader.RecordBatch, header, byteLength);
  });
}

function startFile(schema: Schema, message: Uint8Array): FileFrame<BatchSummary> {
  const blocks: { offset: number; metadataLength: number; bodyLength: number }[] = [];
  return {
    header: Buffer.concat([Buffer.from(MAGIC.padEnd(ALIGNMENT, "\0")), message]),
    add({ offset, byteLength, summary: { metadataLength } }) {
      blocks.push({ offset, metadataLength, bodyLength: byteLength - metadataLength });
    },
    // The library puts the end-of-stream marker before the footer.
    footer: () => built((builder) => writeFooter(builder, schema, [], blocks, new Map())),
  };
}

/** Gives a function that starts a file. */
export function frameMaker(schema: Schema, layout: "file" | "stream"): () => FileFrame<BatchSummary> {
  let message: Uint8Array | undefined;
  return () => {
    message ??= schemaMessage(schema);
    return layout === "file" ? startFile(schema, message) : { header: message, add() {}, footer: () => EOS };
  };
}
