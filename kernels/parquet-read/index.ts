export * from "./delta";
export { decodeHybrid, startHybridDecoder } from "./hybrid";
export * from "./levels";
export { readPageHeader } from "./page-header";
export * from "./plain";
export * from "./temporal";
export { indexThriftStruct } from "./thrift";
