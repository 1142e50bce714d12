import type { DataType } from "../../schema/types.ts";
import type { Value } from "../cells/values.ts";
import type { BulkChange, BulkRestore } from "./in-bulk.ts";

/** One way in which pipelines alter values. It both names a cause and, once accepted, excuses it. */
export interface Loss {
  /** Whether a value of this type can suffer it. */
  suits(type: DataType): boolean;
  argument?: LossArgument;
  /** Some argument fits nearly any one difference of its sort, so a single one is no sign of it. */
  fitsByChance?: boolean;
  /** It makes some values null, but so does much else: it is named only if it explains another value too. */
  nullIsNoSign?: boolean;
  /** Queries often wrap it in another function, as in `lower(trim(x))`, so that no cell shows it alone. */
  isCleanup?: boolean;
  /** What the loss can make of an expected value; nothing if it leaves the value alone. */
  alter?(expected: Value, found: Value, argument: string): Value[];
  /** Where `alter` needs the found value to tell: the likeliest result, for a value that is not null. */
  typical?(expected: Value, argument: string): Value;
  /** Its usual result for a whole vector. A cell that holds it is excused at once, and only the others go one by one. */
  inBulk?: BulkChange;
  /** The type of its results, where the expected type cannot hold them. */
  resultType?: DataType;
  /** For a loss of the type alone: the found value in the expected type, in which other losses may show. */
  restore?(expected: Value, found: Value): Value | undefined;
  /** `restore` for a whole vector. */
  restoreInBulk?: BulkRestore;
  describe(argument: string): string;
}

export interface LossArgument {
  example: string;
  pattern: RegExp;
  /** The arguments that might explain a difference. */
  guess(expected: Value, found: Value): string[];
}

export function nullOf({ type }: Value): Value {
  return { type, literal: null };
}

/** An argument that is one of a few words. */
export function oneOf(words: string[]): LossArgument {
  const pattern = new RegExp(`^(${words.join("|").replaceAll(".", "\\.")})$`);
  return { example: words[0]!, pattern, guess: () => words };
}
