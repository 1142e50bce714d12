import { leavesOf } from "../../../schema/traverse.ts";
import type { Field } from "../../../schema/types.ts";
import type { Table } from "../../../spec/dataset.ts";
import { fieldsOf } from "../../../spec/facts.ts";
import { physicalTypeOf } from "../config/column-facts.ts";
import type { PinotColumn } from "../config/columns.ts";
import { RAW_TIMES_SETTING } from "../controller.ts";
import type { ExpectedChange } from "../options.ts";

/** How `RAW_TIMES_SETTING` bears on the columns of a Parquet file, by name. */
interface RawTimeColumns {
  /** The columns that count days, or ticks other than the milliseconds of a timestamp. */
  needing: string[];
  /** Those with an INT96, which the setting turns from milliseconds into nanoseconds. */
  harmed: string[];
}

export function rawTimeColumnsOf(table: Table): RawTimeColumns {
  const namesOf = (test: (leaf: Field) => boolean) =>
    fieldsOf(table)
      .filter((column) => leavesOf([column]).some(({ field }) => test(field)))
      .map(({ name }) => name);
  const isInt96 = (field: Field) => physicalTypeOf(field, table) === "INT96";
  const countsTicks = ({ type }: Field) =>
    type.kind === "date" || type.kind === "time" || (type.kind === "timestamp" && type.unit !== "ms");
  return { needing: namesOf((field) => countsTicks(field) && !isInt96(field)), harmed: namesOf(isInt96) };
}

/** For files that the user ingests. A table config cannot hold the setting, since earlier releases refuse it. */
export function rawTimeChangesOf(table: Table, columns: PinotColumn[]): ExpectedChange[] {
  const { needing, harmed } = rawTimeColumnsOf(table);
  const changesIn = (names: string[], effect: string) =>
    names.map((column) => ({ column, effect, release: "releases after 1.5" }));
  // A TIMESTAMP column needs the reader's conversion to milliseconds, so only the other columns suffer from it.
  const inTicks = needing.filter((name) =>
    columns.some(
      ({ name: other, type }) =>
        other === name && (type.kind === "map" ? type.value : type.type) !== "TIMESTAMP",
    ),
  );
  if (inTicks.length === 0) return [];
  return [
    ...changesIn(
      inTicks,
      `times are converted and can lose their unit, unless the reader has ${RAW_TIMES_SETTING} set to true`,
    ),
    ...changesIn(harmed, `${RAW_TIMES_SETTING} turns INT96 into nanoseconds`),
  ];
}
