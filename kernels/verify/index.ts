export * from "./hash-leaves";
export * from "./hash-nested";
