import { chmodSync, rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { buildKernels } from "./build-kernels.ts";

const BUNDLE: BuildOptions = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Native code cannot be bundled, and the large clients would slow every start.
  external: [
    "lz4-napi",
    "@toondepauw/node-zstd",
    "@aws-sdk/*",
    "@platformatic/kafka",
    "fast-xml-parser",
    "tar",
  ],
};

rmSync("dist", { recursive: true, force: true });
await buildKernels();
await build({
  ...BUNDLE,
  entryPoints: { index: "src/index.ts" },
  format: "esm",
  splitting: true,
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
// One compact CommonJS file starts 25 ms sooner than modules do. Names are kept, for stack traces.
await build({
  ...BUNDLE,
  entryPoints: { cli: "src/cli/main.ts", worker: "src/jobs/worker.ts" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__filename" },
});
chmodSync("dist/cli.cjs", 0o755);
