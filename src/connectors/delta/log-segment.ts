import { posix } from "node:path";
import { badInput, badOption } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import type { Entry, Storage } from "../../storage/storage.ts";
import { LOG_FOLDER } from "./recognise.ts";

// "File Types" in PROTOCOL.md. `_last_checkpoint` is only a hint and may be stale, so the listing alone decides.

const COMMIT = /^(\d{20})(?:\.(\d{20})\.compacted)?\.json$/;
const CHECKPOINT = /^(\d{20})\.checkpoint\.(?:(?:\d{10}\.(\d{10})\.)?parquet|[^.]+\.(?:json|parquet))$/;
const VERSION_DIGITS = 20;

/** A commit, or the compaction of several. */
export interface Commit extends Entry {
  first: number;
  last: number;
}

interface Checkpoint {
  version: number;
  partCount: number;
  parts: Entry[];
}

/** The files of the log that make up one version. */
export interface LogSegment {
  version: number;
  isLatest: boolean;
  /** The parts of the newest complete checkpoint up to that version. None if there is no such checkpoint. */
  checkpoint: Entry[];
  /** What follows the checkpoint, in order. */
  commits: Commit[];
}

function commitsAmong(entries: Entry[]): Commit[] {
  return entries.flatMap((entry) => {
    const [, first, last = first] = COMMIT.exec(posix.basename(entry.path)) ?? [];
    const commit = { ...entry, first: Number(first), last: Number(last) };
    return commit.first <= commit.last ? commit : [];
  });
}

/** A writer that failed may have left an empty file, or only some of the parts. */
function checkpointsAmong(entries: Entry[]): Checkpoint[] {
  const found = new Map<string, Checkpoint>();
  for (const entry of entries) {
    const [name, version, partCount] = CHECKPOINT.exec(posix.basename(entry.path)) ?? [];
    if (name === undefined || entry.size === 0) continue;
    const key = partCount ? `${version} of ${partCount}` : name;
    if (!found.has(key))
      found.set(key, { version: Number(version), partCount: Number(partCount ?? 1), parts: [] });
    found.get(key)!.parts.push(entry);
  }
  return [...found.values()];
}

function chooseVersion(place: string, snapshot: string | bigint | undefined, latest: number): number {
  if (snapshot === undefined) return latest;
  if (/^\d+$/.test(String(snapshot)) && Number(snapshot) <= latest) return Number(snapshot);
  throw badOption(
    `${option("snapshot")}: The Delta Lake table ${place} has no version "${snapshot}". Give a number up to ${latest}.`,
    "snapshot",
  );
}

/** The fewest files that lead from `start` to `version`. */
function chainOf(storage: Storage, commits: Commit[], start: number, version: number): Commit[] {
  const reached = new Map<number, { commit: Commit; steps: number }>();
  let furthest = start - 1;
  for (const commit of commits) {
    const before = commit.first === start ? 0 : reached.get(commit.first - 1)?.steps;
    if (before === undefined || commit.last > version) continue;
    if (before + 1 < (reached.get(commit.last)?.steps ?? Infinity))
      reached.set(commit.last, { commit, steps: before + 1 });
    furthest = Math.max(furthest, commit.last);
  }
  if (furthest < version) {
    const file = storage.locate(`${LOG_FOLDER}/${String(furthest + 1).padStart(VERSION_DIGITS, "0")}.json`);
    throw badInput(
      `The Delta Lake table's log has a gap: version ${version} needs ${file}, which is missing. It has expired or was not copied.`,
      { file },
    );
  }
  const chain: Commit[] = [];
  for (let last = version; last >= start; last = chain.at(-1)!.first - 1)
    chain.push(reached.get(last)!.commit);
  return chain.reverse();
}

/** Gives the log's files whose names pass a test. On disk, only those cost a `stat`. */
async function listLog(storage: Storage): Promise<(isWanted: (name: string) => boolean) => Promise<Entry[]>> {
  const names = storage.names?.(LOG_FOLDER);
  const listed = names ? [] : await storage.list(LOG_FOLDER);
  return async (isWanted) => {
    const entries = names
      ? await storage.statAll(names.filter(isWanted).map((name) => `${LOG_FOLDER}/${name}`))
      : listed.filter(({ path }) => isWanted(posix.basename(path)));
    return entries.filter(({ isFolder }) => !isFolder);
  };
}

/** Every single commit that the log still has, oldest first. */
export async function findHistory(storage: Storage): Promise<Commit[]> {
  const filesNamed = await listLog(storage);
  return commitsAmong(await filesNamed((name) => COMMIT.test(name))).filter(
    ({ first, last }) => first === last,
  );
}

export async function findLogSegment(
  storage: Storage,
  place: string,
  snapshot: string | bigint | undefined,
): Promise<LogSegment> {
  const filesNamed = await listLog(storage);
  const checkpoints = checkpointsAmong(await filesNamed((name) => CHECKPOINT.test(name)));
  const checkpoint = checkpoints.findLast(
    ({ version, parts, partCount }) => version <= Number(snapshot ?? Infinity) && parts.length === partCount,
  );
  const start = (checkpoint?.version ?? -1) + 1;
  const commits = commitsAmong(
    await filesNamed((name) => {
      const match = COMMIT.exec(name);
      return match !== null && Number(match[2] ?? match[1]) >= start;
    }),
  );
  // Even a part of a checkpoint proves that its version was committed.
  const latest = commits.reduce((most, { last }) => Math.max(most, last), checkpoints.at(-1)?.version ?? -1);
  if (latest < 0) {
    throw badInput(
      `${storage.locate(LOG_FOLDER)} belongs to a Delta Lake table, but holds no commit. Its first write has not finished, or the log was not copied.`,
    );
  }
  const version = chooseVersion(place, snapshot, latest);
  return {
    version,
    isLatest: version === latest,
    checkpoint: checkpoint?.parts ?? [],
    commits: chainOf(storage, commits, start, version),
  };
}
