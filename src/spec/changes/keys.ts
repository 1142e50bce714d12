import { amount, choice, filledText, listOf, ratio, wholeNumber, written } from "../key-kinds.ts";
import { type Checked, group } from "../keys.ts";

/** File names give a batch five digits. */
export const MOST_BATCHES = 99_999;

const KEYS = {
  key: filledText("The column that identifies a row. By default the first that is unique and never null."),
  batches: wholeNumber(1, MOST_BATCHES, "How many batches follow batch 0, the table itself. 1 by default."),
  inserts: amount('The new rows in each batch, as a share of "numRows".'),
  updates: amount('The updates in each batch, as a share of "numRows".'),
  deletes: amount('The deletes in each batch, as a share of "numRows".'),
  duplicates: ratio("The share of events that come twice."),
  late: ratio("The share of events that come a batch late, up to 0.5."),
  columns: listOf(
    filledText("The name of a column."),
    "The columns that an update changes. By default all but the key, unique ones and sequences.",
  ),
  skew: choice(["hot", "recent"], "Sends most updates to a few hot keys, or to the rows inserted last."),
  start: written('The time of batch 0, from which batch 1 runs. "2025-01-01T00:00:00Z" by default.'),
  interval: written('The time that a batch spans, such as "15m". "1d" by default.'),
};

export const CHANGES_KEYS = {
  changes: group(KEYS, "Makes the table a feed of inserts, updates and deletes."),
};

export type ChangesKeys = Checked<typeof KEYS>;
