export {
  addBuckets,
  addToBuckets,
  classifyByContent,
  classifyByKey,
  flagBuckets,
  hasNullKey,
  listBuckets,
  markNullKeys,
  pairJoinableRows,
  scatterByte,
  selectEqualBytes,
  sortKeysByPartition,
  tallyKeys,
} from "./diff";
export { hashAbsent, hashByteStrings, hashFloats, hashIntegers, hashTicks } from "./hash-leaves";
export * from "./hash-nested";
export { enterRows, listLedgerRows, markAbsentRows } from "./ledger";
export * from "./lines";
export * from "./losses";
export {
  areConsecutive,
  dropAbsentRows,
  placeRowNumbers,
  selectOrdinals,
  selectUnequalHashes,
} from "./ordinals";
export { indexExpectedRows, pairFoundRows } from "./pairing";
