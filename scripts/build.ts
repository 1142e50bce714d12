import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build, type Metafile } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeAssets } from "./build-assets.ts";
import { buildClients, clientsApart } from "./build-clients.ts";
import { buildKernels } from "./build-kernels.ts";
import { BUNDLE_NAME, type Front } from "./code-cache.ts";
import { writeNotices } from "./notices.ts";

// One compact CommonJS file starts far sooner than modules do. Names are kept, for stack traces.
const COMMON_JS: BuildOptions = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Dependencies are installed, not bundled: native code, and an XML library with a part that has no licence text.
  external: Object.keys(manifest.dependencies),
  plugins: [clientsApart],
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  minifyWhitespace: true,
  minifySyntax: true,
  // Node prints the line on which an uncaught error was made.
  lineLimit: 160,
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__filename" },
};

/** esbuild escapes all but regular expressions, and one wide character would double the whole text in memory. */
function escapeToAscii(code: string): string {
  const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/[\u0080-\uffff]/g, escapeUnit);
}

/** esbuild wraps each module in an object whose key is its path, and V8 would make a hidden class for each. */
function unnameModules(code: string): string {
  return code.replace(/\b(__(?:esm|commonJS)\(\{\s*)"[^"]+"(?=\()/g, "$1load");
}

async function buildBundle(): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON_JS,
    entryPoints: { [basename(BUNDLE_NAME, ".cjs")]: "scripts/bundle-entry.ts" },
    banner: { js: '(function (require, __filename) { "use strict"; const module = {};' },
    footer: { js: "return module.exports.FRONTS})" },
    metafile: true,
  });
  const path = join("dist", BUNDLE_NAME);
  writeFileSync(path, unnameModules(escapeToAscii(readFileSync(path, "utf8"))));
  return metafile;
}

async function buildLauncher(front: Front): Promise<void> {
  await build({
    ...COMMON_JS,
    entryPoints: { [front]: "scripts/launcher.ts" },
    define: { FRONT: JSON.stringify(front) },
    banner: front === "cli" ? { js: "#!/usr/bin/env node" } : {},
  });
}

/** The package's module, which names each export of the library. */
async function writeIndex(): Promise<void> {
  const { metafile } = await build({
    entryPoints: ["src/index.ts"],
    format: "esm",
    write: false,
    metafile: true,
  });
  const names = Object.values(metafile.outputs).flatMap((output) => output.exports);
  writeFileSync(
    "dist/index.js",
    `import { createRequire } from "node:module";
export const { ${names.join(", ")} } = createRequire(import.meta.url)("./library.cjs").front;
`,
  );
}

rmSync("dist", { recursive: true, force: true });
await buildKernels();
writeAssets();
writeNotices([await buildBundle(), await buildClients(COMMON_JS)]);
for (const front of ["cli", "worker", "library"] as const) await buildLauncher(front);
await writeIndex();
chmodSync("dist/cli.cjs", 0o755);
execFileSync(process.execPath, [...process.execArgv, "scripts/warm-code-cache.ts"], { stdio: "pipe" });
