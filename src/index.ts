export { generate } from "./jobs/generate/generate.ts";
export type { GenerateOptions, GenerateResult, Shard, WrittenFile } from "./jobs/generate/options.ts";
export { batches, rows } from "./jobs/library/iterate.ts";
export type {
  BatchOptions,
  ColumnBatch,
  ColumnData,
  FixedValues,
  ReadOptions,
  Row,
  Value,
} from "./jobs/library/types.ts";
export type { JobOptions, Progress } from "./jobs/options.ts";
export { LakeproofError } from "./schema/error.ts";
export type { DataType, Field } from "./schema/types.ts";
export type { FormatName } from "./schema/writer-options.ts";
export type { Overrides } from "./spec/dataset.ts";
export { type ColumnSpec, type Spec, SpecError, type SpecProblem } from "./spec/load.ts";
