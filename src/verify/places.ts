import { posix } from "node:path";
import { badOption, notFound } from "../base/error.ts";
import { option } from "../base/options.ts";
import { suggest } from "../base/suggest.ts";
import { isHidden, mayHoldRows, noteHidden, noteUnread } from "../scan/files/hidden-files.ts";
import { deltaTableAround, refuseTableAround, refuseTableRoot } from "../scan/files/table-formats.ts";
import { describeNotes } from "../scan/notes.ts";
import { type OpenDatabase, readingOf, type ScanRegistries } from "../scan/reading.ts";
import { openStorage } from "../storage/open.ts";
import { refuseUnfinished } from "../storage/publish/unfinished.ts";
import { STANDARD_INPUT } from "../storage/spool.ts";
import type { Entry } from "../storage/storage.ts";
import { batchName } from "../write/parts.ts";
import type { VerifyOptions } from "./options.ts";

/** A format's, and then perhaps a codec's. */
const EXTENSIONS = /\.\w+(\.gz|\.zst)?$/i;
const BATCH_ENTRY = /^batch-\d{5}\b/;

export interface TablePlace {
  /** Which of the names that were sought. */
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

function onlyPlace(target: string, name: string, places: string[]): string {
  if (places.length === 1) return places[0]!;
  throw notFound(
    places.length === 0
      ? `${target} holds no file or folder named ${name}. To verify one of the spec's tables alone, name it with ${option("table")}.`
      : `${target} holds ${name} more than once: ${places.join(", ")}. Verify one of them, with ${option("table")} ${name}.`,
  );
}

/** `entries` are those that lie directly in the target and are not hidden. */
function choosePlaces(
  target: string,
  entries: (Entry & { place: string })[],
  names: string[],
  { table, settings, batch }: VerifyOptions,
): TablePlace[] {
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
  // The tables that have no part in a batch may lie beside this one.
  const isNamed = (settings ?? batch) !== undefined && places[index]!.length > 0;
  if (holdsOthers || isNamed) return [{ index, name, place: onlyPlace(target, name, places[index]!) }];
  // Whatever else lies in the folder counts as rows of the table, and so must not be passed over.
  const [sole] = entries.length === 1 && entries[0]!.isFolder ? places[index]! : [];
  return [{ index, name, place: sole ?? target }];
}

/** A feed's folder holds the other batches too. Any other place is taken to hold the chosen batch alone. */
async function placeOfBatch(place: string, { batch, signal }: VerifyOptions): Promise<string> {
  if (batch === undefined) return place;
  const storage = await openStorage(place, signal);
  const entries = (await storage.stat(""))?.isFolder ? await storage.list("") : [];
  const own = entries.filter((entry) => isEntryOf(batchName(batch), entry));
  if (own.length === 1) return storage.locate(own[0]!.path);
  if (own.length > 0 || !entries.some(({ path }) => BATCH_ENTRY.test(path))) return place;
  throw notFound(`${place} holds other batches, but not ${batchName(batch)}.`);
}

function deltaFileNote(file: string, table: string): string {
  return `${file} was read as a plain file. It lies in a Delta Lake table, whose log may have deleted its rows: to verify the table, give ${table}.`;
}

/** The tables to verify, where each lies, and notes on what else the target holds. Close the database after use. */
export async function placeTables(
  registries: ScanRegistries,
  target: string,
  names: string[],
  options: VerifyOptions,
): Promise<{ places: TablePlace[]; notes: string[]; database?: OpenDatabase }> {
  const { table, signal } = options;
  const { isPlainFiles, openDatabase } = await readingOf(registries, target, options);
  if (!isPlainFiles && names.length === 1 && table !== undefined) {
    // A database may call the one table otherwise.
    return { places: [{ index: 0, name: table, place: target }], notes: [] };
  }
  if (table !== undefined && !names.includes(table)) {
    throw badOption(`The spec has no table "${table}". ${suggest(table, names)}`);
  }
  const database = table === undefined && names.length > 1 && (await openDatabase?.(target, names, options));
  if (database) {
    // Where all are missing, the address is likely wrong, and reading the first says so.
    const isLost = (name: string) => database.names.length > 0 && !database.names.includes(name);
    const places = names.map((name, index) => ({ index, name, place: isLost(name) ? undefined : target }));
    return { places, notes: [], database };
  }
  if (!isPlainFiles || target === STANDARD_INPUT)
    return { places: choosePlaces(target, [], names, options), notes: [] };

  const storage = await openStorage(target, signal);
  const root = await storage.stat("");
  const entries = root?.isFolder ? await storage.list("") : [];
  await refuseTableRoot(storage, entries);
  const visible = entries.filter((entry) => !isHidden(entry));
  const located = visible.map((entry) => ({ ...entry, place: storage.locate(entry.path) }));
  const places = choosePlaces(target, located, names, options);
  const isWhole = places[0]!.place === target;
  for (const each of places) each.place &&= await placeOfBatch(each.place, options);
  const delta = root && !root.isFolder && (await deltaTableAround(target, signal));
  if (delta) return { places, notes: [deltaFileNote(target, delta.root!)] };
  // The scan of a whole folder gives its own notes.
  if (isWhole) return { places, notes: [] };
  await refuseTableAround(target, signal);
  await refuseUnfinished(target, entries.filter(isHidden), signal);
  const others = visible.filter(
    (entry) => mayHoldRows(entry) && !names.some((name) => isEntryOf(name, entry)),
  );
  const notes = [
    ...noteUnread(
      storage,
      others,
      `no table of the ${options.settings === undefined ? "spec" : "settings"} has such a name`,
    ),
    ...(await noteHidden(storage, entries.filter(isHidden))),
  ];
  return { places, notes: describeNotes(notes) };
}
