export { writeSnappyLiteralTag, writeSnappyPreamble } from "./elements";
export * from "./search";
export * from "./words";
