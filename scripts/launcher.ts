// Built as dist/cli.cjs and dist/worker.cjs. Runs a bundle from its code cache, which spares V8 the parsing.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { cachePathOf } from "./code-cache.ts";

/** The bundle's file name, which the build fills in. */
declare const BUNDLE_NAME: string;

const filename = join(__dirname, BUNDLE_NAME);
const cachePath = cachePathOf(filename);
const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require, __filename);
