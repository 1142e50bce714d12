export * from "./delta";
export { decodeGathered, openPages } from "./gathered-pages";
export { decodeHybrid, startHybridDecoder } from "./hybrid";
export * from "./levels";
export { listPages } from "./list-pages";
export { readPageHeader } from "./page-header";
export * from "./plain";
export * from "./temporal";
export { indexThriftStruct } from "./thrift";
