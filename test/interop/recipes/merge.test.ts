import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withFolder } from "../../support/paths.ts";
import { blocksOf, useShell } from "./recipe.ts";

const PAGE = "docs/changes.md";
const [SPEC] = blocksOf(PAGE, "jsonc");
const [MERGE] = blocksOf(PAGE, "python");
const [COMMANDS] = blocksOf(PAGE, "bash");

const shell = useShell("../delta/requirements.txt");

function runRecipe(merge: string) {
  return withFolder((folder) => {
    writeFileSync(join(folder, "accounts.json"), SPEC);
    writeFileSync(join(folder, "merge.py"), merge);
    return shell(COMMANDS, folder);
  });
}

test("the page's merge into Delta Lake passes", async () => {
  const { status, output } = await runRecipe(MERGE);
  expect(status, output).toBe(0);
});

test("without its condition on _seq, it lets an older version win", async () => {
  const { status, output } = await runRecipe(MERGE.replace('"s._seq > t._seq"', ""));
  expect(status, output).toBe(1);
  expect(output).toContain("an older version won");
});
