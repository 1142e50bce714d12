import { posix } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { suggest } from "../../schema/suggest.ts";
import { openStorage } from "../../storage/open.ts";
import { STANDARD_INPUT } from "../../storage/spool.ts";
import type { Entry } from "../../storage/storage.ts";
import { plannerOf } from "../scan/planners.ts";
import type { VerifyOptions } from "./options.ts";

const HIDDEN = /^(\.|_[^=]*$)/;
/** A format's, and then perhaps a codec's. */
const EXTENSIONS = /\.\w+(\.gz|\.zst)?$/i;

export interface TablePlace {
  /** Which of the spec's tables. */
  index: number;
  /** What the place calls the table. */
  name: string;
  /** Absent if the target has other tables of the spec, but not this one. */
  place?: string;
}

function isEntryOf(table: string, { path, isFolder }: Entry): boolean {
  const name = posix.basename(path);
  return (isFolder ? name : name.replace(EXTENSIONS, "")) === table;
}

/** What lies directly in the target, if that is a plain folder. */
async function entriesIn(target: string, options: VerifyOptions): Promise<(Entry & { place: string })[]> {
  if (target === STANDARD_INPUT || (await plannerOf(target, options))) return [];
  const storage = await openStorage(target, options.signal);
  const entries = (await storage.stat(""))?.isFolder ? await storage.list("") : [];
  return entries
    .filter(({ path }) => !HIDDEN.test(path))
    .map((entry) => ({ ...entry, place: storage.locate(entry.path) }));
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
  if (names.length === 1 && table !== undefined && (await plannerOf(target, options))) {
    // A database may call the one table otherwise.
    return [{ index: 0, name: table, place: target }];
  }
  if (table !== undefined && !names.includes(table)) {
    throw new LakeproofError(`The spec has no table "${table}". ${suggest(table, names)}`);
  }
  const entries = await entriesIn(target, options);
  const places = names.map((name) =>
    entries.filter((entry) => isEntryOf(name, entry)).map(({ place }) => place),
  );
  const name = table ?? (names.length === 1 ? names[0] : undefined);
  if (name === undefined) {
    const holdsAny = places.some((found) => found.length > 0);
    return names.map((each, index) => {
      const isLost = holdsAny && places[index]!.length === 0;
      return { index, name: each, place: isLost ? undefined : onlyPlace(target, each, places[index]!) };
    });
  }
  const index = names.indexOf(name);
  const holdsOthers = places.some((found, other) => other !== index && found.length > 0);
  if (holdsOthers) return [{ index, name, place: onlyPlace(target, name, places[index]!) }];
  // Whatever else lies in the folder counts as rows of the table, and so must not be passed over.
  const [sole] = entries.length === 1 && entries[0]!.isFolder ? places[index]! : [];
  return [{ index, name, place: sole ?? target }];
}
