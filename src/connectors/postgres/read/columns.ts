import { type DataType, type Field, type PrimitiveType, STRING } from "../../../schema/types.ts";
import type { Relation, TableColumn } from "../catalog.ts";
import { quoteName, type Session } from "../session.ts";
import { hasNanoseconds, isDocument, numericDigits, primitiveOf } from "../types.ts";

const MOST_DECIMAL_DIGITS = 76;
/** Many engines read no wider decimal. */
const COMMON_DECIMAL_DIGITS = 38;

export interface ReadColumn {
  field: Field;
  /** What is selected. */
  expression: string;
  /** Whether the server sends an array. */
  isArray: boolean;
  /** Whether the values or elements are text, to be parsed as the expected type. */
  isParsed: boolean;
}

/** A numeric without declared digits takes those of its values. Nothing if no decimal holds them all. */
async function decimalOf(session: Session, { sqlName }: Relation, column: TableColumn) {
  const name = quoteName(column.name);
  const declared = numericDigits(column.base);
  const values = column.elementOid === null ? name : `unnest(${name})`;
  const survey = `SELECT coalesce(max(scale(n)), 0) AS scale, length(trunc(max(abs(n)))::text) AS whole,
    bool_or(n IS NOT NULL AND scale(n) IS NULL) AS "hasSpecial" FROM (SELECT ${values} AS n FROM ${sqlName}) AS numbers`;
  const { scale, whole, hasSpecial } = declared
    ? {
        scale: Math.max(declared.scale, 0),
        whole: Math.max(declared.precision - declared.scale, 0),
        hasSpecial: false,
      }
    : (await session.query<{ scale: number; whole: number; hasSpecial: boolean }>(survey))[0]!;
  if (hasSpecial || whole + scale > MOST_DECIMAL_DIGITS) return undefined;
  const precision = Math.max(whole + scale, declared ? 0 : COMMON_DECIMAL_DIGITS);
  return { kind: "decimal", precision, scale } as const;
}

/** A spec's duration lies in an interval, its nanoseconds in text, and its variants and nested values in JSON. */
function asExpected(stored: PrimitiveType, expected: DataType | undefined): DataType {
  if (stored.kind === "interval" && expected?.kind === "duration") return { kind: "duration", unit: "us" };
  if (stored.kind === "string" && expected && hasNanoseconds(expected)) return expected;
  return stored.kind === "json" && expected && isDocument(expected) ? expected : stored;
}

export async function planColumn(
  session: Session,
  relation: Relation,
  column: TableColumn,
  expected?: DataType,
): Promise<ReadColumn> {
  const name = quoteName(column.name);
  const field = { name: column.name, nullable: !column.isRequired };
  // An array of several dimensions need not have the same number in each row.
  if (column.dimensions > 1) {
    const type = asExpected({ kind: "json" }, expected);
    return {
      field: { ...field, type },
      expression: `to_json(${name})`,
      isArray: false,
      isParsed: isDocument(type),
    };
  }
  const isArray = column.elementOid !== null;
  const { base } = column;
  const stored = base.name === "numeric" ? await decimalOf(session, relation, column) : primitiveOf(base);
  const isAsText = !stored || base.name === "jsonb";
  // The cast of an inet adds a netmask, which its own text leaves out.
  const printed = base.name === "inet" ? `nullif(format('%s', ${name}), '')` : name;
  const expression = isAsText ? `${printed}::text${isArray ? "[]" : ""}` : name;
  const inner = isArray && expected?.kind === "list" ? expected.element.type : expected;
  const value = asExpected(stored ?? STRING, inner);
  const type: DataType = isArray
    ? { kind: "list", element: { name: "element", type: value, nullable: true } }
    : value;
  return {
    field: { ...field, type },
    expression,
    isArray,
    isParsed: isDocument(value) || hasNanoseconds(value),
  };
}
