import type { QueryOptions, ScanJobOptions } from "../../scan/options.ts";
import type { CompareOptions } from "../options.ts";

/** `snapshot`, `catalog` and `warehouse` speak of the target. Options for text speak of each side that is text. */
export interface DiffOptions
  extends CompareOptions,
    Omit<ScanJobOptions, keyof QueryOptions | "schema" | "nameMapping"> {
  /** The columns by which rows are joined. Without them, the tables are compared as multisets of rows. */
  key?: string[];
  /** As `snapshot`, but of the expected table. So two versions of one table can be compared. */
  expectedSnapshot?: string | bigint;
  /** How many examples of each kind to report, up to the default of 5. With 0, the report holds no value. */
  examples?: number;
  /** A file for all the rows that differ. Its name tells the format. */
  output?: string;
  /** Lets `output` replace a file that lakeproof did not write. */
  overwrite?: boolean;
}
