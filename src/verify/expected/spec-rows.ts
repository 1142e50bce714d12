import { isDeepStrictEqual } from "node:util";
import { sumBy } from "../../base/sum.ts";
import { rowsWithin } from "../../batch/row-source.ts";
import { compileColumn } from "../../generate/compile.ts";
import { createGenerator, type Generator, shapeOf } from "../../generate/generator.ts";
import { walkFields } from "../../schema/traverse.ts";
import { isFeed } from "../../spec/changes/views.ts";
import type { Column, Table } from "../../spec/dataset.ts";
import { kindsOf } from "../../spec/dirty/kinds.ts";
import { fieldsOf, hasUniqueValues, mayBeNull, walkColumns } from "../../spec/facts.ts";
import { recipeOf, type ThreadContext } from "../../threads/recipe.ts";
import { expectAsOf } from "./changed-rows.ts";
import type { Expected, ExpectedPlan } from "./expected.ts";

const BATCH_BYTES = 2 << 20;
const MOST_BATCH_ROWS = 1 << 14;

function columnNamed(table: Table, name: string): Column {
  return table.columns.find(({ field }) => field.name === name)!;
}

function overlap(first: Table, second: Table): boolean {
  return (
    first.firstRow < second.firstRow + second.rowCount && second.firstRow < first.firstRow + first.rowCount
  );
}

/** Sequences come first. */
function keysOf(tables: Table[]): string[] {
  const [first] = tables as [Table];
  if (isFeed(first)) return [];
  if (tables.some((table, index) => tables.slice(0, index).some((other) => overlap(table, other)))) return [];
  if (first.dirt && kindsOf(first.dirt).includes("repeated-key")) return [];
  const originOf = ({ seed }: Table, { values, streamPath }: Column) => [seed, values, streamPath];
  const keys = first.columns.filter(
    (key) =>
      !key.edges &&
      hasUniqueValues(key.values) &&
      tables.every((table) => {
        const column = columnNamed(table, key.field.name);
        return !mayBeNull(column) && isDeepStrictEqual(originOf(table, column), originOf(first, key));
      }),
  );
  const rank = ({ values }: Column): number => Number(values.kind !== "sequence");
  return keys.sort((one, other) => rank(one) - rank(other)).map(({ field }) => field.name);
}

/** The rows of a spec. Each of the tables, which have the same columns, is a segment. */
export function expectSpecRows(tables: Table[]): ExpectedPlan {
  const last = tables.at(-1)!;
  const fields = fieldsOf(last);
  const losses = new Map(Array.from(walkColumns(last.columns), ({ field, accept }) => [field, accept]));
  const plan: ExpectedPlan = {
    name: last.name,
    fields,
    segments: tables.map((table, index) => ({
      start: table.firstRow,
      count: table.rowCount,
      base: sumBy(tables.slice(0, index), ({ rowCount }) => rowCount),
      batchRows: Math.min(MOST_BATCH_ROWS, rowsWithin(BATCH_BYTES, shapeOf(table).sizes)),
    })),
    keys: keysOf(tables),
    accepted: [...walkFields(fields)]
      .filter(({ field }) => losses.get(field))
      .map(({ field, path }) => ({ path: path.map(({ name }) => name), losses: losses.get(field)! })),
    recipe: recipeOf("expectedSpec", tables),
  };
  const { changes } = last;
  return changes?.asOf === undefined ? plan : expectAsOf(plan, { ...last, changes });
}

export async function openSpecRows({ workspace }: ThreadContext, tables: Table[]): Promise<Expected> {
  const generators: Generator[] = [];
  const places = tables.map(({ columns }) => new Map(columns.map(({ field }, place) => [field.name, place])));
  return {
    read(segment, { first, list, count }, names) {
      generators[segment] ??= createGenerator(workspace, tables[segment]!);
      const generator = generators[segment];
      const columns = names.map((name) => {
        const place = places[segment]!.get(name)!;
        return list ? generator.readAt(place, list, count) : generator.read(place, Number(first), count);
      });
      return { rowCount: count, columns };
    },
    inverseOf: (key) => compileColumn(workspace, tables[0]!.seed, columnNamed(tables[0]!, key)).positionsOf,
  };
}
