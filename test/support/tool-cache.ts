import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ROOT, withFolder } from "./paths.ts";

const CACHE = join(ROOT, ".cache/interop");

/**
 * The folder that `fill` made for this recipe, made now if there is none. It is filled elsewhere and then
 * renamed, so processes may race for it and none sees it half made.
 */
export async function cachedFolder(
  kind: string,
  recipe: string,
  fill: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = join(CACHE, `${kind}-${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  await withFolder(async (staging) => {
    await fill(staging);
    try {
      renameSync(staging, folder);
    } catch (error) {
      const lostTheRace = existsSync(folder);
      if (!lostTheRace) throw error;
    }
  }, CACHE);
  return folder;
}
