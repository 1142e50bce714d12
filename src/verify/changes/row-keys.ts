import { literalAt } from "../../batch/literals.ts";
import { positionRange } from "../../generate/positions.ts";
import type { Subject } from "../match/passes.ts";
import type { RowFinding } from "../report/report.ts";
import { shortened, textOf } from "../report/show.ts";
import type { Summary } from "../report/summarize.ts";

/** The key of the row that has a number, as a JSON object. */
export function keyOfRow({ workspace, rows, expected }: Subject, row: number): string {
  const { name, type } = rows.fields.find((field) => field.name === rows.keys[0])!;
  const literal = workspace.scratch.scoped(() =>
    literalAt(workspace, type, expected.read(0, positionRange(row, 1), [name]).columns[0]!, 0),
  );
  return shortened(`{${JSON.stringify(name)}:${textOf({ type, literal })}}`);
}

/** Names rows by their keys too, since after deletes a row's number no longer tells where it lies. */
export function withRowKeys(subject: Subject, summary: Summary): Summary {
  if (summary.matchedBy !== "key") return summary;
  const { rows, columns } = summary;
  const keyed = (finding: RowFinding<number>) => ({
    ...finding,
    keys: finding.examples.map((row) => keyOfRow(subject, row)),
  });
  return {
    ...summary,
    rows: {
      ...rows,
      lost: keyed(rows.lost),
      doubled: keyed(rows.doubled),
      ...(rows.unfiltered && { unfiltered: keyed(rows.unfiltered) }),
    },
    columns: columns.map((column) => ({
      ...column,
      examples: column.examples.map((example) => ({ ...example, key: keyOfRow(subject, example.row) })),
    })),
  };
}
