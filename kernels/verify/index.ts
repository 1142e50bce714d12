export * from "./hash-leaves";
export * from "./hash-nested";
export * from "./ledger";
export * from "./lines";
export * from "./ordinals";
export * from "./pairing";
