export * from "./offsets";
export * from "./temporal";
export * from "./views";
