import { option } from "../base/options.ts";
import { isRecord } from "../schema/written.ts";
import { followChangingParents } from "./changes/foreign-keys.ts";
import { readChanges } from "./changes/read-changes.ts";
import { ColumnReader, type TableScope } from "./column-values.ts";
import type { Dataset, Overrides } from "./dataset.ts";
import type { DirtyKeys } from "./dirty/keys.ts";
import { planDirt } from "./dirty/plan.ts";
import { planEdges } from "./edges/plan.ts";
import { everyColumnOf } from "./facts.ts";
import { checkKeyInHistory } from "./history/batches.ts";
import { readHistory } from "./history/read-history.ts";
import { type Checked, isGiven, readKeys } from "./keys.ts";
import { DEFAULT_SEED, overrideWriterOptions, parseSeed } from "./overrides.ts";
import type { Place } from "./problems.ts";
import { SPEC_KEYS, TABLE_KEYS } from "./spec-keys.ts";
import { checkName, checkRowSize, declareTable } from "./table.ts";
import { readWriterOptions } from "./writer-options.ts";

type SpecKeys = Checked<typeof SPEC_KEYS>;
type DeclaredTable = TableScope & { dirty?: DirtyKeys };

/** Tables take what they do not state from the top level. */
function declareTables(spec: SpecKeys, overrides: Overrides, place: Place): DeclaredTable[] {
  for (const key of (["columns", "numRows", "iceberg", "changes"] as const).filter((each) => each in spec)) {
    place.at(key).report(`"${key}" cannot take effect beside "tables". Move it into a table.`);
  }
  const tables = spec.tables ?? [];
  if (tables.length > 1 && overrides.rowCount !== undefined) {
    place
      .at("tables")
      .report(
        `Each of several tables has its own number of rows. Use ${option("scale")} in place of ${option("rowCount")} or ${option("size")}.`,
      );
  }
  if (overrides.scale !== undefined && tables.every((table) => isRecord(table) && table.scales === false)) {
    place
      .at("tables")
      .report(`${option("scale")} cannot take effect, as every table has "scales": false. Leave it out.`);
  }
  // Some file systems ignore letter case.
  const names = new Set<string>();
  return tables.flatMap((content, index) => {
    const tablePlace = place.at("tables", index);
    const keys = readKeys(TABLE_KEYS, content, "A table", tablePlace);
    if (!keys) return [];
    const { name = `#${index + 1}` } = keys;
    if (!isGiven(content, "name")) tablePlace.report('The name is missing. Add "name".');
    if (!isGiven(content, "columns")) tablePlace.report('The table has no columns. Add "columns".');
    if (names.has(name.toLowerCase()))
      tablePlace.at("name").report(`The name "${name}" is used twice. Rename one.`);
    names.add(name.toLowerCase());
    checkName(name, tablePlace.at("name"));
    const inherited = { defaultNullRatio: spec.defaultNullRatio, ...keys, name };
    return [{ ...declareTable(inherited, overrides, tablePlace, [name]), dirty: keys.dirty }];
  });
}

export function readSpec(
  content: unknown,
  defaultName: string,
  overrides: Overrides,
  place: Place,
): Omit<Dataset, "format"> | undefined {
  const keys = readKeys(SPEC_KEYS, content, "A spec", place);
  if (!keys) return undefined;
  const hasTables = isGiven(content, "tables");
  if (!hasTables && !isGiven(content, "columns")) place.report('The spec has no columns. Add "columns".');
  const name = keys.name ?? defaultName;
  checkName(name, place.at("name"));
  const ownSeed = place.at("seed").attempt(() => parseSeed(keys.seed ?? DEFAULT_SEED));
  const seed = overrides.seed ?? ownSeed ?? DEFAULT_SEED;
  const { numRows, defaultNullRatio, columns, iceberg, changes } = keys;
  const declared: DeclaredTable[] = hasTables
    ? declareTables(keys, overrides, place)
    : [declareTable({ name, numRows, defaultNullRatio, columns, iceberg, changes }, overrides, place, [])];

  const reader = new ColumnReader(declared);
  const tables = declared
    .map((table) => ({ ...table, columns: table.members.map((member) => reader.read(member, table)) }))
    .map((table) => {
      const { columns, declaredChanges } = table;
      const history = readHistory(table, reader, overrides);
      const changes = declaredChanges && readChanges(declaredChanges, columns, history);
      if (history && changes) checkKeyInHistory(history, columns, changes, table.place.at("iceberg"));
      return { ...table, history, changes };
    });
  followChangingParents(tables, (column) => reader.declarations.get(column)!.place);
  const declarationsOf = (table: (typeof tables)[number]) =>
    everyColumnOf(table).map((column) => reader.declarations.get(column)!);
  // Edge cases follow from sound ranges and sizes.
  for (const table of tables) checkRowSize(everyColumnOf(table), declarationsOf(table));
  if (!place.hasProblems) {
    const planned = tables.map((table) => ({ ...table, columns: everyColumnOf(table) }));
    planEdges(reader.declarations, planned, keys.edges || overrides.edges, place.at("edges"));
  }
  const dirtySettings = { seed, shared: keys.dirty, share: overrides.dirty, place };
  const dirts = place.hasProblems
    ? []
    : planDirt(tables, { ...dirtySettings, declarations: reader.declarations });
  const optionsOf = readWriterOptions(keys.writerOptions ?? {}, tables.flatMap(declarationsOf), place);
  return {
    name,
    tables: tables.map((table, index) => ({
      name: table.name,
      seed,
      firstRow: table.firstRow,
      rowCount: table.rowCount,
      columns: table.columns,
      writerOptions: overrideWriterOptions(optionsOf(declarationsOf(table)), overrides),
      ...(dirts[index] && { wantedDirt: dirts[index] }),
      ...(table.history && { history: table.history }),
      ...(table.changes && { changes: table.changes }),
    })),
  };
}
