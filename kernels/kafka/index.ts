export * from "./partitions";
export * from "./records";
