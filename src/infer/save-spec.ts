import { existsSync, lstatSync, realpathSync } from "node:fs";
import { conflict, refuse } from "../base/error.ts";
import { option, refuseOption } from "../base/options.ts";
import { localPathOf, splitPlace } from "../storage/address.ts";
import { attempt } from "../storage/file-system.ts";
import { liesWithinAny, openStorage } from "../storage/open.ts";
import { standardOutput } from "../storage/standard-output.ts";
import { writeWholeFile } from "../storage/storage.ts";
import { STANDARD_OUTPUT } from "../write/options.ts";
import type { InferOptions } from "./options.ts";

/** What stands where the spec is to go. */
interface Obstacle {
  isPlainFile: boolean;
  isSource: boolean;
}

function localObstacle(path: string, source: string | undefined): Obstacle | undefined {
  const existing = attempt(`write ${path}`, () => lstatSync(path, { throwIfNoEntry: false }));
  if (!existing?.isFile()) return existing && { isPlainFile: false, isSource: false };
  const isSource = source !== undefined && existsSync(source) && realpathSync(source) === realpathSync(path);
  return { isPlainFile: true, isSource };
}

async function obstacleAt(
  output: string,
  source: string,
  signal?: AbortSignal,
): Promise<Obstacle | undefined> {
  const [path, sourcePath] = [localPathOf(output), localPathOf(source)];
  if (path !== undefined) return localObstacle(path, sourcePath);
  const existing = await (await openStorage(output, signal)).stat("");
  if (!existing) return undefined;
  const isSource = sourcePath === undefined && (await liesWithinAny(source, [output]));
  return { isPlainFile: !existing.isFolder, isSource };
}

/** A spec is edited by hand, so not even one that lakeproof wrote is replaced unasked. */
export async function checkOutput(
  sources: string[],
  { output = STANDARD_OUTPUT, overwrite, signal }: InferOptions,
): Promise<void> {
  if (output === STANDARD_OUTPUT) {
    if (overwrite)
      refuseOption("overwrite", `has nothing to replace. Give ${option("output", "FILE")}, or leave it out.`);
    return;
  }
  if (/^$|[/\\]$/.test(output)) refuseOption("output", "names the spec's file. Give one, such as spec.json.");
  const obstacles = await Promise.all(sources.map((source) => obstacleAt(output, source, signal)));
  const [existing] = obstacles;
  if (!existing) return;
  if (!existing.isPlainFile) refuse(`${output} is not a plain file. Give a file's name, such as spec.json.`);
  if (obstacles.some((each) => each?.isSource))
    refuse(`${output} is the source. Give the spec another name.`);
  if (!overwrite)
    throw conflict(
      `${output} is already there. Choose another name, or replace it with ${option("overwrite")}.`,
      { file: output },
    );
}

export async function saveSpec(text: string, sources: string[], options: InferOptions): Promise<void> {
  const { output, signal } = options;
  signal?.throwIfAborted();
  const bytes = Buffer.from(text);
  if (output === STANDARD_OUTPUT) {
    await standardOutput(signal).append(bytes, 0);
  } else if (output !== undefined) {
    // A large folder takes a while to read, and the file may have come since.
    await checkOutput(sources, options);
    const { folder, name } = splitPlace(output);
    await writeWholeFile(await openStorage(folder, signal), name, bytes);
  }
}
