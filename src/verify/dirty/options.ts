import { badOption, LakeproofError } from "../../base/error.ts";
import { option, refuseAny, refuseOption } from "../../base/options.ts";
import { FILE_FORMATS } from "../../formats/registry.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Table } from "../../spec/dataset.ts";
import { checkShareTakesEffect, withDirt } from "../../spec/dirty/hold.ts";
import type { TableReport, VerifyOptions } from "../options.ts";
import type { TableCheck } from "../settings.ts";

/** The checks that `expect` concerns: a clean table has no quarantine. */
export function checksUnder(tables: Table[], checks: TableCheck[], options: VerifyOptions): TableCheck[] {
  const { expect, table } = options;
  const named = checks.filter(({ name }) => name === table);
  const chosen = (named.length > 0 ? named : checks).map(({ index }) => tables[index]!);
  if (expect === undefined) {
    if (options.format) for (const each of chosen) asGenerated(each, options.format);
    return checks;
  }
  if (expect !== "clean" && expect !== "rejected") refuseOption("expect", "must be clean or rejected.");
  if (!tables.some(({ wantedDirt }) => wantedDirt))
    refuseOption("expect", `needs dirty rows. Give the ${option("dirty")} that they were generated with.`);
  if (expect === "clean") return checks;
  checkShareTakesEffect(chosen, 1);
  return checks.filter(({ index }) => tables[index]!.wantedDirt);
}

export function checkQuarantineOptions(options: VerifyOptions): void {
  refuseAny(["where", "columns", "strictSchema"], options, "a quarantine is checked by its keys alone");
  if (Object.keys(options.accept ?? {}).length > 0)
    refuseAny(["accept"], options, "a quarantine's keys must be exact");
}

/** The format of the target's files, if lakeproof writes it. */
export function fileFormatOf({ format }: ScanPlan): FormatName | undefined {
  return FILE_FORMATS.find((name) => name === format);
}

/** Without `expect`, the target should hold the rows as they were generated, the dirty ones too. */
export function asGenerated(table: Table, format: FormatName): Table {
  const dirty = withDirt(table, format);
  if (!dirty.dirt?.faults.some(({ text }) => text)) return dirty;
  throw badOption(`Dirty rows in ${format} cannot be read as the spec's types. ${expectAdvice()}`, "expect");
}

function expectAdvice(): string {
  return `Check a pipeline's output with ${option("expect", "clean")}, and its quarantine with ${option("expect", "rejected")}.`;
}

/** Where the target cannot be read, dirty rows are the likely cause. */
export function blameDirt(error: unknown, { wantedDirt }: Table, { expect }: VerifyOptions): unknown {
  if (!wantedDirt || !isUnreadable(error)) return error;
  const advice = expect ? "A dirty row may have slipped through." : `The rows are dirty. ${expectAdvice()}`;
  error.message += `\n${advice}`;
  return error;
}

function isUnreadable(error: unknown): error is LakeproofError {
  return error instanceof LakeproofError && ["BAD_VALUE", "BAD_INPUT"].includes(error.code);
}

/** For a target that was held against all rows, and lacks some. */
export function outcomeHint({ dirt }: Table, { rows }: TableReport): string | undefined {
  if (!dirt || rows.lost.count === 0) return undefined;
  return `The dirty rows were expected too. To check that a pipeline rejects them, add ${option("expect", "clean")}.`;
}
