import { badOption } from "../base/error.ts";
import { refuseAny } from "../base/options.ts";
import type { Registries } from "../connectors/connector.ts";
import { describeNotes } from "../scan/notes.ts";
import { WorkerPool } from "../threads/pool.ts";
import { freeName } from "./draft.ts";
import { applyGuesses } from "./lifelike/apply.ts";
import type { InferOptions, InferResult } from "./options.ts";
import { type Inference, readSource, type Source } from "./read-source.ts";
import { commentsOf } from "./render.ts";
import { describeUnfollowed } from "./unfollowed.ts";
import { writeSpec } from "./write-spec.ts";

async function readSources(inference: Inference, places: string[]): Promise<Source> {
  if (places.length === 1) return readSource(inference, places[0]!);
  const tables: Source["draft"]["tables"] = [];
  for (const place of places) {
    const { draft, isData } = await readSource(inference, place);
    if (!isData) throw badOption("Several sources must all be data. Give a schema or a database alone.");
    tables.push(...draft.tables);
  }
  return { name: "tables", draft: { tables }, isData: true };
}

/** Tables become files, whose names may not tell letter cases apart. */
function nameTablesApart({ draft }: Source): void {
  const taken = new Set<string>();
  for (const table of draft.tables) {
    table.name = freeName(table.name, (name) => taken.has(name.toLowerCase()));
    taken.add(table.name.toLowerCase());
  }
}

export async function inferSpec(
  registries: Registries,
  places: string[],
  options: InferOptions,
): Promise<InferResult> {
  const { profile, extremes, comments = true } = options;
  if (places.length === 0) throw badOption("Give a source: a schema, a data file, a folder or a table.");
  if (profile) refuseAny(["extremes"], options, "the values are learned from the data");
  const pool = new WorkerPool(registries.openers, options);
  const inference: Inference = { registries, pool, options, notes: [], profiles: new Map() };
  try {
    const source = await readSources(inference, places);
    const { name, draft, isData } = source;
    if (isData) nameTablesApart(source);
    if (profile) {
      const { applyProfiles } = await import("./profile/apply.ts");
      applyProfiles(draft, inference.profiles, pool.workspace, isData);
    } else if (!extremes) applyGuesses(draft);
    const notes = [
      ...describeNotes(inference.notes),
      ...describeUnfollowed(draft),
      ...(comments ? [] : commentsOf(draft)),
    ];
    return {
      text: writeSpec(draft, name, comments),
      tables: draft.tables.map((table) => ({ name: table.name, columnCount: table.columns.length })),
      notes: [...new Set(notes)],
    };
  } finally {
    await pool.close();
  }
}
