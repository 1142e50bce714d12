import { badSpec } from "../../../base/error.ts";
import type { ParquetPageOptions } from "../../../schema/parquet-options.ts";
import type { LeafColumn } from "./columns.ts";

type Need = [what: string, isMet: (options: ParquetPageOptions) => boolean | undefined];

const STATISTICS: Need = ["statistics", ({ writeStatistics }) => writeStatistics];
const DICTIONARY: Need = [
  "a dictionary",
  ({ encoding, useDictionary }) => (encoding ? encoding === "dictionary" : useDictionary),
];

const NEEDS: Partial<Record<keyof ParquetPageOptions, Need>> = {
  bloomFilterFpp: ['"writeBloomFilter"', ({ writeBloomFilter }) => writeBloomFilter],
  v2Compression: [
    'a codec and "dataPageVersion": 2',
    ({ compression, dataPageVersion }) => compression !== "none" && dataPageVersion === 2,
  ],
  gzipMembers: ["the codec gzip", ({ compression }) => compression === "gzip"],
  maxDictionaryEntries: DICTIONARY,
  alternateDictionary: DICTIONARY,
  usePlainDictionaryTag: DICTIONARY,
  writeNullCounts: STATISTICS,
  writeNanCounts: STATISTICS,
  writePageStatistics: STATISTICS,
  boundFields: STATISTICS,
  statisticsTruncateLength: STATISTICS,
  writeBoundaryOrder: [
    'statistics and "writePageIndex"',
    ({ writeStatistics, writePageIndex }) => writeStatistics && writePageIndex,
  ],
};

/** Refuses options that no column can follow, and those that would give an illegal file. */
export function checkOptions(columns: LeafColumn[]): void {
  const all = [...new Set(columns.map(({ options }) => options))];
  for (const [key, [what, isMet]] of Object.entries(NEEDS)) {
    const stating = all.filter((options) => options[key as keyof ParquetPageOptions] !== undefined);
    if (stating.length > 0 && !stating.some(isMet))
      throw badSpec(`Parquet's "${key}" has no effect without ${what}. Remove it, or add that.`);
  }
  if (all.some(({ bloomFilterFpp }) => bloomFilterFpp === 0 || bloomFilterFpp === 1))
    throw badSpec('Parquet\'s "bloomFilterFpp" must be above 0 and below 1.');
  if (all.some((each) => each.maxPageValues && (each.dataPageVersion === 2 || each.writePageIndex))) {
    throw badSpec(
      'Parquet\'s "maxPageValues" ends pages inside rows, which pages of version 2 and the page index do not allow. ' +
        'Use "maxPageRows".',
    );
  }
}
