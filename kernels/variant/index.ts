export { generateVariants } from "./generate";
export { hashVariants } from "./hash";
export { joinVariants } from "./join";
export { markJsonValues, writeVariantsAsJson } from "./json";
export { parseJsonVariants } from "./parse";
export {
  countVariantEntries,
  locateVariants,
  takeVariantElements,
  takeVariantFields,
  takeVariantScalars,
} from "./shred";
