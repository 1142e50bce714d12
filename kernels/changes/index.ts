export * from "./events";
export * from "./lifetimes";
export { followParents } from "./parents";
export { markSnapshots } from "./snapshots";
export * from "./states";
export { findVersions } from "./versions";
