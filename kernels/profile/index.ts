export { countDistinctHashes, mergeDistinctEntries } from "./distinct";
export { drawFromBuckets } from "./histogram";
export { sampleSlots, trendOf } from "./rows";
