import fc from "fast-check";
import { vectorOfLiterals } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { rowsOfBatch } from "../support/batch-rows.ts";
import { valuesOf } from "./values.ts";

const workspace = new Workspace();

/** A nullable field; the type may be written in the short syntax. */
export function field(name, type, style = undefined) {
  return { name, type: typeof type === "string" ? parseType(type) : type, nullable: true, style };
}

export function sampleRows(fields, count) {
  return fc.sample(fc.tuple(...fields.map(valuesOf)), { seed: 3, numRuns: count });
}

/** The file that a writer makes of these rows of literals. Larger `bytesPerValue` make more batches and chunks. */
export async function fileOf(createWriter, fields, rows, options = {}, bytesPerValue = 8) {
  const sizes = fields.map(() => ({ typical: bytesPerValue, largest: bytesPerValue }));
  const writer = await createWriter(workspace, { name: "test", seed: 1n, fields, sizes, options });
  const columns = fields.map(({ type }, column) =>
    vectorOfLiterals(
      workspace,
      type,
      rows.map((row) => row[column]),
    ),
  );
  const source = rowsOfBatch({ rowCount: rows.length, columns });
  const frame = writer.startFile();
  const parts = [frame.header];
  for (const chunk of writer.planChunks({ start: 0, count: rows.length })) {
    parts.push(...writer.encode(source, chunk).spans.map((span) => workspace.copyOut(span)));
    workspace.output.reset();
  }
  workspace.scratch.reset();
  const body = Buffer.concat(parts);
  return { extension: writer.extension, bytes: Buffer.concat([body, frame.footer(body.length)]) };
}

export async function textOfFile(...parameters) {
  return (await fileOf(...parameters)).bytes.toString();
}
