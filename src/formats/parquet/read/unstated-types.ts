import type { FixedVector } from "../../../batch/vector.ts";
import type { Field, PrimitiveType, TimeUnit } from "../../../schema/types.ts";
import { recordedType } from "../../recorded-type.ts";
import { exactTypeKey } from "../enums.ts";
import type { Footer } from "./footer.ts";
import { ticksOfInt96 } from "./logical.ts";
import { type FileContext, readEntries } from "./row-group.ts";
import type { Column, SchemaNode } from "./schema.ts";

const ARROW_KEY = "ARROW:schema";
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

function canHoldDurations({ type }: Column): boolean {
  return type.kind === "int" && type.bits === 64 && type.signed;
}

/** Our own writer records the types that Parquet has no annotation for. */
function isStoredAs(recorded: PrimitiveType, column: Column): boolean {
  if (recorded.kind === "duration") return canHoldDurations(column);
  return recorded.kind === "timestamp" && column.physicalType === "INT96";
}

/** Arrow's writers record their own schema, which alone tells a duration from an integer. */
async function arrowDurations({ properties, nodes }: Footer): Promise<Map<Column, TimeUnit> | undefined> {
  const encoded = properties.get(ARROW_KEY);
  if (encoded === undefined) return undefined;
  return (await import("./arrow-durations.ts")).durationsOfArrowSchema(encoded, nodes);
}

/** Spark stores nothing but instants in microseconds as INT96. Of another writer's, only the values tell the unit. */
export function isBySpark({ properties }: Footer): boolean {
  return properties.has(SPARK_KEY);
}

async function settleInt96(
  context: FileContext,
  footer: Footer,
  column: Column,
  field: Field,
): Promise<void> {
  const isSparks = isBySpark(footer);
  const unit = isSparks ? "us" : ((await finestUnit(context, footer, column)) ?? "ns");
  setType(column, field, { kind: "timestamp", unit, utc: isSparks });
  if (!isSparks && unit !== "ns") field.needsRange = true;
}

function setType(column: Column, field: Field, type: PrimitiveType): void {
  column.type = type;
  field.type = type;
}

function leafNodesOf(node: SchemaNode): SchemaNode[] {
  return node.column ? [node] : node.children.flatMap(leafNodesOf);
}

/** Settles the types that a schema leaves open. INT96 states no unit, and spans more than 64 bits of any. */
export async function settleTypes(context: FileContext, footer: Footer): Promise<void> {
  const durations = footer.columns.some(canHoldDurations) ? await arrowDurations(footer) : undefined;
  for (const { column, field } of footer.nodes.flatMap(leafNodesOf) as Required<SchemaNode>[]) {
    const name = footer.properties.get(exactTypeKey(column.index));
    const recorded = recordedType(name, (exact) => isStoredAs(exact, column));
    const unit = durations?.get(column);
    if (recorded) setType(column, field, recorded);
    else if (unit && canHoldDurations(column)) setType(column, field, { kind: "duration", unit });
    else if (column.physicalType === "INT96" && column.type.kind === "timestamp") {
      await settleInt96(context, footer, column, field);
      field.lacksZoneFlag = true;
    }
  }
}
