export * from "./events";
export { followParents } from "./parents";
export { markSnapshots } from "./snapshots";
export * from "./states";
export { findVersions } from "./versions";
