import type { Batch } from "../batch/vector.ts";
import { sliceBatch } from "../batch/weigh.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Gatherer } from "../formats/reader.ts";
import type { Literal } from "../schema/types.ts";
import type { FilePart, StoredFile } from "./scan.ts";
import { loadSmallFile, mayFollow } from "./small-files.ts";

/** Gathering ignores statistics, which rule out a larger file sooner than it is decoded. */
const LARGEST_UNPRUNED_FILE = 1 << 14;
/** Few enough that they stay in the processor's cache until they are decoded. */
const MOST_BYTES = 1 << 20;

/** The rows of consecutive files that share their constants. */
export interface GatheredRun {
  files: StoredFile[];
  batch: Batch;
}

type Constants = Pick<StoredFile, "constants" | "identities">;

function areEqual<Key>(first?: Map<Key, Literal>, second?: Map<Key, Literal>): boolean {
  if (first === second) return true;
  if (!first || first.size !== second?.size) return false;
  return [...first].every(([key, value]) => Object.is(second.get(key), value));
}

export function shareConstants(first: Constants, second: Constants): boolean {
  return areEqual(first.constants, second.constants) && areEqual(first.identities, second.identities);
}

/** An identity may stand in for a stored column, so files with other ones may need other columns. */
function identityIdsOf({ identities }: StoredFile): string {
  return identities ? [...identities.keys()].join() : "";
}

/** The files from `start` on that the reader of `model` may gather. If the filter pruned that, it may well prune them. */
export function filesToGather(
  model: StoredFile,
  parts: FilePart[],
  start: number,
  isPruned: boolean,
): StoredFile[] {
  const identityIds = identityIdsOf(model);
  const files: StoredFile[] = [];
  for (let index = start, bytes = 0; index < parts.length && bytes < MOST_BYTES; index++) {
    const { file, splits } = parts[index]!;
    if (splits || !("path" in file) || file.deletes || !mayFollow(model, file)) break;
    if (identityIdsOf(file) !== identityIds || (isPruned && file.byteLength > LARGEST_UNPRUNED_FILE)) break;
    files.push(file);
    bytes += file.byteLength;
  }
  return files;
}

/** The stored rows of as many of the first files as the gatherer takes, in the scratch arena. */
export async function gatherFiles(
  workspace: Workspace,
  gatherer: Gatherer,
  files: StoredFile[],
): Promise<GatheredRun[]> {
  const runs: { files: StoredFile[]; start: number; end: number }[] = [];
  for (const file of files) {
    const bytes = loadSmallFile(workspace, file);
    const rowCount = bytes && gatherer.add(bytes);
    if (rowCount === undefined) break;
    const last = runs.at(-1);
    if (last && shareConstants(last.files[0]!, file)) {
      last.files.push(file);
      last.end += rowCount;
    } else {
      const start = last?.end ?? 0;
      runs.push({ files: [file], start, end: start + rowCount });
    }
  }
  const all = runs.length > 0 ? await gatherer.finish() : undefined;
  return all
    ? runs.map(({ files, start, end }) => ({ files, batch: sliceBatch(all, start, end - start) }))
    : [];
}
