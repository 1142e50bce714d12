import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { suggest } from "../../schema/suggest.ts";
import { openStorage } from "../../storage/open.ts";
import type { Entry } from "../../storage/storage.ts";
import { plannerOf } from "../scan/planners.ts";
import type { VerifyOptions } from "./options.ts";

const STANDARD_INPUT = "-";
/** A format's, and then perhaps a codec's. */
const EXTENSIONS = /\.\w+(\.gz|\.zst)?$/i;

export interface TablePlace {
  /** Which of the spec's tables. */
  index: number;
  /** What the place calls the table. */
  name: string;
  place: string;
}

function isEntryOf(table: string, { path, isFolder }: Entry): boolean {
  const name = posix.basename(path);
  return (isFolder ? name : name.replace(EXTENSIONS, "")) === table;
}

/** For each table, the files or folders of its name that lie directly in the target. */
async function placesByName(target: string, names: string[], options: VerifyOptions): Promise<string[][]> {
  if (target === STANDARD_INPUT || (await plannerOf(target, options))) return names.map(() => []);
  const storage = await openStorage(target);
  const entries = (await storage.stat(""))?.isFolder ? await storage.list("") : [];
  return names.map((name) =>
    entries.filter((entry) => isEntryOf(name, entry)).map(({ path }) => storage.locate(path)),
  );
}

function onlyPlace(target: string, name: string, places: string[]): string {
  if (places.length === 1) return places[0]!;
  throw new LakeproofError(
    places.length === 0
      ? `${target} holds no file or folder named ${name}. To verify one of the spec's tables alone, name it with --table.`
      : `${target} holds ${name} more than once: ${places.join(", ")}. Verify one of them, with --table ${name}.`,
  );
}

/** The tables to verify, and where each lies. */
export async function placeTables(
  target: string,
  names: string[],
  options: VerifyOptions,
): Promise<TablePlace[]> {
  const { table } = options;
  if (names.length === 1) {
    const name = table ?? names[0]!;
    // A database may call the one table otherwise.
    if (name === names[0] || (await plannerOf(target, options))) return [{ index: 0, name, place: target }];
  }
  if (table !== undefined && !names.includes(table)) {
    throw new LakeproofError(`The spec has no table "${table}". ${suggest(table, names)}`);
  }
  const places = await placesByName(target, names, options);
  if (table === undefined)
    return names.map((name, index) => ({ index, name, place: onlyPlace(target, name, places[index]!) }));
  const index = names.indexOf(table);
  const holdsOthers = places.some((found, other) => other !== index && found.length > 0);
  return [{ index, name: table, place: holdsOthers ? onlyPlace(target, table, places[index]!) : target }];
}
