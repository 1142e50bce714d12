import { LakeproofError } from "../../../schema/error.ts";
import { splitPlace } from "../../../storage/address.ts";
import { openStorage } from "../../../storage/open.ts";
import { writeWholeFile } from "../../../storage/storage.ts";
import type { SpecBenchResult } from "../types.ts";
import { PAGE_START, renderPage } from "./page.ts";

/** Refuses a path at which something other than an earlier report stands. */
export async function checkReportPlace(path: string, overwrite = false): Promise<void> {
  if (/(^-?|[/\\])$/.test(path))
    throw new LakeproofError("--report needs a file's name, such as report.html.");
  const { folder, name } = splitPlace(path);
  const storage = await openStorage(folder);
  const entry = await storage.stat(name);
  if (entry?.isFolder) throw new LakeproofError(`${path} is a folder. Give --report the name of a file.`);
  if (!entry || entry.size === 0 || overwrite) return;
  if (new TextDecoder().decode(await storage.read(entry.path, 0, PAGE_START.length)) === PAGE_START) return;
  throw new LakeproofError(
    `${path} is in the way, and is not a report of lakeproof's. Choose another name, or replace it with --overwrite.`,
  );
}

export async function saveReport(path: string, result: SpecBenchResult, overwrite?: boolean): Promise<void> {
  // The folder may have changed during a long run.
  await checkReportPlace(path, overwrite);
  const { folder, name } = splitPlace(path);
  await writeWholeFile(await openStorage(folder), name, Buffer.from(renderPage(result)));
}
