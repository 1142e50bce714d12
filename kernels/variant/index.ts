export { hashVariants } from "./hash";
export { joinVariants } from "./join";
export { writeVariantsAsJson } from "./json";
export { splitVariants } from "./split";
