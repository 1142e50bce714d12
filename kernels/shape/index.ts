export * from "./curves";
export * from "./inverses";
export * from "./permutation";
export * from "./phrases";
export * from "./pins";
export * from "./zipf";
