export * from "./encode-bytes";
export * from "./encode-integers";
export * from "./encode-values";
export * from "./resize";
export * from "./sums";
