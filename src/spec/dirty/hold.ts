import { badOption, unsupported } from "../../base/error.ts";
import { option } from "../../base/options.ts";
import { isBinary, isText } from "../../schema/types.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import type { Dataset, Table } from "../dataset.ts";
import { type DirtyKind, type Fault, kindsOf } from "./kinds.ts";

const TEXT_FORMATS: FormatName[] = ["csv", "jsonl", "delimited"];
/** The kinds of faults in text that only some of those formats have. */
const OWN_FORMATS: Partial<Record<DirtyKind, FormatName[]>> = {
  "short-row": ["csv", "delimited"],
  "long-row": ["csv", "delimited"],
  "broken-quotes": ["csv"],
  "broken-json": ["jsonl"],
};

function canHold({ columns }: Table, format: FormatName, { kind, column, text }: Fault): boolean {
  if (text) return (OWN_FORMATS[kind] ?? TEXT_FORMATS).includes(format);
  if (kind !== "null-in-required" || format !== "delimited") return true;
  // Without quotes, a null looks like an empty value.
  const { type } = columns.find(({ field }) => field.name === column)!.field;
  return !isText(type) && !isBinary(type);
}

/** Of the faults that a table is to have, those that a format can hold. */
export function faultsIn(table: Table, format: FormatName): Fault[] {
  return table.wantedDirt?.faults.filter((fault) => canHold(table, format, fault)) ?? [];
}

/** The table with the dirty rows that a format can hold. A required column that gets nulls becomes optional. */
export function withDirt(table: Table, format: FormatName): Table {
  const { wantedDirt, ...clean } = table;
  if (!wantedDirt) return table;
  if (format === "iceberg" || table.history) refuseDirt([table], "an Iceberg table or its history");
  const faults = faultsIn(table, format);
  if (faults.length === 0) {
    const holder = TEXT_FORMATS.find((each) => faultsIn(table, each).length > 0)!;
    throw badOption(
      `${format} can hold none of the dirty rows that ${table.name} could have: ${kindsOf(wantedDirt).join(", ")}. Use ${option("format", holder)}.`,
      "dirty",
    );
  }
  const nulled = faults.filter(({ cell }) => cell?.action === "null").map(({ column }) => column);
  const columns = table.columns.map((column) =>
    nulled.includes(column.field.name) ? { ...column, field: { ...column.field, nullable: true } } : column,
  );
  return { ...clean, columns, dirt: { ...wantedDirt, faults } };
}

/** For tables that were chosen from a spec. */
export function checkShareTakesEffect(tables: Table[], share: number | undefined): void {
  if (!share || tables.some(({ wantedDirt }) => wantedDirt)) return;
  throw badOption(
    `${option("dirty")} leaves ${tables[0]!.name} clean, since other tables refer to it or no listed kind suits it. Give it a "dirty" key of its own.`,
    "dirty",
  );
}

/** Notes on the dirty rows that a user may expect, and does not get. */
export function notesOnDirt({ tables, format }: Dataset): string[] {
  if (!tables.some(({ wantedDirt }) => wantedDirt)) return [];
  return tables.flatMap((table) => {
    const { name, wantedDirt } = table;
    if (!wantedDirt) return [`Table ${name} has no dirty rows. To give it some, add a "dirty" key to it.`];
    const held = kindsOf({ faults: faultsIn(table, format) });
    const omitted = kindsOf(wantedDirt).filter((kind) => wantedDirt.kinds && !held.includes(kind));
    if (omitted.length === 0) return [];
    return [`Table ${name} goes without dirty rows that ${format} cannot hold: ${omitted.join(", ")}.`];
  });
}

/** For a place that takes no dirty rows. */
export function refuseDirt(tables: Table[], place: string): void {
  if (!tables.some(({ wantedDirt }) => wantedDirt)) return;
  throw unsupported(
    `Dirty rows are for files and Kafka, and not for ${place}. Leave out ${option("dirty")} and the spec's "dirty".`,
  );
}
