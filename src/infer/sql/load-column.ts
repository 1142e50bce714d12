import { typeName } from "../../schema/type-syntax.ts";
import type { Column } from "../../spec/dataset.ts";
import { parseDataset } from "../../spec/load.ts";
import type { DraftField } from "../draft.ts";

/** What a spec makes of a field's type and values. Throws if no spec can state them. */
export function loadColumn({ type, values }: Pick<DraftField, "type" | "values">, numRows?: number): Column {
  const spec = { numRows, columns: [{ name: "column", type: typeName(type), ...values }] };
  return parseDataset(JSON.stringify(spec)).tables[0]!.columns[0]!;
}

/** The same for columns that may be made from each other. */
export function loadColumns(fields: DraftField[]): Column[] {
  const columns = fields.map(({ name, type, nullable, values }) => ({
    name,
    type: typeName(type),
    repetition: nullable ? "OPTIONAL" : "REQUIRED",
    ...values,
  }));
  return parseDataset(JSON.stringify({ numRows: 1, columns })).tables[0]!.columns;
}
