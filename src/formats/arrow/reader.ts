import { MessageHeader, Version } from "@uwdata/flechette/src/constants.js";
import { sumBy } from "../../base/sum.ts";
import { splitRows } from "../../batch/row-range.ts";
import type { Batch, Vector } from "../../batch/vector.ts";
import type { FileRange, InputFile } from "../../storage/input-file.ts";
import { inColumn } from "../damaged.ts";
import type { FileDetails, OpenReader } from "../reader.ts";
import { SchemaMemo } from "../schema-memo.ts";
import { type ArraySource, checkRequired, readArray } from "./read/arrays.ts";
import { type BodyContext, openBody, storedLength } from "./read/body.ts";
import { loadDictionaries } from "./read/dictionaries.ts";
import { type BatchRun, type Contents, readContents, readMessage } from "./read/messages.ts";
import { arraysOf, type RecordBatch, readRecordBatch } from "./read/record-batch.ts";
import { type ArrowNode, project, readSchema } from "./read/schema.ts";

async function recordBatchAt(
  file: InputFile,
  { offset }: FileRange,
  stored: ArrowNode[],
  wanted = stored,
): Promise<RecordBatch> {
  const { header, body } = await readMessage(file, offset, MessageHeader.RecordBatch);
  return readRecordBatch(header, body, stored, wanted);
}

async function readColumn(
  source: ArraySource,
  node: ArrowNode,
  batch: RecordBatch,
  start: number,
  count: number,
) {
  try {
    const vector = await readArray(source, node, batch.arrays[node.index]!, start, count);
    checkRequired(source.workspace, node, vector, count);
    return vector;
  } catch (cause) {
    throw inColumn(node.path, cause);
  }
}

async function* readRun(
  context: BodyContext,
  run: BatchRun,
  stored: ArrowNode[],
  nodes: ArrowNode[],
): AsyncGenerator<Batch> {
  const { workspace, file } = context;
  const arena = workspace.createArena();
  try {
    const dictionaries = await loadDictionaries(context, run, stored, nodes, arena);
    const mark = arena.mark();
    for (const place of run.batches) {
      const batch = await recordBatchAt(file, place, stored, nodes);
      if (batch.rowCount === 0) continue;
      const body = await openBody(context, batch, arraysOf(nodes, batch.arrays), arena);
      const source = { workspace, body, dictionaries };
      try {
        for (const { start, count } of splitRows({ start: 0, count: batch.rowCount }, body.batchRows)) {
          const columns: Vector[] = [];
          for (const node of nodes) columns.push(await readColumn(source, node, batch, start, count));
          yield { rowCount: count, columns };
        }
      } finally {
        body.close();
      }
      arena.release(mark);
    }
  } finally {
    arena.reset();
  }
}

async function detailsOf(
  file: InputFile,
  { layout, version, runs }: Contents,
  nodes: ArrowNode[],
): Promise<FileDetails> {
  const parts: FileDetails["parts"] = [];
  const codecs = new Set<string>();
  for (const place of runs.flatMap((run) => run.batches)) {
    const { rowCount, codec, arrays } = await recordBatchAt(file, place, nodes);
    const compression = codec?.option ?? "none";
    const columns = nodes.map((node) => ({
      path: [node.field.name],
      encodings: [node.dictionary ? "dictionary" : node.layout.kind === "views" ? "views" : "plain"],
      compression,
      byteLength: sumBy(arraysOf([node], arrays), ({ buffers }) => storedLength(buffers)),
    }));
    codecs.add(compression);
    parts.push({ rowCount, byteLength: place.byteLength, columns });
  }
  const properties = { layout, version: `V${version + 1}`, compression: [...codecs].join(", ") || "none" };
  return { properties, partName: "record batch", parts };
}

export const openReader: OpenReader = async (workspace, file, _options, memo = new SchemaMemo()) => {
  const contents = await readContents(file);
  const { nodes, fields } = memo.recall(`arrow ${contents.version} ${contents.fingerprint}`, () => {
    const nodes = readSchema(contents.schema, contents.version >= Version.V5);
    return { nodes, fields: nodes.map((node) => node.field) };
  });
  const context: BodyContext = { workspace, file, decompressors: new Map() };
  return {
    fields,
    splits: contents.runs.map(({ byteLength }) => ({ byteLength })),
    read: (split, projection) => readRun(context, contents.runs[split]!, nodes, project(nodes, projection)),
    notes: contents.notes,
    details: () => detailsOf(file, contents, nodes),
  };
};
