import type { DataType, Literal } from "../../schema/types.ts";
import type { Dataset } from "../dataset.ts";
import { walkColumns } from "../facts.ts";

export interface HeldDataset {
  dataset: Dataset;
  /** A sentence for each column that lost cases. */
  notes: string[];
}

/** Leaves out the edge values that the dataset's format cannot hold. Their rows keep ordinary values, and no other changes. */
export function omitEdges(
  original: Dataset,
  canHold: (type: DataType, literal: Literal) => boolean,
): HeldDataset {
  const dataset = structuredClone(original);
  const notes: string[] = [];
  for (const { field, streamPath, edges } of walkColumns(dataset.tables.flatMap((table) => table.columns))) {
    const omitted =
      edges?.pins.filter(({ value }) => value !== undefined && !canHold(field.type, value)) ?? [];
    if (!edges || omitted.length === 0) continue;
    edges.pins = edges.pins.filter((pin) => !omitted.includes(pin));
    const names = [...new Set(omitted.map(({ name }) => name))].join(", ");
    notes.push(
      `Column ${streamPath.join(".")} goes without edge cases that ${dataset.format} cannot hold: ${names}.`,
    );
  }
  return { dataset, notes };
}
