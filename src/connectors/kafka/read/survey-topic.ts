import type { Escapes } from "#kernels/parse";
import { badOption, LakeproofError } from "../../../base/error.ts";
import { option } from "../../../base/options.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { storedFieldsOf } from "../../../formats/avro/read/schema.ts";
import { unrollRecursion } from "../../../formats/avro/read/unroll.ts";
import { dialectRulesOf } from "../../../formats/csv/dialect.ts";
import { asTextField } from "../../../formats/delimited/fields.ts";
import type { FileReader, TextReadOptions } from "../../../formats/reader.ts";
import { openReader } from "../../../formats/readers.ts";
import { lineLayoutOf } from "../../../scan/files/delimited-plan.ts";
import { withoutIds } from "../../../scan/merge-schemas.ts";
import { checkTextOptions } from "../../../scan/options.ts";
import type { PlanOptions } from "../../../scan/reading.ts";
import type { Field } from "../../../schema/types.ts";
import type { InputFormat } from "../../../schema/writer-options.ts";
import { inputOfBytes } from "../../../storage/input-file.ts";
import { eachPiece } from "../../../text/parse-pieces.ts";
import type { Cluster } from "../cluster.ts";
import { schemaIdOf } from "../framing.ts";
import type { OffsetRange } from "../offsets.ts";
import { fetchSchema } from "../registry.ts";
import { stretchesOf } from "./decode-avro.ts";
import type { Decoding } from "./read-partition.ts";
import { readValues } from "./values.ts";

const SAMPLE_BYTES = 2 << 20;
/** Enough to get past a transaction's marker and a few tombstones. */
const TAIL_OFFSETS = 16;
const JSON_OBJECT = /^\s*\{\s*(".*)?\}\s*$/s;
const LINE_FEED = Buffer.from("\n");

export interface Survey {
  workspace: Workspace;
  cluster: Cluster;
  /** None is empty. */
  ranges: OffsetRange[];
  options: PlanOptions;
  /** The columns whose types are known. */
  stated: Field[];
  /** What the samples have left out. */
  notes: Set<string>;
}

/** The first values of the first partitions. */
export async function sampleValues({ workspace, cluster, ranges, notes }: Survey): Promise<Buffer[]> {
  const sample: Buffer[] = [];
  let byteLength = 0;
  for (const range of ranges) {
    for await (const { pieces } of readValues(workspace, cluster, range, notes)) {
      for (const piece of eachPiece(workspace, pieces)) {
        sample.push(Buffer.from(workspace.viewOf(piece)));
        byteLength += piece.length + LINE_FEED.length;
      }
      if (byteLength >= SAMPLE_BYTES) return sample;
    }
  }
  return sample;
}

function formatOf(first: Buffer): InputFormat {
  if (schemaIdOf(first) !== undefined) return "avro";
  return JSON_OBJECT.test(first.toString()) ? "jsonl" : "csv";
}

/** The stated columns, or those of the newest schema among the sample and the partitions' last messages. */
async function surveyAvro(survey: Survey, sample: Buffer[]): Promise<Decoding> {
  const { workspace, cluster, ranges, options, stated, notes } = survey;
  if (options.schema !== undefined) return { format: "avro", fields: stated };
  const ids = new Set(sample.map((value) => schemaIdOf(value) ?? 0));
  for (const range of ranges) {
    const tail = { ...range, start: Math.max(range.start, range.end - TAIL_OFFSETS) };
    for await (const values of readValues(workspace, cluster, tail, notes)) {
      for (const { schemaId } of stretchesOf(workspace, values)) ids.add(schemaId);
    }
  }
  const schemaId = Math.max(...ids);
  const schema = await fetchSchema(cluster.address, schemaId, cluster.closed);
  const fields = unrollRecursion(storedFieldsOf(schema), stated).map(({ field }) => field);
  return { format: "avro", fields: withoutIds(fields), schemaId };
}

/** A line break in JSON is only white space. */
function onOneLine(json: Buffer): Buffer {
  return Buffer.from(json.toString("latin1").replace(/[\r\n]/g, " "), "latin1");
}

/** Opens the sample as a file of lines. */
async function openSample(
  { workspace, cluster }: Survey,
  format: InputFormat,
  sample: Buffer[],
  options: TextReadOptions,
): Promise<FileReader> {
  const lines = Buffer.concat(sample.flatMap((value) => [value, LINE_FEED]));
  try {
    return await openReader(format, workspace, inputOfBytes(cluster.address.name, lines), options);
  } catch (error) {
    if (!(error instanceof LakeproofError)) throw error;
    throw new LakeproofError(`Its first messages cannot be read as lines of ${format}. ${error.message}`, {
      cause: error,
    });
  }
}

async function surveyJson(survey: Survey, sample: Buffer[]): Promise<Decoding> {
  const { stated } = survey;
  const { fields } = await openSample(survey, "jsonl", sample.map(onOneLine), { fields: stated });
  // Some producers leave nulls out, so a later message may be the first to have a column.
  const byName = new Map([...fields, ...stated].map((field) => [field.name, field]));
  return { format: "jsonl", fields: [...byName.values()], stated: stated.map(({ name }) => name) };
}

async function surveyCsv(survey: Survey, sample: Buffer[]): Promise<Decoding> {
  const { stated, options } = survey;
  const written = options.expected?.writerOptions?.csv;
  const { delimiter = written?.delimiter, csvDialect = written?.dialect } = options;
  const rules = dialectRulesOf(csvDialect);
  const { nullText = written?.nullText ?? rules.nullText } = options;
  const reading = { delimiter, nullText, csvDialect, header: false, fields: stated };
  const reader = await openSample(survey, "csv", sample, reading);
  const { properties } = await reader.details();
  const escapes = (properties.escapes as Escapes | undefined) ?? rules.escapes;
  const dialect = { delimiter: JSON.parse(properties.delimiter!), escapes, nullText, dialect: csvDialect };
  return { format: "csv", fields: reader.fields, stated: stated.map(({ name }) => name), dialect };
}

/** Tells the format and the columns from a sample, which is not empty. */
export async function decodingOf(survey: Survey, sample: Buffer[]): Promise<Decoding> {
  const { options, cluster } = survey;
  const { inputFormat, expected } = options;
  const format = inputFormat ?? formatOf(sample[0]!);
  if (options.header)
    throw badOption(`Messages have no header. Leave out ${option("header", true)}.`, "header");
  if (options.encoding !== undefined)
    throw badOption(`Messages are read as UTF-8. Leave out ${option("encoding")}.`, "encoding");
  checkTextOptions(options, "the topic", format);
  if (format === "avro") return surveyAvro(survey, sample);
  if (cluster.address.registry !== undefined) {
    throw badOption("The address names a registry, but the messages are not Avro. Remove it.");
  }
  if (format === "jsonl") return surveyJson(survey, sample);
  if (format !== "csv") {
    throw badOption(
      `A message cannot be ${format}. Give ${option("inputFormat", "jsonl")}, avro or csv.`,
      "inputFormat",
    );
  }
  if (inputFormat || !expected?.isDelimited) return surveyCsv(survey, sample);
  const layout = lineLayoutOf(expected, options);
  return { format: "delimited", fields: layout.fields.map(asTextField), stated: [], layout };
}
