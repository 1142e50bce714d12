import { createDirtPicker } from "../../generate/dirt.ts";
import type { Table } from "../../spec/dataset.ts";
import type { Dirt } from "../../spec/dirty/kinds.ts";
import { type Recipe, recipeOf, type ThreadContext } from "../../threads/recipe.ts";
import type { Outcome } from "../report/report.ts";
import type { Expected, ExpectedPlan } from "./expected.ts";

interface OutcomeSetup {
  inner: Recipe<Expected>;
  dirt: Dirt;
  expect: Outcome;
}

/** Of a table's rows, only the clean ones should appear, or only the dirty ones. They keep their numbers. */
export function expectOutcome(
  plan: ExpectedPlan,
  { wantedDirt: dirt }: Table,
  { expect }: { expect?: Outcome },
): ExpectedPlan {
  if (!dirt || !expect) return plan;
  return {
    ...plan,
    isFiltered: true,
    recipe: recipeOf("expectedOutcome", { inner: plan.recipe, dirt, expect }),
  };
}

export async function openOutcome(
  { workspace, open }: ThreadContext,
  { inner, dirt, expect }: OutcomeSetup,
): Promise<Expected> {
  const picker = createDirtPicker(workspace, dirt);
  const flagsOf = expect === "clean" ? picker.cleanFlags : picker.dirtyFlags;
  return { ...(await open(inner)), presence: (_, rows) => flagsOf(rows) };
}
