import type { RowRange } from "../../batch/row-range.ts";
import type { FlatVector } from "../../batch/vector.ts";
import type { Transform } from "../../schema/iceberg-transform.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { LeafStatistics } from "../prune.ts";

export interface BloomFilter {
  /** The first slot whose value it rules out, or the length if there is none. `values` has no nulls. */
  firstOutside(values: FlatVector): number;
  /** Whether the writer may have hashed another value than the one that is read. */
  ignores?(value: Literal): boolean;
}

/**
 * What metadata states about some rows, as plain data. Whatever is missing is not stated, and a source leaves out
 * what its specification tells readers to ignore. Bounds may be loose, and those of text may be bytes; counts are exact.
 */
export interface Claim extends LeafStatistics {
  /** The metadata as messages name it, such as "row group 2". */
  source: string;
  /** Names from a top-level column down, with `element`, `key` and `value` for collections. Empty for whole rows. */
  path: string[];
  /** Counted from the start of the split. By default, all rows of the split or of the file. */
  rows?: RowRange;
  /** Makes a table's claim one about the transformed values. */
  transform?: Transform;
  /** What every row holds, which may be null. */
  constant?: Literal;
  /** Values and nulls together; for an empty path, rows. */
  slotCount?: number;
  /** Values without nulls. `nullCount` is the rest of the slots, so it includes the nulls of enclosing structs. */
  valueCount?: number;
  /** The field is null only where an enclosing struct is. */
  hasNoNulls?: boolean;
  /** The most bytes of the file, with an empty path. Engines cut their splits by it, and read no rows past it. */
  byteLength?: number;
  /** The maximum for messages, where the format lets it be cut and `max` makes up for that. */
  statedMax?: Literal;
  /** Makes a table's claim one about the rows that are not deleted. */
  ignoresDeletedRows?: boolean;
  /** Every value is null or NaN. */
  hasNoBounds?: boolean;
  /** Only in the claims of a split, which never leave their thread. */
  bloomFilter?: BloomFilter;
}

/** A file that has statistics of its own. Paths and values follow its own fields, of which `projection` is read. */
export interface ClaimSource {
  /** The claims that cover all the rows of the file. */
  claimsOfFile?(projection: Field[]): Promise<Claim[]>;
  claimsOfSplit?(split: number, projection: Field[]): Promise<Claim[]>;
}

/** A claim that does not hold. */
export interface Contradiction {
  file: string;
  /** Missing where the claim is about whole rows or files. */
  column?: string;
  source: string;
  /** Such as "a minimum of 5". */
  stated: string;
  /** Such as "3". */
  found: string;
}
