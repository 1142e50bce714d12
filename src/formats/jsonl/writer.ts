import { jsonLineCells, jsonLines } from "../../text/json.ts";
import type { CreateWriter } from "../format.ts";
import { createLineWriter } from "../line-writer.ts";

export const createWriter: CreateWriter = (workspace, settings) =>
  createLineWriter(workspace, settings, {
    extension: ".jsonl",
    compression: settings.options.jsonl?.compression,
    cells: (fields, batch) => jsonLineCells(workspace, fields, batch),
    lines: (batch, arena) => jsonLines(workspace, settings.fields, batch, arena),
  });
