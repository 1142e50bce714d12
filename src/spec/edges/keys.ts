import { describe, union } from "zod/mini";
import { filledText, flag, listOf, ratio } from "../key-kinds.ts";
import { group } from "../keys.ts";

const CASES = listOf(filledText("The name of a case."), "The cases to mix in. By default, all that suit.");

export const EDGE_KEYS = {
  edges: union([
    flag("Whether to mix in all the cases that suit."),
    CASES,
    group(
      {
        cases: CASES,
        ratio: ratio("The share of rows that hold an edge value. 0.1 by default."),
      },
      "A choice of edge values.",
    ),
  ]).check(describe("Mixes in the values that break readers, here and in every field inside.")),
};
