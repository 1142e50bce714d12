import { choice, listOf, ratio } from "../key-kinds.ts";
import { type Checked, group } from "../keys.ts";
import { DIRTY_KINDS } from "./kinds.ts";

export const DIRTY_SHARE = ratio(
  "The share of rows that are dirty. The option of the same name takes its place.",
);

export const DIRTY_KEYS = {
  dirty: group(
    {
      share: DIRTY_SHARE,
      kinds: listOf(
        choice(DIRTY_KINDS, "A kind of dirty row."),
        "The kinds to mix in. By default, all that the table and the format can hold.",
      ),
    },
    "Mixes in rows that a pipeline should reject.",
  ),
};

export type DirtyKeys = Checked<typeof DIRTY_KEYS>["dirty"];
