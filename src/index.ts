export { generate } from "./jobs/generate/generate.ts";
export type { GenerateOptions, GenerateResult, Shard, WrittenFile } from "./jobs/generate/options.ts";
export type { JobOptions, Progress } from "./jobs/options.ts";
export { LakeproofError } from "./schema/error.ts";
export type { DataType, Field } from "./schema/types.ts";
export type { FormatName } from "./schema/writer-options.ts";
export type { Overrides } from "./spec/dataset.ts";
export type { Spec } from "./spec/load.ts";
