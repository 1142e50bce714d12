// V8 compiles a function when it is first called, so a code cache that is made after a run holds far more than a
// fresh one. This replaces the command's cache by one made after it has generated a small file and read it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Script } from "node:vm";
import { cachePathOf } from "./code-cache.ts";

const filename = resolve("dist/cli.bundle.cjs");
const script = new Script(readFileSync(filename, "utf8"), { filename });
const output = mkdtempSync(join(tmpdir(), "lakeproof-build-"));
const requireModule = createRequire(filename);
// V8 would reject a cache that was made after the command had changed one of its flags.
const requireKeepingFlags = (name: string) =>
  name === "node:v8" ? { setFlagsFromString() {} } : requireModule(name);

function run(...args: string[]): void {
  process.argv.splice(2, Infinity, ...args);
  script.runInThisContext()(requireKeepingFlags, filename);
}

process.once("exit", () => {
  writeFileSync(cachePathOf(filename), script.createCachedData());
  rmSync(output, { recursive: true });
});
process.once("beforeExit", () => run("cat", output, "--check"));
run("-c", "bench/workloads/events.json", "-n", "1000", "-o", output);
