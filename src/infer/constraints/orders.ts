import { parseIntegral, rangeOf } from "../../schema/literal-primitive.ts";
import { unlessRefused } from "../../schema/obstacles.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type IntegralType, isExactNumber, isInstant, isIntegral, isNumber } from "../../schema/types.ts";
import type { Bounds } from "../../spec/dataset.ts";
import { defaultRange } from "../../spec/sources/range.ts";
import { parseStep } from "../../spec/sources/steps.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { spanning } from "../../spec/values/kind.ts";
import { DRAFT_ROWS, type DraftField } from "../draft.ts";
import { type Condition, writtenAs } from "./conditions.ts";

// One column after another. Columns of one type become a chain of offsets; others get ranges that do not overlap.

export interface ColumnOrder {
  earlier: DraftField;
  later: DraftField;
  /** The gap between them, written like a step. */
  least: string;
  most?: string;
  /** Whether the gap may not be just its bound. */
  isStrict: boolean;
}

type View = (column: DraftField) => DraftField;

/** Of a number that only has to leave room for another. */
const USUAL_WIDTH = 10_000n;
const USUAL_GAPS: Record<string, string> = { date: "30d", timestamp: "30d", time: "2h" };
const USUAL_PERIOD = [Date.UTC(2020, 0), Date.UTC(2025, 0)] as const;
const DAY = 86_400_000;

function least(...values: bigint[]): bigint {
  return spanning(values).min;
}

function greatest(...values: bigint[]): bigint {
  return spanning(values).max;
}

/** The columns that orders tie together, each group from the earliest on. Undefined if they lead in a circle. */
function chainsOf(orders: ColumnOrder[]): DraftField[][] | undefined {
  const waiting = new Set(orders.flatMap(({ earlier, later }) => [earlier, later]));
  const chains: DraftField[][] = [];
  for (const start of waiting) {
    const group = new Set([start]);
    for (const member of group)
      for (const { earlier, later } of orders)
        if (earlier === member || later === member) group.add(earlier).add(later);
    const chain: DraftField[] = [];
    while (chain.length < group.size) {
      const isReady = (column: DraftField): boolean =>
        waiting.has(column) && !orders.some(({ earlier, later }) => later === column && waiting.has(earlier));
      const next = [...group].find(isReady);
      if (!next) return undefined;
      chain.push(next);
      waiting.delete(next);
    }
    chains.push(chain);
  }
  return chains;
}

/** The stored integers that all the columns allow. An end that none states lies a default distance from the other. */
function sharedRange(type: IntegralType, columns: DraftField[]): Bounds<bigint> {
  const ends = (end: "min" | "max"): bigint[] =>
    columns.flatMap(({ values }) =>
      values?.[end] === undefined ? [] : parseIntegral(type, `${values[end]}`),
    );
  const [mins, maxes, limits] = [ends("min"), ends("max"), rangeOf(type)];
  const width = isExactNumber(type) ? parseStep(type, `${USUAL_WIDTH}`) : undefined;
  const usual = width === undefined ? defaultRange(type) : { min: 0n, max: width };
  const span = usual.max - usual.min;
  const max = maxes.length > 0 ? least(...maxes) : undefined;
  const min =
    mins.length > 0 ? greatest(...mins) : max === undefined || max > usual.min ? usual.min : max - span;
  return {
    min: greatest(min, limits.min),
    max: least(max ?? (usual.max > min ? usual.max : min + span), limits.max),
  };
}

function spanOf(type: IntegralType, stored: bigint): string | number {
  if (isExactNumber(type)) return writtenAs(type, stored);
  if (type.kind === "date" || stored === 0n) return Number(stored);
  const unit = ["d", "h", "m", "s"].find((each) => stored % parseStep(type, `1${each}`) === 0n);
  return unit ? `${stored / parseStep(type, `1${unit}`)}${unit}` : Number(stored);
}

