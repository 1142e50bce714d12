import {
  bool,
  bytes,
  double,
  type FieldCodec,
  message,
  packedUints,
  repeated,
  sint,
  text,
  uint,
} from "./protobuf.ts";

// The parts of orc_proto.proto that lakeproof uses.

type Decoded<Codec extends FieldCodec<unknown>> = ReturnType<Codec["read"]>;

const STRING_STATISTICS = message({
  minimum: [1, bytes],
  maximum: [2, bytes],
  sum: [3, sint],
  lowerBound: [4, bytes],
  upperBound: [5, bytes],
});

/** Milliseconds since 1970, and the nanoseconds past them plus one. */
const TIMESTAMP_STATISTICS = message({
  minimum: [1, sint],
  maximum: [2, sint],
  minimumUtc: [3, sint],
  maximumUtc: [4, sint],
  minimumNanos: [5, uint],
  maximumNanos: [6, uint],
});

const COLUMN_STATISTICS = message({
  numberOfValues: [1, uint],
  integers: [2, message({ minimum: [1, sint], maximum: [2, sint], sum: [3, sint] })],
  doubles: [3, message({ minimum: [1, double], maximum: [2, double], sum: [3, double] })],
  strings: [4, STRING_STATISTICS],
  booleans: [5, message({ trueCounts: [1, packedUints] })],
  decimals: [6, message({ minimum: [1, text], maximum: [2, text] })],
  dates: [7, message({ minimum: [1, sint], maximum: [2, sint] })],
  binaries: [8, message({ sum: [1, sint] })],
  timestamps: [9, TIMESTAMP_STATISTICS],
  hasNull: [10, bool],
  bytesOnDisk: [11, uint],
  collections: [12, message({ minChildren: [1, uint], maxChildren: [2, uint], totalChildren: [3, uint] })],
});

export const ROW_INDEX = message({
  entries: [1, repeated(message({ positions: [1, packedUints], statistics: [2, COLUMN_STATISTICS] }))],
});

export const BLOOM_FILTER_INDEX = message({
  filters: [1, repeated(message({ hashCount: [1, uint], bitset: [3, bytes] }))],
});

export const STRIPE_FOOTER = message({
  streams: [1, repeated(message({ kind: [1, uint], column: [2, uint], length: [3, uint] }))],
  columns: [2, repeated(message({ kind: [1, uint], dictionarySize: [2, uint], bloomEncoding: [3, uint] }))],
  writerTimezone: [3, text],
});

export const STRIPE_STATISTICS = message({ columns: [1, repeated(COLUMN_STATISTICS)] });

/** Each stripe's statistics stay encoded until they are needed. */
export const METADATA = message({ stripes: [1, repeated(bytes)] });

export const TYPE = message({
  kind: [1, uint],
  subtypes: [2, packedUints],
  fieldNames: [3, repeated(text)],
  precision: [5, uint],
  scale: [6, uint],
  attributes: [7, repeated(message({ key: [1, text], value: [2, text] }))],
});

const STRIPE_INFORMATION = message({
  offset: [1, uint],
  indexLength: [2, uint],
  dataLength: [3, uint],
  footerLength: [4, uint],
  numberOfRows: [5, uint],
});

const FOOTER_FIELDS = {
  headerLength: [1, uint],
  contentLength: [2, uint],
  stripes: [3, repeated(STRIPE_INFORMATION)],
  types: [4, repeated(TYPE)],
  numberOfRows: [6, uint],
  statistics: [7, repeated(COLUMN_STATISTICS)],
  rowIndexStride: [8, uint],
  writer: [9, uint],
  encryption: [10, message({ variants: [3, repeated(bytes)] })],
  calendar: [11, uint],
  softwareVersion: [12, text],
} as const;

export const FOOTER = message(FOOTER_FIELDS);

/** As a reader takes it: with its types encoded, and only the statistics that bear on them. */
export const FOOTER_OUTLINE = message({
  ...FOOTER_FIELDS,
  types: [4, repeated(bytes)],
  statistics: [7, repeated(message({ timestamps: [9, TIMESTAMP_STATISTICS], hasNull: [10, bool] }))],
});

export const POSTSCRIPT = message({
  footerLength: [1, uint],
  compression: [2, uint],
  compressionBlockSize: [3, uint],
  version: [4, packedUints],
  metadataLength: [5, uint],
  writerVersion: [6, uint],
  stripeStatisticsLength: [7, uint],
  magic: [8000, text],
});

export type ColumnStatistics = Decoded<typeof COLUMN_STATISTICS>;
export type StripeFooter = Decoded<typeof STRIPE_FOOTER>;
export type TypeMessage = Decoded<typeof TYPE>;
export type StripeInformation = Required<Decoded<typeof STRIPE_INFORMATION>>;
export type Footer = Decoded<typeof FOOTER_OUTLINE>;
export type Postscript = Decoded<typeof POSTSCRIPT>;
