import { literalsOf } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { createGenerator } from "../../src/generate/generator.ts";
import type { Literal } from "../../src/schema/types.ts";
import type { Table } from "../../src/spec/dataset.ts";

/** Every value of a table, a column at a time, straight from the generator and through no format. */
export function expectedColumns(table: Table): Literal[][] {
  const workspace = new Workspace();
  const generator = createGenerator(workspace, table);
  return table.columns.map(({ field }, column) =>
    literalsOf(workspace, field.type, generator.read(column, table.firstRow, table.rowCount)),
  );
}

/** The same values, a row at a time. */
export function expectedRows(table: Table): Literal[][] {
  const columns = expectedColumns(table);
  return Array.from({ length: table.rowCount }, (_, row) => columns.map((column) => column[row]!));
}
