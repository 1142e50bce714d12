import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Workspace } from "../../batch/workspace.ts";
import { emptyBitmap } from "../../connectors/deletion-vector.ts";
import { parseMetadata } from "../../connectors/iceberg/metadata.ts";
import {
  deletionVectors,
  equalityDeletes,
  markPositions,
  type Positions,
  positionDeletes,
} from "../../connectors/iceberg/write/delete-files.ts";
import type { Append } from "../../spec/history/history.ts";
import type { SampleRow } from "../cases/sample.ts";
import type { WrittenSample } from "./columns.ts";
import { addDeleteSnapshot } from "./delete-snapshot.ts";

/** By the id, so that a row's fate stays the same while a case shrinks. */
const isDoomed = ({ id }: SampleRow) => id % 3 === 1;

/** Each append of a small, unpartitioned table has one data file. */
function doomedPositions(
  workspace: Workspace,
  { location, rows }: WrittenSample,
  address: string,
  appends: Append[],
): Positions[] {
  const paths = readdirSync(join(location, "data"), { recursive: true, encoding: "utf8" });
  return appends.flatMap(({ firstRow, rowCount }, index) => {
    const own = rows.slice(firstRow, firstRow + rowCount);
    const positions = own.flatMap((row, position) => (isDoomed(row) ? [position] : []));
    if (positions.length === 0) return [];
    const path = paths.find((each) => each.includes(`${sep}append-${index + 1}-`))!;
    const indices = workspace.copyIn(Uint32Array.from(positions)).address;
    return [
      {
        address: `${address}/data/${path.replaceAll(sep, "/")}`,
        positions: { indices, count: positions.length },
      },
    ];
  });
}

/** Deletes a third of a table's rows in the way that its features name, if they name one. Gives the rest. */
export async function deleteRows(
  workspace: Workspace,
  table: WrittenSample,
  appends: Append[],
  features: string[],
): Promise<SampleRow[]> {
  const { fields, rows } = table;
  const feature = features.find((name) => name.includes("delet"));
  const doomed = rows.filter(isDoomed);
  if (!feature || doomed.length === 0) return rows;
  const metadata = parseMetadata(readFileSync(table.path, "utf8"));
  if (feature === "equality-deletes") {
    const values = doomed.map(({ value }) => value);
    await addDeleteSnapshot(workspace, table, metadata, await equalityDeletes(workspace, fields[0]!, values));
    return rows.filter((row) => !values.some((value) => isDeepStrictEqual(value, row.value)));
  }
  const mark = workspace.scratch.mark();
  const vectorOf = ({ address, positions }: Positions) => {
    const bitmap = emptyBitmap(workspace, rows.length, workspace.scratch);
    markPositions(workspace, positions, bitmap);
    return { address, bitmap };
  };
  const positions = doomedPositions(workspace, table, metadata.location, appends);
  // Version 3 takes no new files of position deletes.
  const deletes =
    metadata["format-version"] === 3
      ? deletionVectors(workspace, positions.map(vectorOf))
      : await positionDeletes(workspace, positions);
  workspace.scratch.release(mark);
  await addDeleteSnapshot(workspace, table, metadata, deletes);
  return rows.filter((row) => !isDoomed(row));
}
