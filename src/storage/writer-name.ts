import { existsSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { errorCode } from "./file-system.ts";

// Unfinished work carries the name of the process that began it, so that a later run can tell whether it is abandoned.

const PROCESS_NAMESPACE = "/proc/self/ns/pid";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const WRITER_NAME = /^(?<machine>\w*)-(?<processId>\d+)(-|$)/;

/** Where process ids mean the same as here. Containers may share a host name and not their ids. */
function machineName(): string {
  const namespace = existsSync(PROCESS_NAMESPACE) ? readlinkSync(PROCESS_NAMESPACE) : "";
  return `${hostname()}${namespace}`.replace(/\W/g, "_");
}

/** This process, or a group of them, which counts as another machine. Callers add `-` and a word of their own. */
export function writerName(group?: string): string {
  if (group !== undefined) return `group_${group.replace(/\W/g, "_")}-0`;
  return `${machineName()}-${process.pid}`;
}

export function randomWord(): string {
  return [Math.random(), Math.random()].map((share) => Math.floor(share * 2 ** 50).toString(36)).join("");
}

/** Whether the process with which a name starts still runs, or undefined if it ran on another machine. */
export function isRunning(name: string): boolean | undefined {
  const writer = WRITER_NAME.exec(name)?.groups;
  if (writer?.machine !== machineName()) return undefined;
  try {
    return process.kill(Number(writer.processId), 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

/** `lastChange` is asked only about work from another machine. */
export function isAbandoned(name: string, lastChange: () => number): boolean {
  return !(isRunning(name) ?? Date.now() - lastChange() < ABANDONED_AFTER_MS);
}

export function isOfGroup(writer: string, group: string | undefined): boolean {
  return group !== undefined && writer === writerName(group);
}
