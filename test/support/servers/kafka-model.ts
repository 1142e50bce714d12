import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { crc32c } from "@node-rs/crc32";
import { Reader, Writer } from "@platformatic/kafka";
import { LOOPBACK } from "./process.ts";

// A model of a broker with one partition, for the states that a real one cannot be put in at will. Its answers follow
// `KafkaApis.scala`, `ReplicaManager.scala` and `DelayedRemoteFetch.scala`.

const API = { fetch: 1, listOffsets: 2, metadata: 3, describeConfigs: 32 };
const TOPIC = "events";
const NODE = 1;
const TOPIC_AUTHORIZATION_FAILED = 29;

export interface ModelBatch {
  offset: number;
  /** A null is a tombstone. */
  values: (string | Buffer | null)[];
  keys?: (string | null)[];
}

export interface FetchAsked {
  offset: number;
  waitMilliseconds: number;
  mostBytes: number;
}

/** In place of the usual answer: a quota's, one without records, an error's code, or the start of a batch alone. */
export type FetchFault = { throttle: number } | "empty" | { code: number } | "partial";

export interface ModelTopic {
  batches: ModelBatch[];
  /** By default, the offset after the last batch. */
  end?: number;
  /** Above `end` while a transaction is open. */
  highWatermark?: number;
  start?: number;
  /** Without them, the client may not see them. */
  settings?: Record<string, string>;
  onFetch?(asked: FetchAsked): FetchFault | undefined;
}

function encodeBatch({ offset, values, keys }: ModelBatch): Buffer {
  const body = Writer.create()
    .appendInt16(0)
    .appendInt32(values.length - 1);
  body
    .appendInt64(0n)
    .appendInt64(0n)
    .appendInt64(-1n)
    .appendInt16(-1)
    .appendInt32(-1)
    .appendInt32(values.length);
  for (const [index, value] of values.entries()) {
    const bytes = Buffer.from(value ?? "");
    const record = Writer.create().appendInt8(0).appendVarInt(0).appendVarInt(index);
    const key = keys?.[index] ?? null;
    record
      .appendVarInt(key === null ? -1 : Buffer.byteLength(key))
      .append(Buffer.from(key ?? ""))
      .appendVarInt(value === null ? -1 : bytes.length)
      .append(bytes)
      .appendVarInt(0);
    body.appendVarInt(record.length).append(record.buffer);
  }
  const head = Writer.create()
    .appendInt64(BigInt(offset))
    .appendInt32(body.length + 9);
  return head.appendInt32(0).appendInt8(2).appendUnsignedInt32(crc32c(body.buffer)).append(body.buffer)
    .buffer;
}

const nextOffsetOf = ({ offset, values }: ModelBatch) => offset + values.length;
const endOf = ({ end, batches }: ModelTopic) => end ?? nextOffsetOf(batches.at(-1)!);

/** Version 9, whose counts are one too high and whose structures end with a count of tags. */
function answerMetadata(port: number): Writer {
  const out = Writer.create().appendInt8(0).appendInt32(0);
  out.appendArray([port], () =>
    out.appendInt32(NODE).appendString(LOOPBACK).appendInt32(port).appendString(null),
  );
  out.appendString(null).appendInt32(NODE);
  out.appendArray([TOPIC], () => {
    out.appendInt16(0).appendString(TOPIC).appendBoolean(false);
    out.appendArray([0], () => {
      out.appendInt16(0).appendInt32(0).appendInt32(NODE).appendInt32(0);
      out.appendInt8(1).appendInt8(1).appendInt8(1); // No lists of replicas.
    });
    out.appendInt32(0);
  });
  return out.appendInt32(0).appendInt8(0);
}

function answerListOffsets(topic: ModelTopic, request: Reader): Writer {
  const isCommitted = request.skip(4).readInt8() === 1;
  request.skip(4).readString(false);
  const isEarliest = request.skip(12).readInt64() === -2n;
  const latest = isCommitted ? endOf(topic) : (topic.highWatermark ?? endOf(topic));
  const out = Writer.create().appendInt32(0).appendInt32(1).appendString(TOPIC, false).appendInt32(1);
  out.appendInt32(0).appendInt16(0).appendInt64(-1n);
  return out.appendInt64(BigInt(isEarliest ? (topic.start ?? 0) : latest)).appendInt32(0);
}

/** One batch at a time. */
function answerFetch(topic: ModelTopic, request: Reader): Writer {
  const waitMilliseconds = request.skip(4).readInt32();
  const mostBytes = request.skip(4).readInt32();
  request.skip(13).readString(false);
  const offset = Number(request.skip(12).readInt64());
  const fault = topic.onFetch?.({ offset, waitMilliseconds, mostBytes });
  const { throttle = 0, code = 0 }: { throttle?: number; code?: number } =
    typeof fault === "object" ? fault : {};
  const out = Writer.create().appendInt32(throttle).appendInt16(0).appendInt32(0);
  if (throttle > 0) return out.appendInt32(0);
  const batch = topic.batches.find((each) => nextOffsetOf(each) > offset);
  const records = batch && (!fault || fault === "partial") ? encodeBatch(batch) : Buffer.alloc(0);
  const end = BigInt(endOf(topic));
  out.appendInt32(1).appendString(TOPIC, false).appendInt32(1).appendInt32(0).appendInt16(code);
  out.appendInt64(end).appendInt64(end).appendInt64(0n).appendInt32(-1).appendInt32(-1);
  return out.appendBytes(fault === "partial" ? records.subarray(0, -1) : records, false);
}

function answerDescribeConfigs({ settings }: ModelTopic): Writer {
  const out = Writer.create().appendInt32(0).appendInt32(1);
  out.appendInt16(settings ? 0 : TOPIC_AUTHORIZATION_FAILED).appendString(null, false);
  out
    .appendInt8(2)
    .appendString(TOPIC, false)
    .appendInt32(Object.keys(settings ?? {}).length);
  for (const [name, value] of Object.entries(settings ?? {})) {
    out.appendString(name, false).appendString(value, false).appendBoolean(false).appendInt8(1);
    out.appendBoolean(false).appendInt32(0).appendInt8(0).appendString(null, false);
  }
  return out;
}

function serve(socket: Socket, topic: ModelTopic): void {
  let unread = Buffer.alloc(0);
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readInt32BE()) {
      const end = 4 + unread.readInt32BE();
      const request = Reader.from(unread.subarray(4, end));
      unread = unread.subarray(end);
      const key = request.readInt16();
      const correlationId = request.skip(2).readInt32();
      request.readString(false);
      const { buffer } = {
        [API.metadata]: () => answerMetadata(socket.localPort!),
        [API.listOffsets]: () => answerListOffsets(topic, request),
        [API.fetch]: () => answerFetch(topic, request),
        [API.describeConfigs]: () => answerDescribeConfigs(topic),
      }[key]!();
      socket.write(
        Writer.create()
          .appendInt32(buffer.length + 4)
          .appendInt32(correlationId)
          .append(buffer).buffer,
      );
    }
  });
}

/** Runs `use` with the topic's address. */
export async function withKafkaModel<T>(topic: ModelTopic, use: (place: string) => Promise<T>): Promise<T> {
  const server = createServer((socket) => serve(socket, topic));
  await once(server.listen(0, LOOPBACK), "listening");
  try {
    return await use(`kafka://${LOOPBACK}:${(server.address() as AddressInfo).port}/${TOPIC}`);
  } finally {
    server.close();
  }
}
