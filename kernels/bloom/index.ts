// A kernel named `first…Outside…` gives the first slot whose value a Bloom filter rules out, or `count` if there is none.
export * from "./orc";
export * from "./parquet";
