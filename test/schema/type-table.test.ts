import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LISTED_TYPES, TYPES_DOCUMENT, withCurrentTable } from "../../scripts/type-table.ts";
import { ROOT, withFolder } from "../support/paths.ts";

test("the table of types is current (npx tsx scripts/write-type-table.ts)", async () => {
  const document = readFileSync(join(ROOT, TYPES_DOCUMENT), "utf8");
  for (const type of LISTED_TYPES) expect(document).toContain(`| \`${type}\` |`);
  expect(document).toBe(await withFolder((folder) => withCurrentTable(document, folder)));
});
