export * from "./delta";
export * from "./hybrid";
export * from "./levels";
export * from "./plain";
export * from "./temporal";
export * from "./thrift";
