import { quoteName, type Session } from "../session.ts";
import type { TargetTable } from "./targets.ts";

/** The sequences that integer columns draw on: as an identity, or through a default such as a serial's. */
const SEQUENCES = `SELECT attname AS name, seqrelid AS sequence, seqrelid::regclass::text AS "sqlName",
    seqincrement > 0 AS rises
  FROM pg_sequence, pg_attribute a
  WHERE attrelid = $1 AND EXISTS (
    SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = seqrelid AND deptype = 'i'
      AND refobjid = attrelid AND refobjsubid = attnum
    UNION ALL
    SELECT FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
    WHERE adrelid = attrelid AND adnum = attnum AND refclassid = 'pg_class'::regclass AND refobjid = seqrelid)`;
const COUNTED_TYPES = ["int2", "int4", "int8", "numeric"];

interface Counter {
  name: string;
  sequence: number;
  sqlName: string;
  rises: boolean;
}

/** Moves each sequence past the values in its column, and never back. */
export async function advanceSequences(session: Session, target: TargetTable): Promise<void> {
  for (const { name, sequence, sqlName, rises } of await session.query<Counter>(SEQUENCES, [target.oid])) {
    if (!target.columns.some((column) => column.name === name && COUNTED_TYPES.includes(column.base.name)))
      continue;
    const [farthest, clamp, end, reaches] = rises
      ? ["max", "least", "seqmax", ">="]
      : ["min", "greatest", "seqmin", "<="];
    await session.query(
      `SELECT setval(seqrelid, ${clamp}(used, ${end})::int8)
      FROM pg_sequence, ${sqlName}, (SELECT ${farthest}(${quoteName(name)}) AS used FROM ${target.sqlName}) AS ids
      WHERE seqrelid = $1 AND used ${reaches} last_value`,
      [sequence],
    );
  }
}
