// How far generated data is from the data that its spec was learned from, as DuckDB measures both.
import type { DuckDBConnection } from "@duckdb/node-api";
import { quotedName } from "./duckdb.ts";

const DECILES = "[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]";
const NUMBER_TYPE = /^(U?(TINY|SMALL|BIG)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\))$/;
const INSTANT_TYPE = /^(DATE|TIME[A-Z_ ]*)$/;

/** Each gap is a percentage. */
export interface ColumnGaps {
  column: string;
  /** Of all rows. */
  nulls: number;
  /** Of the original's count. */
  distinct: number;
  /** The largest of the nine, as a share of the original's range. */
  deciles: number;
}

async function statisticsOf(database: DuckDBConnection, file: string, name: string, type: string) {
  const column = quotedName(name);
  const other = INSTANT_TYPE.test(type) ? `epoch(${column})` : "0";
  const number = `(${NUMBER_TYPE.test(type) ? column : other})::DOUBLE`;
  const query = `SELECT 1 - count(${column}) / count(*), count(DISTINCT ${column})::DOUBLE,
    max(${number}) - min(${number}), quantile_disc(${number}, ${DECILES}) FROM read_parquet($1)`;
  const [row] = (await database.runAndReadAll(query, [file])).getRowsJS();
  const [nullShare, distinct, range, deciles] = row as [number, number, number | null, number[] | null];
  return { nullShare, distinct, range, deciles: deciles ?? [] };
}

export async function gapsBetween(
  database: DuckDBConnection,
  original: string,
  copy: string,
): Promise<ColumnGaps[]> {
  const columns = (await database.runAndReadAll("DESCRIBE FROM read_parquet($1)", [original])).getRowsJS();
  const gaps: ColumnGaps[] = [];
  for (const [column, type] of columns as [string, string][]) {
    const wanted = await statisticsOf(database, original, column, type);
    const found = await statisticsOf(database, copy, column, type);
    const distances = wanted.deciles.map((decile, index) => Math.abs(decile - found.deciles[index]!));
    gaps.push({
      column,
      nulls: 100 * Math.abs(found.nullShare - wanted.nullShare),
      distinct: (100 * Math.abs(found.distinct - wanted.distinct)) / Math.max(wanted.distinct, 1),
      deciles: (100 * Math.max(0, ...distances)) / (wanted.range || 1),
    });
  }
  return gaps;
}
