import type { FixedVector } from "../../../batch/vector.ts";
import { leavesOf } from "../../../schema/traverse.ts";
import type { PrimitiveType, TimeUnit } from "../../../schema/types.ts";
import { recordedType } from "../../recorded-type.ts";
import { exactTypeKey } from "../enums.ts";
import type { Footer } from "./footer.ts";
import { ticksOfInt96 } from "./logical.ts";
import { type FileContext, readEntries } from "./row-group.ts";
import type { Column } from "./schema.ts";

const SPARK_KEY = "org.apache.spark.version";

/** The finest unit in which 64 bits hold every value exactly. This reads the whole column. */
async function finestUnit(
  context: FileContext,
  footer: Footer,
  column: Column,
): Promise<TimeUnit | undefined> {
  const { workspace } = context;
  const raw: Column = { ...column, type: { kind: "fixed", length: column.width! } };
  let units: TimeUnit[] = ["ns", "us", "ms"];
  const mark = workspace.scratch.mark();
  for (const group of footer.groups) {
    for await (const { entries } of readEntries(context, group, [raw])) {
      const { values } = entries.get(raw)!;
      const stored = (values.kind === "dictionary" ? values.dictionary : values) as FixedVector;
      units = units.filter((unit) => ticksOfInt96(workspace, stored, unit));
      workspace.scratch.release(mark);
    }
  }
  return units[0];
}

/** Our own writer records the types that Parquet has no annotation for. */
function isStoredAs(recorded: PrimitiveType, { physicalType, type }: Column): boolean {
  if (recorded.kind === "duration") return type.kind === "int" && type.bits === 64;
  return recorded.kind === "timestamp" && physicalType === "INT96";
}

/** Settles the types that a schema leaves open. INT96 states no unit, and spans more than 64 bits of any. */
export async function settleTypes(context: FileContext, footer: Footer): Promise<void> {
  const leaves = leavesOf(footer.nodes.map((node) => node.field));
  for (const column of footer.columns) {
    const { type } = column;
    const name = footer.properties.get(exactTypeKey(column.index));
    const recorded = recordedType(name, (exact) => isStoredAs(exact, column));
    if (recorded) {
      column.type = recorded;
      leaves[column.index]!.field.type = recorded;
    }
    if (recorded || column.physicalType !== "INT96" || type.kind !== "timestamp") continue;
    // Spark stores nothing but instants in microseconds this way.
    const isSparks = footer.properties.has(SPARK_KEY);
    type.unit = isSparks ? "us" : ((await finestUnit(context, footer, column)) ?? "ns");
    type.utc ||= isSparks;
    if (!isSparks && type.unit !== "ns") leaves[column.index]!.field.needsRange = true;
  }
}
