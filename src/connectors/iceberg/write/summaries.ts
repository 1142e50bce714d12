import { sumBy } from "../../../base/sum.ts";
import { vectorOfBytes } from "../../../batch/literals.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { widthOf } from "../../../schema/layout.ts";
import type { Literal } from "../../../schema/types.ts";
import { boundOfStored } from "../single-value.ts";
import { misleadsJava } from "./bounds.ts";
import type { WrittenDataFile } from "./data-file.ts";
import { measureVector } from "./metrics.ts";
import type { TupleField } from "./partition-tuple.ts";

// What a snapshot and a manifest list say of their files as a whole.

type Summary = Record<string, string>;

function countsOf(files: WrittenDataFile[]) {
  const of = (...kinds: WrittenDataFile["deletes"][]) =>
    files.filter(({ deletes }) => kinds.includes(deletes));
  const rowsOf = (some: WrittenDataFile[]) => sumBy(some, (file) => file.rowCount);
  return {
    totalled: {
      "data-files": of(undefined).length,
      records: rowsOf(of(undefined)),
      "files-size": sumBy(files, (file) => file.byteLength),
      "delete-files": of("position", "vector", "equality").length,
      "position-deletes": rowsOf(of("position", "vector")),
      "equality-deletes": rowsOf(of("equality")),
    },
    others: {
      "position-delete-files": of("position").length,
      "equality-delete-files": of("equality").length,
      dvs: of("vector").length,
    },
  };
}

function operationOf(added: WrittenDataFile[], removed: WrittenDataFile[]): string {
  if (removed.length === 0 && !added.some(({ deletes }) => deletes)) return "append";
  return added.every(({ deletes }) => deletes) ? "delete" : "overwrite";
}

/** "Optional Snapshot Summary Fields" in Iceberg's table specification. `parent` is that of the snapshot before. */
export function summaryOf(
  added: WrittenDataFile[],
  removed: WrittenDataFile[],
  parent: Summary = {},
): Summary {
  const [more, fewer] = [countsOf(added), countsOf(removed)];
  const summary: Summary = { operation: operationOf(added, removed) };
  const isOfData = (name: string) => name === "data-files" || name === "records";
  for (const [name, count] of Object.entries({ ...more.totalled, ...more.others }))
    if (count > 0 || isOfData(name)) summary[`added-${name}`] = String(count);
  for (const [name, count] of Object.entries({ ...fewer.totalled, ...fewer.others }))
    if (count > 0) summary[`${isOfData(name) ? "deleted" : "removed"}-${name}`] = String(count);
  const partitions = [...added, ...removed].map(({ specId, partition }) =>
    JSON.stringify([specId, partition]),
  );
  summary["changed-partition-count"] = String(new Set(partitions).size);
  for (const name of Object.keys(more.totalled) as (keyof typeof more.totalled)[]) {
    const before = Number(parent[`total-${name}`] ?? 0);
    summary[`total-${name}`] = String(before + more.totalled[name] - fewer.totalled[name]);
  }
  return { ...summary, "engine-name": "lakeproof" };
}

/** For a snapshot of ours, in which each delete takes away exactly one row. */
export function liveRowsOf(summary: Summary): number {
  const total = (name: string) => Number(summary[`total-${name}`]);
  return total("records") - total("position-deletes") - total("equality-deletes");
}

/** A summary without bounds would say that all values are null, so it is every summary or none. */
export function summarizePartitions(
  workspace: Workspace,
  tuple: TupleField[],
  files: WrittenDataFile[],
): Literal {
  const summaries = tuple.map(({ type }, index): Literal => {
    const values = files.flatMap(({ partition }) => partition[index] ?? []);
    const stored = values.map((value) => Buffer.from(value, "base64"));
    const { extremes, nanCount } = workspace.scratch.scoped(() =>
      measureVector(workspace, type, vectorOfBytes(workspace, stored, widthOf(type))),
    );
    const flags = [values.length < files.length, nanCount > 0];
    if (!extremes) return [...flags, null, null];
    if (misleadsJava(type, extremes)) return null;
    return [...flags, boundOfStored(type, extremes.min), boundOfStored(type, extremes.max)];
  });
  return summaries.includes(null) ? null : summaries;
}
