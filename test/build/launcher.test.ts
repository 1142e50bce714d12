import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { BUNDLE_NAME, cachePathOf } from "../../scripts/code-cache.ts";
import * as source from "../../src/index.ts";
import { ROOT, withFolder } from "../support/paths.ts";
import { run } from "../support/process.ts";

const BUNDLE = join(ROOT, "dist", BUNDLE_NAME);

function node(script: string, ...args: string[]): Promise<string> {
  return run(process.execPath, ["-e", script, ...args], { cwd: ROOT });
}

test("the package's module has the library's exports, for import and for require", async () => {
  const names = `${Object.keys(source).sort()}\n`;
  const print = "(library) => console.log(Object.keys(library).filter((name) => library[name]).join())";
  expect(await node(`import("lakeproof").then(${print})`)).toBe(names);
  expect(await node(`(${print})(require("lakeproof"))`)).toBe(names);
});

test("V8 accepts the build's code cache", async () => {
  const script = `
    const [bundle, cache] = process.argv.slice(1);
    const options = { cachedData: fs.readFileSync(cache) };
    console.log(new vm.Script(fs.readFileSync(bundle, "utf8"), options).cachedDataRejected);`;
  expect(await node(script, BUNDLE, cachePathOf(BUNDLE))).toBe("false\n");
});

test("the first run under another Node leaves a cache, and an empty one does no harm", () =>
  withFolder(async (folder) => {
    const dist = join(folder, "dist");
    cpSync(join(ROOT, "dist"), dist, { recursive: true });
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
    const files = readdirSync(dist);
    const cache = cachePathOf(join(dist, BUNDLE_NAME));
    const version = () => run(process.execPath, [join(dist, "cli.cjs"), "--version"]);
    rmSync(cache);
    expect(await version()).toBe(`${manifest.version}\n`);
    expect(existsSync(cache)).toBe(true);
    expect(readdirSync(dist)).toEqual(files);
    expect(await version()).toBe(`${manifest.version}\n`);
    writeFileSync(cache, "");
    expect(await version()).toBe(`${manifest.version}\n`);
  }));

test("in a context of its own, as Jest gives a test, the library makes that context's objects", () => {
  const launcher = join(ROOT, "dist/library.cjs");
  const globals = { process, Buffer, TextDecoder, TextEncoder, URL };
  const context = createContext({
    ...globals,
    require: createRequire(launcher),
    module: {},
    __dirname: join(ROOT, "dist"),
  });
  runInContext(readFileSync(launcher, "utf8"), context);
  expect(runInContext("module.exports.front.LakeproofError.prototype instanceof Error", context)).toBe(true);
});
