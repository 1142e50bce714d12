export { benchFiles, benchSpec } from "./jobs/bench/bench.ts";
export type {
  BenchEngine,
  BenchOptions,
  BenchProgress,
  BenchTest,
  FileBenchOptions,
  FileBenchResult,
  FormatResult,
  Machine,
  Measurement,
  Reading,
  SpecBenchOptions,
  SpecBenchResult,
  Spread,
  Timing,
} from "./jobs/bench/types.ts";
export { type CatOptions, type CatResult, type CatSpecOptions, cat, catSpec } from "./jobs/cat/cat.ts";
export { type ConvertOptions, convert } from "./jobs/convert/convert.ts";
export { generate } from "./jobs/generate/generate.ts";
export type { GenerateOptions, GenerateResult, Shard, WrittenFile } from "./jobs/generate/options.ts";
export { type InferOptions, type InferResult, infer } from "./jobs/infer/infer.ts";
export {
  type ColumnDescription,
  type FieldDescription,
  type FileDescription,
  type InspectOptions,
  inspect,
  type PartDescription,
  type SnapshotDescription,
} from "./jobs/inspect/inspect.ts";
export { type Delivery, DeliveryError, type KafkaOptions } from "./jobs/kafka/options.ts";
export { batches, rows } from "./jobs/library/iterate.ts";
export { readBatches, readRows } from "./jobs/library/read-files.ts";
export type {
  BatchOptions,
  ColumnBatch,
  ColumnData,
  FixedValues,
  ReadOptions,
  Row,
  Value,
} from "./jobs/library/types.ts";
export { mapReduce } from "./jobs/mapreduce/mapreduce.ts";
export type { MapReduceOptions, MapReduceResult } from "./jobs/mapreduce/options.ts";
export type { JobOptions, Progress } from "./jobs/options.ts";
export type {
  LoadedTable,
  MappingMode,
  PinotConfigFiles,
  PinotConfigOptions,
  PinotConfigResult,
  PinotLoadOptions,
  PinotLoadResult,
} from "./jobs/pinot/options.ts";
export { loadPinot, writePinotConfig } from "./jobs/pinot/pinot.ts";
export type {
  InputFormat,
  InputOptions,
  QueryOptions,
  ScanJobOptions,
  ScanOptions,
  ScanProgress,
  TableOptions,
} from "./jobs/scan/options.ts";
export type {
  AcceptedCount,
  Cause,
  CellExample,
  Check,
  ColumnReport,
  Matching,
  RowFinding,
  RowsReport,
  TableReport,
  Verdict,
  VerifyOptions,
  VerifyReport,
} from "./jobs/verify/options.ts";
export { formatReport } from "./jobs/verify/report-text.ts";
export { verify } from "./jobs/verify/verify.ts";
export { LakeproofError } from "./schema/error.ts";
export type { DataType, Field } from "./schema/types.ts";
export type { FormatName } from "./schema/writer-options.ts";
export type { Overrides } from "./spec/dataset.ts";
export { type ColumnSpec, type Spec, SpecError, type SpecProblem } from "./spec/load.ts";
export type { TableSpec } from "./spec/spec-keys.ts";
