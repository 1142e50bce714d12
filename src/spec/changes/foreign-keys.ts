import type { Column, Table, Values } from "../dataset.ts";
import { capacityOf, everyColumnOf, innerColumns } from "../facts.ts";
import type { Place } from "../problems.ts";
import type { Changes } from "./changes.ts";
import { countsOf, numberedRows, ranksOf } from "./timeline.ts";

type Reference = Extract<Values, { kind: "reference" }>;
type ChangingTable = Pick<Table, "name" | "columns" | "changes" | "history">;

interface ForeignKey {
  column: Column;
  reference: Reference;
  /** Its positions in each row. */
  stride: number;
  /** Whether it counts out its parents, as a unique column or a map's key does, rather than picking them. */
  isCounted: boolean;
}

function* foreignKeysIn(column: Column, stride = 1, isMapKey = false): Generator<ForeignKey> {
  const { values } = column;
  const own = values.kind === "companion" ? values.column.values : values;
  const source = "of" in own ? own.of : own;
  if (source.kind === "reference") {
    const isCounted = isMapKey || source !== own || Boolean(source.tree ?? source.groups);
    yield { column, reference: source, stride, isCounted };
  }
  const entries = values.kind === "list" || values.kind === "map" ? Math.max(values.length.max, 1) : 1;
  for (const inner of innerColumns(values))
    yield* foreignKeysIn(
      inner,
      stride * entries,
      isMapKey || (values.kind === "map" && inner === values.key),
    );
}

/** The first of the child's batches in which no parent could be picked. */
function firstBatchWithoutParents(child: Changes, { timeline: parent }: Changes): number | undefined {
  const delay = Number(countsOf(child.timeline).late > 0);
  for (let batch = 1; batch <= child.timeline.batches; batch++) {
    const { low, high } = ranksOf(
      parent,
      Math.min(batch + delay, parent.batches),
      Math.min(batch, parent.batches),
    );
    if (low > high || (low === high && parent.hotRows === 0)) return batch;
  }
  return undefined;
}

function obstacleTo({ reference, isCounted }: ForeignKey, child: Changes, name: string, parent: Changes) {
  if (isCounted) {
    return countsOf(parent.timeline).deletes > 0
      ? `With "unique", "cardinality", "pool", "perParent" or "parentsFirst", or as a map's key, this keeps to the first rows of ${name}, which "deletes" removes. Leave out one of the two.`
      : undefined;
  }
  const batch = firstBatchWithoutParents(child, parent);
  if (batch) return `${name} has no rows left for batch ${batch} to refer to. Give it fewer "deletes".`;
  const end = reference.firstRow + numberedRows(parent.timeline) + (reference.orphans?.rowCount ?? 0);
  if (BigInt(end) <= capacityOf(reference.key)) return undefined;
  return `The inserts of ${name} leave its key too few values for orphans. Allow it more.`;
}

/** Lets each foreign key of a table with changes follow a parent table that has changes too. */
export function followChangingParents(tables: ChangingTable[], placeOf: (column: Column) => Place): void {
  for (const { changes: child, ...own } of tables) {
    for (const top of everyColumnOf(own)) {
      for (const foreignKey of foreignKeysIn(top)) {
        const { column, reference, stride, isCounted } = foreignKey;
        const { name, changes: parent } = tables.find((table) => table.columns.includes(reference.key))!;
        if (!parent) continue;
        const keyName = reference.key.field.name;
        const obstacle = parent.updated.has(reference.key.field.id!)
          ? `Updates change ${name}.${keyName}, so no column can refer to it. List the others in "columns".`
          : child && obstacleTo(foreignKey, child, name, parent);
        if (obstacle) placeOf(column).at("references").report(obstacle);
        else if (child && !isCounted) {
          const { timeline } = child;
          const updateBase = child.updated.get(top.field.id!) ?? timeline.firstRow + numberedRows(timeline);
          reference.changing = { parent: parent.timeline, child: timeline, updateBase, stride };
        }
      }
    }
  }
}
