import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import type { FRONTS } from "./bundle-entry.ts";

export const BUNDLE_NAME = "bundle.cjs";

export type Front = keyof typeof FRONTS;

/** What the bundle's text evaluates to. */
export type Bundle = (require: (name: string) => unknown, filename: string) => typeof FRONTS;

/** A code cache is good only for the Node that made it. */
export function cachePathOf(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}

/** The build leaves only ASCII in it, which needs no decoding. */
export function readBundle(filename: string): string {
  return readFileSync(filename, "latin1");
}

export function compileBundle(filename: string, cachedData?: Buffer): Script {
  return new Script(readBundle(filename), { filename, cachedData });
}
