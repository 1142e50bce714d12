import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { badOption } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { decodeText } from "../../base/user-text.ts";
import type { ReaderReport } from "../types.ts";

const REPORT = z.looseObject({
  reader: z.object({ name: z.string(), version: z.string() }),
  findings: z.array(z.looseObject({ id: z.string(), related: z.array(z.looseObject({ id: z.string() })) })),
  matrix: z.array(z.unknown()),
});

/** A report that an earlier run printed as JSON. */
export async function loadReport(path: string, optionName: string): Promise<ReaderReport> {
  const refusal = (problem: string) =>
    badOption(`${option(optionName)} needs the JSON report of an earlier run, but ${problem}`, optionName);
  let json: unknown;
  try {
    json = JSON.parse(decodeText(await readFile(path)));
  } catch (error) {
    throw refusal(`${path} cannot be read: ${(error as Error).message}`);
  }
  if (!REPORT.safeParse(json).success) throw refusal(`${path} is something else.`);
  return json as ReaderReport;
}
