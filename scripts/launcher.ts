// Built as dist/cli.cjs, dist/worker.cjs and dist/library.cjs. Runs the bundle from its code cache, which spares V8
// the parsing.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext, type Script } from "node:vm";
import {
  BUNDLE_NAME,
  type Bundle,
  cachePathOf,
  compileBundle,
  type Front,
  readBundle,
} from "./code-cache.ts";

/** The build fills it in. */
declare const FRONT: Front;

const filename = join(__dirname, BUNDLE_NAME);
const cachePath = cachePathOf(filename);

/** Under another Node than the build's, the first run leaves a cache for the next, as Python does for a module. */
function leaveCache(script: Script): void {
  const temporary = `${cachePath}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(temporary, script.createCachedData(), { flag: "wx", mode: 0o644, flush: true });
    renameSync(temporary, cachePath);
  } catch {
    // The folder is read-only, and each run parses the bundle.
  }
}

function load(): Bundle {
  // Jest gives each test its own `Object`, `Map` and `Error`, and a script would make values of the outer ones.
  if (runInThisContext("Object") !== Object) return new Function(`return ${readBundle(filename)}`)();
  const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
  const script = compileBundle(filename, cachedData);
  // A worker may start after the command has changed one of V8's flags, which would spoil the cache.
  if (!cachedData && FRONT !== "worker") leaveCache(script);
  return script.runInThisContext();
}

export const front = load()(require, filename)[FRONT]();
