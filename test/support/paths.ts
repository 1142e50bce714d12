import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.cjs");

/** The folder of outside test material. Tests that need it are skipped without it. */
export const SHARED = process.env.LAKEPROOF_SHARED ? resolve(process.env.LAKEPROOF_SHARED) : undefined;

/** Calls `use` with a new, empty folder, and removes the folder afterwards. */
export async function withFolder<T>(use: (folder: string) => T | Promise<T>, parent = tmpdir()): Promise<T> {
  const folder = mkdtempSync(join(parent, "lakeproof-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
