export * from "./events";
export { followParents } from "./parents";
export * from "./states";
