import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, withFolder } from "../support/paths.ts";

const PAGES_PER_MEGABYTE = 16;

function generateWithin(megabytes: number, length: number) {
  return withFolder((folder) => {
    const spec = join(folder, "spec.json");
    const columns = [{ name: "text", type: "string", length, nullRatio: 0 }];
    writeFileSync(spec, JSON.stringify({ numRows: 1, columns }));
    const limit = `--wasm-max-mem-pages=${megabytes * PAGES_PER_MEGABYTE}`;
    const args = [limit, CLI, "-c", spec, "-o", join(folder, "out"), "-f", "arrow", "--threads", "1"];
    return spawnSync(process.execPath, args, { encoding: "utf8" });
  });
}

test("memory that is refused gets a message with the remedy", async () => {
  const { status, stderr } = await generateWithin(32, 40_000_000);
  expect(stderr).toMatch(/A thread needs \d+ MB of memory.*mapreduce\.map\.memory\.mb/s);
  expect(stderr).not.toMatch(/RangeError|\n\s+at /);
  expect(status).toBe(2);
});

test("a job that fits runs, though the usual step of growth does not", async () => {
  const { status, stderr } = await generateWithin(15, 10);
  expect(status, stderr).toBe(0);
});
