import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { errorCode } from "./file-system.ts";

// Hadoop, Spark and PyArrow skip names that start with a dot.
const PREFIX = ".lakeproof-staging";
const NAME = /^\.lakeproof-staging-(?<machine>.*)-(?<processId>\d+)-\w{6}$/;
const PROCESS_NAMESPACE = "/proc/self/ns/pid";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Where process ids mean the same as here. Containers may share a host name and not their ids. */
function machineName(): string {
  const namespace = existsSync(PROCESS_NAMESPACE) ? readlinkSync(PROCESS_NAMESPACE) : "";
  return `${hostname()}${namespace}`.replace(/\W/g, "_");
}

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

function isAbandoned(folder: string, machine: string, processId: number): boolean {
  if (machine === machineName()) return !isRunning(processId);
  const paths = [folder, ...readdirSync(folder).map((name) => join(folder, name))];
  return paths.every((path) => Date.now() - statSync(path).mtimeMs > ABANDONED_AFTER_MS);
}

/** Removes what killed runs left in `parent`, and nothing of a run that is still going. */
export function removeAbandonedStaging(parent: string): void {
  for (const name of readdirSync(parent)) {
    const owner = NAME.exec(name)?.groups;
    if (!owner) continue;
    const folder = join(parent, name);
    try {
      if (isAbandoned(folder, owner.machine!, Number(owner.processId))) rmSync(folder, { recursive: true });
    } catch (error) {
      // Another run got there first, or the folder is another user's.
      if (!["ENOENT", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) throw error;
    }
  }
}

export function createStagingFolder(parent: string): string {
  mkdirSync(parent, { recursive: true });
  removeAbandonedStaging(parent);
  return mkdtempSync(join(parent, `${PREFIX}-${machineName()}-${process.pid}-`));
}
