export { writeSnappyLiteralTag, writeSnappyPreamble } from "./elements";
export { compressSnappyInLanes } from "./lanes";
export { compressSnappyBySearch } from "./search";
export * from "./words";
