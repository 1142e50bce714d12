export * from "./connect";
export * from "./partitions";
export { addKafkaTombstones, copyKafkaLines, findKafkaValues, writeKafkaRecords } from "./records";
