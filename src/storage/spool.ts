import { createReadStream, createWriteStream, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { badOption } from "../base/error.ts";
import { localPathOf } from "./address.ts";
import { attempt, explainFailure } from "./file-system.ts";

export const STANDARD_INPUT = "-";

/** A copy of a stream on disk, since readers need to seek. */
export interface Spool {
  path: string;
  /** The stream as messages name it. */
  name: string;
  remove(): void;
}

function isPipe(place: string): boolean {
  if (localPathOf(place) !== place) return false;
  const status = attempt(`read ${place}`, () => statSync(place, { throwIfNoEntry: false }));
  return status !== undefined && (status.isFIFO() || status.isSocket());
}

/** Copies standard input or a named pipe to a private temporary file. Any other place needs no copy. */
export async function spoolStream(place: string, signal?: AbortSignal): Promise<Spool | undefined> {
  const isStandard = place === STANDARD_INPUT;
  if (!isStandard && !isPipe(place)) return undefined;
  if (isStandard && process.stdin.isTTY) {
    throw badOption("Standard input is a terminal. Pipe a file into it, or give the file's path.");
  }
  const name = isStandard ? "standard input" : place;
  const action = `copy ${name} to ${tmpdir()}`;
  const folder = attempt(action, () => mkdtempSync(join(tmpdir(), "lakeproof-")));
  const path = join(folder, "input");
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    await pipeline(isStandard ? process.stdin : createReadStream(place), createWriteStream(path), { signal });
    return { path, name, remove };
  } catch (error) {
    remove();
    signal?.throwIfAborted();
    throw explainFailure(action, error);
  }
}
