import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildKernels } from "./build-kernels.ts";

rmSync("dist", { recursive: true, force: true });
await buildKernels();
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", worker: "src/jobs/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: ["snappy", "lz4-napi", "@toondepauw/node-zstd"],
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
chmodSync("dist/cli.js", 0o755);
