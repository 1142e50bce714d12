export * from "./arithmetic";
export * from "./draws";
export * from "./scale";
export * from "./words";
