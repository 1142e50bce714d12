import { literalAt } from "../batch/literals.ts";
import type { Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { childrenOf } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type DataType, type Field, INT64, isNested } from "../schema/types.ts";
import { type Conformer, createConformer, recaster } from "./conform.ts";
import { type Forecast, foreseenType } from "./foresee.ts";
import type { DeclaredLoss } from "./losses/registry.ts";
import { namesakesIn, strangersIn } from "./namesakes.ts";
import { isInstant, mapLeaves, parsedAs, type Value } from "./values.ts";

/** Nanoseconds reach only from 1677 to 2262. */
const ZONED_UNITS = ["us", "ns"] as const;

/** A top-level column that is compared. Plain data. */
export interface ColumnPair {
  expected: Field;
  found: Field;
  /** The found column is text in which some value does not parse as the expected type. */
  isUnparsed?: boolean;
  accepted: DeclaredLoss[];
  /** Set where rows are paired by what the accepted losses would leave of the expected values. */
  forecast?: Forecast;
}

/** One thread's means to take a found column. */
export interface FoundColumn extends Conformer {
  valueAt(vector: Vector, slot: number): Value;
}

/** The types that a text may spell where one of this type is expected. The others let a cause be named. */
function readingsOf(type: DataType): DataType[] {
  if (isNested(type)) return [mapLeaves(type, (leaf) => (isInstant(leaf) ? INT64 : leaf)), type];
  if (!isInstant(type)) return [type];
  const zoned = ZONED_UNITS.map((unit): DataType => ({ kind: "timestamp", unit, utc: true }));
  return [type, ...zoned, INT64];
}

export function openColumn(workspace: Workspace, pair: ColumnPair): FoundColumn {
  const { expected, found, isUnparsed, forecast } = pair;
  const readings = readingsOf(expected.type);
  function understand(value: Value): Value {
    if (!isUnparsed || value.literal === null) return value;
    for (const type of readings) {
      const literal = parsedAs(type, value.literal as string);
      if (literal !== undefined) return { type, literal };
    }
    return value;
  }
  const hashed = forecast ? foreseenType(expected.type, forecast) : expected.type;
  const conformer = isUnparsed
    ? recaster(workspace, hashed, found.type, understand)
    : createConformer(workspace, hashed, found.type);
  return {
    ...conformer,
    valueAt: (vector, slot) =>
      understand({ type: found.type, literal: literalAt(workspace, found.type, vector, slot) }),
  };
}

function typeNotes(expected: Field, found: Field, path: string): string[] {
  if (!isNested(expected.type) || expected.type.kind !== found.type.kind) {
    const [wanted, stored] = [typeName(expected.type), typeName(found.type)];
    return wanted === stored ? [] : [`${path} is stored as ${stored}, not ${wanted}.`];
  }
  const [ours, theirs] = [childrenOf(expected.type), childrenOf(found.type)];
  if (expected.type.kind !== "struct") {
    return ours.flatMap((child, index) => typeNotes(child, theirs[index]!, `${path}.${child.name}`));
  }
  const inside = namesakesIn(theirs, ours).flatMap((place, index) => {
    const [child, other] = [ours[index]!, theirs[place]];
    return other
      ? storageNotes(child, other, `${path}.${child.name}`)
      : [`${path} lacks the field ${child.name}.`];
  });
  return [...inside, ...strangersIn(theirs, ours).map((name) => `${path} has a further field, ${name}.`)];
}

/** A sentence for each way in which a field is named or typed otherwise than expected. */
export function storageNotes(expected: Field, found: Field, path = expected.name): string[] {
  const renamed = expected.name === found.name ? [] : [`${path} is named ${found.name}.`];
  return [...renamed, ...typeNotes(expected, found, path)];
}
