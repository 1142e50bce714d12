export { decodeAvroSlots } from "./decode";
export { clearAvroSignBytes, encodeAvroRows } from "./encode";
export { writeAvroLong } from "./longs";