function offsetsOf(chain: DraftField[], orders: ColumnOrder[], view: View): DraftField[] | undefined {
  const columns = chain.map(view);
  const { type } = columns[0]!;
  const isAlike = (column: DraftField): boolean =>
    typeName(column.type) === typeName(type) && !column.values?.set;
  if (!isIntegral(type) || !columns.every(isAlike)) return undefined;
  const steps = columns.map(({ values }) => parseStep(type, `${values?.multipleOf ?? 0}`));
  const step = greatest(1n, ...steps);
  if (steps.some((each) => each > 0n && step % each !== 0n)) return undefined;
  const multipleOf = step > 1n ? spanOf(type, step) : undefined;
  const range = sharedRange(type, columns);
  const share = (range.max - range.min) / BigInt(2 * chain.length);
  const usualGap = isExactNumber(type) ? share : least(share, parseStep(type, USUAL_GAPS[type.kind]!));

  const keys: ColumnSpec[] = [];
  let room = 0n;
  for (const [index, later] of chain.slice(1).entries()) {
    const own = orders.filter((order) => order.later === later);
    if (own.some(({ most, earlier }) => most !== undefined && earlier !== chain[index])) return undefined;
    const min = greatest(
      0n,
      ...own.map((order) => parseStep(type, order.least) + (order.isStrict && !order.most ? step : 0n)),
    );
    const mosts = own.flatMap(({ most, isStrict }) =>
      most === undefined ? [] : parseStep(type, most) - BigInt(isStrict),
    );
    const max = least(min + usualGap, ...mosts);
    if (min + ((step - (min % step)) % step) > max) return undefined;
    room += max;
    const offset = {
      from: chain[index]!.name,
      min: min === 0n ? undefined : spanOf(type, min),
      max: spanOf(type, max),
    };
    keys.push({ offset, multipleOf });
  }
  if (range.min + step - 1n > range.max - room) return undefined;
  const isOpen = isInstant(type) && columns.every(({ values }) => (values?.min ?? values?.max) === undefined);
  keys.unshift({
    ...(!isOpen && { min: writtenAs(type, range.min), max: writtenAs(type, range.max - room) }),
    multipleOf,
  });

  // A column is null where the one before it is.
  const isNeeded = ({ nullable, values }: DraftField): boolean => !nullable || values?.nullRatio === 0;
  return columns.map((column, index) => {
    const isKept = column.nullable && columns.slice(index).some(isNeeded);
    return {
      ...column,
      values: { ...keys[index], nullRatio: isKept ? 0 : index > 0 && column.nullable ? 0.1 : undefined },
    };
  });
}

/** The ordered columns with their new keys. `view` gives a column under its own conditions. */
export function chained(orders: ColumnOrder[], view: View): Map<DraftField, DraftField> | undefined {
  const chains = chainsOf(orders);
  const results = new Map<DraftField, DraftField>();
  for (const chain of chains ?? []) {
    if (chain.some((column) => view(column).values?.nullRatio === 1)) return undefined;
    const columns = unlessRefused(
      () => offsetsOf(chain, orders, view),
      () => undefined,
    );
    if (!columns) return undefined;
    for (const [index, column] of chain.entries()) results.set(column, columns[index]!);
  }
  return chains && results;
}

/** As numbers, or as milliseconds. */
function endsOf({ type, values = {} }: DraftField): (number | undefined)[] {
  const numberOf = (end: unknown): number =>
    isNumber(type) ? Number(end) : Date.parse(`${end}`.slice(0, 10));
  const listed = values.set?.map(numberOf);
  if (listed) return [Math.min(...listed), Math.max(...listed)];
  return [values.min, values.max].map((end) => (end === undefined ? undefined : numberOf(end)));
}

/** A maximum for the earlier column and a minimum for the later one, so that their ranges do not overlap. */
export function disjointRanges(order: ColumnOrder, view: View): [Condition, Condition] | undefined {
  const [earlier, later] = [view(order.earlier), view(order.later)];
  const areAll = (test: typeof isNumber | typeof isInstant): boolean =>
    test(earlier.type) && test(later.type);
  if (parseFloat(order.least) !== 0 || order.most !== undefined) return undefined;
  if (!areAll(isNumber) && !areAll(isInstant)) return undefined;
  const ends = [endsOf(earlier), endsOf(later)];
  const [mins, maxes] = [0, 1].map((side) => ends.flatMap((each) => each[side] ?? [])) as [
    number[],
    number[],
  ];
  const [usualMin, usualMax] = areAll(isNumber) ? [0, DRAFT_ROWS] : USUAL_PERIOD;
  const span = usualMax - usualMin;
  const most = Math.min(...maxes);
  const min = mins.length > 0 ? Math.max(...mins) : most > usualMin ? usualMin : most - span;
  const isTiny = [earlier, later].some(({ type }) => type.kind === "int" && type.bits === 8);
  const max = Math.min(most, usualMax > min ? usualMax : min + span, isTiny ? 127 : Infinity);
  const middle = (min + max) / 2;
  const value = areAll(isNumber) ? `${middle}` : new Date(middle - (middle % DAY)).toISOString().slice(0, 10);
  // A day lies between two instants, whatever their time zones.
  const next = areAll(isNumber) ? value : new Date(middle + DAY).toISOString().slice(0, 10);
  return [
    { test: "<=", value },
    { test: ">", value: next },
  ];
}
