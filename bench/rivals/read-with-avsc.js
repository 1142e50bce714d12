// `node read-with-avsc.js PATH` decodes every row. avsc refuses longs past 2^53 unless it is given a type for them.
import { finished } from "node:stream/promises";
import avro from "avsc";
import { uncompressSync } from "snappy";

const CHECKSUM_BYTES = 4;

const exactLong = avro.types.LongType.__with({
  fromBuffer: (bytes) => bytes.readBigInt64LE(),
  toBuffer: (value) => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value) => typeof value === "bigint",
  compare: (first, second) => Math.sign(Number(first - second)),
});

const rows = avro.createFileDecoder(process.argv[2], {
  codecs: { snappy: (block, done) => done(null, uncompressSync(block.subarray(0, -CHECKSUM_BYTES))) },
  parseHook: (schema) =>
    avro.Type.forSchema(schema, {
      typeHook: (type) => ((type.type ?? type) === "long" ? exactLong : undefined),
    }),
});
await finished(rows.resume());
