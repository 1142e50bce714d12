import { badOption } from "../base/error.ts";
import { option } from "../base/options.ts";
import { parseScaled } from "../schema/literal-primitive.ts";
import { FORMAT_CODECS, type FormatName, type WriterOptions } from "../schema/writer-options.ts";
import { shown, type Written } from "../schema/written.ts";
import { ENVELOPES } from "./changes/changes.ts";
import { MOST_BATCHES } from "./changes/keys.ts";
import type { Overrides } from "./dataset.ts";
import { DIRTY_SHARE } from "./dirty/keys.ts";
import { joinTerms } from "./history/partitioning.ts";
import { amount, choice, filledText, flag, type Key, wholeNumber } from "./key-kinds.ts";
import { readKeys } from "./keys.ts";
import { MOST_ROWS } from "./limits.ts";
import { CSV_DIALECT, codecOf } from "./option-keys.ts";
import type { Place } from "./problems.ts";

export const DEFAULT_SEED = 42n;

/** Signed and unsigned 64-bit seeds both occur. */
export function parseSeed(value: Written): bigint {
  const seed = parseScaled(value, 0);
  if (seed !== undefined && seed >= -(2n ** 63n) && seed < 2n ** 64n) return seed;
  throw badOption(`${shown(value)} is not a seed. Write a whole number of at most 64 bits.`);
}

/** The overrides that are sound, with the format settled and the codec under its own name. */
export function readOverrides(
  overrides: Overrides,
  defaultFormat: FormatName,
  place: Place,
): Overrides & { format: FormatName } {
  const { rowCount, startRow, rowId, scale, edges, seed, compression, csvDialect, partitionBy } = overrides;
  if (scale !== undefined && rowCount !== undefined) {
    place.report(
      `${option("scale")} chooses the number of rows. Leave out ${option("rowCount")} and ${option("size")}.`,
    );
  }
  if (scale === 0) place.report(`${option("scale")} must be above 0.`);
  const keys = {
    rowCount: wholeNumber(0, MOST_ROWS, "The number of rows."),
    startRow: wholeNumber(0, MOST_ROWS, "The number of the first row."),
    scale: amount("Multiplies the rows."),
    edges: flag("Whether to mix in edge values."),
    format: choice(Object.keys(FORMAT_CODECS) as FormatName[], "The format."),
  };
  const given = { rowCount, startRow, scale, edges, format: overrides.format ?? defaultFormat };
  function readOption<Value>(name: string, key: Key<Value, unknown>, value: unknown): Value | undefined {
    const spelled = option(name).replaceAll("`", "");
    return readKeys({ [spelled]: key }, { [spelled]: value }, "The options", place)?.[spelled];
  }
  const rowIdName = readOption("rowId", filledText("The name of a column for row numbers."), rowId);
  const { format, ...rows } = readKeys(keys, given, "The options", place)!;
  return {
    ...rows,
    rowId: rowIdName,
    batch: readOption("batch", wholeNumber(0, MOST_BATCHES, "A batch."), overrides.batch),
    asOf: readOption("asOf", wholeNumber(0, MOST_BATCHES, "A batch."), overrides.asOf),
    envelope: readOption("envelope", choice(ENVELOPES, "An envelope."), overrides.envelope),
    partitionBy: format === "iceberg" && partitionBy?.length ? joinTerms(partitionBy) : undefined,
    dirty: readOption("dirty", DIRTY_SHARE, overrides.dirty),
    compression: format && readOption("compression", codecOf(format), compression),
    csvDialect: readOption("csvDialect", CSV_DIALECT, csvDialect) as Overrides["csvDialect"],
    format: format ?? defaultFormat,
    seed: seed === undefined ? undefined : place.attempt(() => parseSeed(seed)),
  };
}

/** A codec given as an override holds for the whole file, also for columns that name their own. */
export function overrideWriterOptions(
  own: WriterOptions,
  { format, compression, csvDialect: dialect }: Overrides,
): WriterOptions {
  const options = dialect ? { ...own, csv: { ...own.csv, dialect } } : own;
  if (!format || !compression) return options;
  const overridden: WriterOptions = structuredClone(options);
  Object.assign(overridden, { [format]: { ...overridden[format], compression } });
  if (format === "parquet") {
    for (const column of Object.values(overridden.parquet?.columns ?? {})) delete column.compression;
  }
  return overridden;
}
