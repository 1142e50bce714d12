import { refuse } from "../base/error.ts";
import { option } from "../base/options.ts";
import { formatOfName } from "../formats/readers.ts";
import type { ScanJobOptions } from "../scan/options.ts";
import type { GenerateOptions } from "../write/options.ts";
import type { Target, TargetOptions } from "../write/target.ts";

/**
 * Ownership records name this where `generate`'s name a format, so neither command takes the other's files for its
 * own.
 */
export const CONVERTED = "converted";

export interface ConvertOptions
  extends ScanJobOptions,
    TargetOptions,
    Pick<GenerateOptions, "append" | "files" | "partitionBy" | "key" | "rate" | "batchSize" | "retryTime"> {
  /** The output is then the name of a table in this namespace of `catalog`, and the input is no name in it. */
  namespace?: string;
  /** Also replaces files that `convert` did not write. */
  overwrite?: boolean;
}

export interface Conversion {
  output: string;
  target: Target;
  reading: ConvertOptions;
}

/** The options of the output, as `generate` takes them, and those that are left for the input. */
export function splitOptions(options: ConvertOptions): { reading: ConvertOptions; writing: GenerateOptions } {
  const { format, compression, files, partitionBy, overwrite, append, signal } = options;
  const { key, rate, batchSize, retryTime } = options;
  const messages = { key, rate, batchSize, retryTime };
  const writing = { format, compression, files, partitionBy, overwrite, append, ...messages, signal };
  const { catalog, warehouse, namespace, ...reading } = options;
  if (namespace === undefined) return { reading: options, writing };
  return { reading, writing: { ...writing, catalog, warehouse, namespace } };
}

interface Sides {
  /** With `csvDialect` for the input alone. */
  options: ConvertOptions;
  /** Checks the choice again once a folder's files, and so their format, are known. */
  check(plan: { files: { name: string }[] }): void;
}

/** `csvDialect` is for whichever side is CSV. Where both are, the wrong choice would change values in silence. */
export function sidesOf(input: string, options: ConvertOptions, { format }: Target): Sides {
  const { csvDialect: dialect, outputDialect, inputFormat } = options;
  if (dialect === undefined || outputDialect !== undefined || format !== "csv") {
    return { options, check() {} };
  }
  function checkName(name: string): void {
    if ((inputFormat ?? formatOfName(name)) !== "csv") return;
    refuse(
      `Both the input and the output are CSV. To read ${dialect}'s, add ${option("outputDialect", "rfc4180")}; to write it, give ${option("outputDialect", dialect)} in place of ${option("csvDialect")}.`,
      "outputDialect",
    );
  }
  checkName(input);
  return {
    options: { ...options, csvDialect: undefined, outputDialect: dialect },
    check: ({ files }) => checkName(files[0]?.name ?? input),
  };
}
