import fc from "fast-check";
import { PARQUET_CODECS, PARQUET_ENCODINGS } from "../../../src/schema/parquet-options.ts";
import { encodingSuits, physicalTypesOf } from "../../../src/schema/parquet-storage.ts";
import { parseType } from "../../../src/schema/type-syntax.ts";
import type { PrimitiveType } from "../../../src/schema/types.ts";
import type { ColumnSpec } from "../../../src/spec/load.ts";
import { randomSpec } from "../random-spec.ts";

/** The tests of the layouts cover Hadoop's LZ4, which the footer does not name as a spec does. */
export const COMMON_CODECS = PARQUET_CODECS.filter((codec) => codec !== "lz4_hadoop");

const PAGE_OPTIONS = {
  compression: fc.constantFrom(...COMMON_CODECS),
  pageSize: fc.constantFrom(64, 300, 5000),
  dataPageVersion: fc.constantFrom(1 as const, 2 as const),
  writePageIndex: fc.boolean(),
  writePageChecksums: fc.boolean(),
};

function withStorage(leaf: ColumnSpec): fc.Arbitrary<ColumnSpec> {
  const physicalTypes = physicalTypesOf(parseType(leaf.type!) as PrimitiveType);
  return fc.constantFrom(...physicalTypes).chain((physicalType) => {
    const encoding = fc.constantFrom(
      ...PARQUET_ENCODINGS.filter((each) => encodingSuits(each, physicalType)),
    );
    return fc
      .record({ encoding, ...PAGE_OPTIONS }, { requiredKeys: [] })
      .map((writerOptions) => ({ ...leaf, physicalType, writerOptions }));
  });
}

/** Random specs with random storage and writer options, for the file and for single columns. */
export const randomParquetSpec = randomSpec({
  decorateLeaf: (leaf) => fc.oneof(fc.constant(leaf), withStorage(leaf)),
  writerOptions: fc.record(
    {
      ...PAGE_OPTIONS,
      rowGroupSize: fc.constantFrom(37, 128, 250),
      useDictionary: fc.boolean(),
      writeStatistics: fc.constantFrom(true, true, false),
    },
    { requiredKeys: [] },
  ),
});
