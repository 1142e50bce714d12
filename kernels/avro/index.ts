export { decodeAvroSlots } from "./decode";
export { clearAvroSignBytes, encodeAvroRows, findAvroMisfit } from "./encode";
export { writeAvroLong } from "./longs";
