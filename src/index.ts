// Each function with its options and its result. Types inside those are reached by indexing.

export { type ErrorCode, LakeproofError } from "./base/error.ts";
export type {
  ColumnBatch,
  ColumnData,
  Row,
  Value,
} from "./batch/plain/types.ts";
export type {
  BenchProgress,
  BenchTest,
  FileBenchOptions,
  FileBenchResult,
  SpecBenchOptions,
  SpecBenchResult,
} from "./bench/types.ts";
export { benchFiles, benchSpec } from "./commands/bench.ts";
export { type CatOptions, type CatResult, type CatSpecOptions, cat, catSpec } from "./commands/cat.ts";
export { type ConvertOptions, type ConvertResult, convert } from "./commands/convert.ts";
export { type DiffOptions, diff } from "./commands/diff.ts";
export { generate } from "./commands/generate.ts";
export { type InferOptions, type InferResult, infer } from "./commands/infer.ts";
export {
  type FileDescription,
  type InspectOptions,
  inspect,
} from "./commands/inspect.ts";
export { mapReduce } from "./commands/mapreduce.ts";
export { loadPinot, writePinotConfig } from "./commands/pinot.ts";
export {
  type BatchOptions,
  batches,
  type ReadOptions,
  type ReadRowsOptions,
  readBatches,
  readRows,
  rows,
} from "./commands/rows.ts";
export { testReader } from "./commands/test-reader.ts";
export { verify } from "./commands/verify.ts";
export { type Delivery, DeliveryError } from "./connectors/kafka/write/options.ts";
export type {
  PinotConfigOptions,
  PinotConfigResult,
  PinotLoadOptions,
  PinotLoadResult,
} from "./connectors/pinot/options.ts";
export type { MapReduceOptions, MapReduceResult } from "./mapreduce/options.ts";
export { formatReaderReports } from "./reader-tests/report/html.ts";
export type {
  FindingKind,
  ReaderDifference,
  ReaderFailure,
  ReaderFinding,
  ReaderName,
  ReaderReport,
  Support,
  SupportEntry,
  TestedFormat,
  TestReaderOptions,
} from "./reader-tests/types.ts";
export type {
  InputFormat,
  ScanOptions,
  ScanProgress,
} from "./scan/options.ts";
export type { DataType, Field } from "./schema/types.ts";
export type { FormatName } from "./schema/writer-options.ts";
export type { DirtyKind } from "./spec/dirty/kinds.ts";
export { type ColumnSpec, type Spec, SpecError, type SpecProblem } from "./spec/load.ts";
export type { TableSpec } from "./spec/spec-keys.ts";
export type { Progress } from "./threads/options.ts";
export type {
  Check,
  ColumnReport,
  DirtyKindReport,
  MergeCause,
  TableReport,
  TableSettings,
  Verdict,
  VerifyOptions,
  VerifyReport,
  VerifySettings,
} from "./verify/options.ts";
export { formatHtmlReport } from "./verify/report/html/page.ts";
export { formatReport } from "./verify/report/text.ts";
export type { GenerateOptions, GenerateResult, WrittenFile } from "./write/options.ts";
