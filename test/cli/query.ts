import { connectToDuckDb } from "../support/duckdb.ts";

/** The rows of a DuckDB query, as JavaScript values. */
export async function query(sql: string): Promise<unknown[][]> {
  const connection = await connectToDuckDb();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJS();
  } finally {
    connection.closeSync();
  }
}

/** How many rows are in only one of two queries. */
export async function countDifferences(first: string, second: string): Promise<number> {
  const both = `((${first}) EXCEPT ALL (${second})) UNION ALL ((${second}) EXCEPT ALL (${first}))`;
  return Number((await query(`SELECT count(*) FROM (${both})`))[0]![0]);
}
