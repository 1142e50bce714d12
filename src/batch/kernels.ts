import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { instantiate } from "#kernels";

/** The functions that kernels/ exports. Their pointers are addresses in a workspace. */
export type Kernels = Awaited<ReturnType<typeof instantiate>>;

/** Compile once and hand the module to workers, which then share its machine code. */
export function compileKernels(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("#kernels")));
}
