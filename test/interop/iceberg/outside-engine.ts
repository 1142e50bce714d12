import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { entryTypeOf } from "../../../src/batch/literals.ts";
import { orderOf } from "../../../src/schema/layout.ts";
import { type DataType, isNested, type Literal } from "../../../src/schema/types.ts";
import { contentsAt, type WrittenTable, writeTable } from "../../iceberg/written-table.ts";
import { type Exact, exactOf } from "../../support/exact-values.ts";

export interface Case {
  spec: object;
  /** Columns that the engine cannot filter by. */
  unfiltered?: RegExp;
  /** The engine does not append to this table. */
  isReadOnly?: boolean;
}

/** Compares a column with its value in one row, or asks for its nulls. */
interface Filter {
  column: string;
  operator: "equal" | "less" | "atLeast" | "isNull";
  row: number;
}

interface Contents {
  names: string[];
  /** With the rows in the order of their ids. */
  columns: Exact[][];
}

interface Findings {
  error?: string;
  snapshots: Contents[];
  current: Contents;
  /** For each filter, the ids of the rows that pass. */
  filtered: number[][];
  /** After the engine has appended the first row again. */
  idsAfterAppend?: number[];
  /** For a table of version 3 with changes: the rows of each snapshot, of which the last is the engine's append. */
  lineage?: [id: number, rowId: number, lastUpdated: number][][];
}

export type Outcome = WrittenTable & Case & { filters: Filter[]; findings: Findings };

function compare(first: Literal, second: Literal): number {
  if (typeof first === "string" || first instanceof Uint8Array)
    return Buffer.compare(Buffer.from(first), Buffer.from(second as string));
  return Number(first! > second!) - Number(first! < second!);
}

const PASSES = {
  equal: (order: number) => order === 0,
  less: (order: number) => order < 0,
  atLeast: (order: number) => order >= 0,
};

/** On every column with an order, by its oldest value and by its newest. */
function filtersOf({ table }: WrittenTable, { unfiltered }: Case): Filter[] {
  const { fields, rows } = contentsAt(table);
  return fields.flatMap(({ name: column, type }, index): Filter[] => {
    if (isNested(type) || !orderOf(type) || unfiltered?.test(column)) return [];
    const isFilled = (row: Literal[]) => row[index] !== null;
    const [oldest, newest] = [rows.findIndex(isFilled), rows.findLastIndex(isFilled)];
    const equalities = [oldest, newest].map((row): Filter => ({ column, operator: "equal", row }));
    // Java orders UUIDs as signed numbers.
    if (type.kind === "uuid") return equalities;
    return [
      ...equalities,
      { column, operator: "less", row: newest },
      { column, operator: "atLeast", row: oldest },
      { column, operator: "isNull", row: oldest },
    ];
  });
}

/** Writes each case's table, and has an engine read them all in one run. It is given the file of requests. */
export async function askEngine(
  folder: string,
  cases: Record<string, Case>,
  engine: (requests: string) => Promise<string>,
): Promise<Record<string, Outcome>> {
  const asked = [];
  for (const [name, one] of Object.entries(cases)) {
    const written = await writeTable(folder, name.replaceAll(" ", "_"), one.spec);
    asked.push({ name, ...one, ...written, filters: filtersOf(written, one) });
  }
  const requests = asked.map(({ folder, filters, isReadOnly }) => ({
    folder,
    filters,
    appends: !isReadOnly,
  }));
  writeFileSync(join(folder, "requests.json"), JSON.stringify(requests));
  const findings: Findings[] = JSON.parse(await engine(join(folder, "requests.json")));
  return Object.fromEntries(asked.map((one, index) => [one.name, { ...one, findings: findings[index]! }]));
}

/** A map's entries have no order. */
function withSortedMaps(type: DataType, value: Exact): Exact {
  if (!Array.isArray(value)) return value;
  if (type.kind === "struct")
    return value.map((each, index) => withSortedMaps(type.fields[index]!.type, each));
  const entries = value.map((entry) => withSortedMaps(entryTypeOf(type as never), entry));
  return type.kind === "map" ? entries.toSorted() : entries;
}

function expectContents({ table }: Outcome, found: Contents, ordinal?: number): void {
  const { fields, rows } = contentsAt(table, ordinal);
  expect(found.names).toEqual(fields.map(({ name }) => name));
  for (const [index, { name, type }] of fields.entries()) {
    const wanted = rows.map((row) => withSortedMaps(type, exactOf(row[index]!)));
    const read = found.columns[index]!.map((value) => withSortedMaps(type, value));
    expect(read, `${name} at snapshot ${ordinal}`).toEqual(wanted);
  }
}

/** The engine found the spec's rows at each snapshot, at the end, under each filter, and after its own append. */
export function expectSameTable(outcome: Outcome): void {
  const { table, filters, findings, isReadOnly } = outcome;
  expect(findings.error).toBeUndefined();
  expect(findings.snapshots).toHaveLength(table.history!.appends.length);
  for (const [index, found] of findings.snapshots.entries()) expectContents(outcome, found, index + 1);
  expectContents(outcome, findings.current);

  const { fields, rows } = contentsAt(table);
  const ids = rows.map(([id]) => Number(id));
  for (const [index, { column, operator, row }] of filters.entries()) {
    const values = rows.map((each) => each[fields.findIndex(({ name }) => name === column)]!);
    const passes = (value: Literal) =>
      operator === "isNull"
        ? value === null
        : value !== null && PASSES[operator](compare(value, values[row]!));
    const wanted = ids.filter((_, place) => passes(values[place]!));
    expect(findings.filtered[index], `${column} ${operator} ${exactOf(values[row]!)}`).toEqual(wanted);
  }
  if (!isReadOnly) expect(findings.idsAfterAppend).toEqual([ids[0], ...ids]);
}
