import { openStorage } from "../../src/storage/open.ts";
import { FolderDestination } from "../../src/storage/publish/destination.ts";
import type { Claim } from "../../src/storage/publish/ownership.ts";

const CLAIM = { name: "t", format: "csv", layout: "parts", part: undefined, overwrite: false };

/** Writes `text` to each of a table's files, as a run does. */
export async function publish(place: string, paths: string[], text: string, claim: Partial<Claim> = {}) {
  const destination = new FolderDestination(await openStorage(place));
  try {
    const create = await destination.claim({ ...CLAIM, ...claim }, paths);
    for (const path of paths) {
      const file = await create(path, claim.part ?? 0);
      await file.append(Buffer.from(text), 0);
      await file.close();
    }
    await destination.commit();
  } finally {
    await destination.release();
  }
}

/** The text of every file, by path, but for the records of ownership. */
export async function textsAt(place: string): Promise<Record<string, string>> {
  const storage = await openStorage(place);
  const texts = {};
  for (const { path, size } of await storage.listBelow("", ({ path }) => path !== ".lakeproof")) {
    texts[path] = new TextDecoder().decode(await storage.read(path, 0, size));
  }
  return texts;
}
