export { bucketByteStrings, bucketLongs } from "./bucket";
export { countCalendarUnits, floorDivideLongs } from "./periods";
export { truncateByteStrings, truncateIntegers } from "./truncate";
