export * from "./big-endian";
export * from "./extremes";
export * from "./floats";
export {
  compactFixed,
  compactOffsets,
  gatherBytes,
  gatherFixed,
  gatherOffsets,
  gatherRanges,
  gatherShortValues,
  longestSlot,
  sumGatheredLengths,
} from "./gather";
export * from "./integers";
export { internValues, listFreshEntries, scatter32 } from "./intern";
export * from "./masks";
