export * from "./concatenate";
export * from "./floats";
export * from "./gather";
export * from "./integers";
export * from "./masks";
