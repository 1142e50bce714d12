import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { ORDERS, SHOP } from "../dirty/support.ts";
import { runPython } from "../support/python.ts";
import { useFolder } from "../support/test-folder.ts";
import { verified } from "../verify/support.ts";

const folder = useFolder();

test.for(["csv", "jsonl"])("a loader in Python turns down just the dirty rows of %s", async (format) => {
  await generate(SHOP, { ...ORDERS, format, output: folder.path });
  const sorted = await runPython("test/interop/sort_dirty.py", [join(folder.path, `orders.${format}`)]);
  for (const [outcome, rows] of Object.entries(JSON.parse(sorted))) {
    const path = join(folder.path, `${outcome}.jsonl`);
    writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    expect(await verified(SHOP, path, { ...ORDERS, format, expect: outcome })).toMatchObject({
      passed: true,
    });
  }
});
