// V8 compiles a function when it is first called, so a code cache that is made after a run holds far more than a
// fresh one. This makes the bundle's cache after the command has generated a small file, read it and verified it.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BUNDLE_NAME, type Bundle, cachePathOf, compileBundle } from "./code-cache.ts";

const filename = resolve("dist", BUNDLE_NAME);
const script = compileBundle(filename);
const bundle: Bundle = script.runInThisContext();
const output = mkdtempSync(join(tmpdir(), "lakeproof-build-"));
const requireModule = createRequire(filename);
// V8 would reject a cache that was made after the command had changed one of its flags.
const requireKeepingFlags = (name: string) =>
  name === "node:v8" ? { setFlagsFromString() {} } : requireModule(name);

const ROWS = ["-c", "bench/workloads/events.json", "-n", "1000"];
const runs = [
  [...ROWS, "-o", output],
  ["cat", output, "--check"],
  ["verify", ...ROWS, output],
];

function runNext(): void {
  const args = runs.shift();
  if (!args) return;
  process.once("beforeExit", runNext);
  process.argv.splice(2, Infinity, ...args);
  bundle(requireKeepingFlags, filename).cli();
}

process.once("exit", () => {
  writeFileSync(cachePathOf(filename), script.createCachedData());
  rmSync(output, { recursive: true });
});
runNext();
