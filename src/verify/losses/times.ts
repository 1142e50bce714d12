import { type DataType, TICKS_PER_SECOND } from "../../schema/types.ts";
import { isInstant, NANOSECONDS_PER_DAY, nanosecondsPerTick, type Value } from "../values.ts";
import { confusedDays } from "./calendar.ts";
import { type Loss, oneOf } from "./loss.ts";
import { absolute } from "./numbers.ts";

const UNITS: Record<string, { nanoseconds: bigint; name: string }> = {
  ms: { nanoseconds: 1_000_000n, name: "milliseconds" },
  us: { nanoseconds: 1_000n, name: "microseconds" },
  s: { nanoseconds: TICKS_PER_SECOND.ns, name: "seconds" },
  day: { nanoseconds: NANOSECONDS_PER_DAY, name: "days" },
};
const FACTORS = ["1000", "1000000", "1000000000", "0.001", "0.000001", "0.000000001"];
const MINUTE = 60n * TICKS_PER_SECOND.ns;
/** Today's zones lie a whole number of quarter hours from UTC, and at most 14 hours. */
const ZONE_STEP = 15n * MINUTE;
const FARTHEST_ZONE = 14n * 60n * MINUTE;

function hasClock({ kind }: DataType): boolean {
  return kind === "time" || kind === "timestamp";
}

function nanosecondsOf({ type, literal }: Value): bigint | undefined {
  if (literal === null || !(hasClock(type) || isInstant(type))) return undefined;
  return (literal as bigint) * nanosecondsPerTick(type);
}

function floorTo(value: bigint, step: bigint): bigint {
  return value - (((value % step) + step) % step);
}

/** Before 1970, some systems cut towards the past and some towards 1970. */
function truncations(value: bigint, step: bigint): bigint[] {
  return [floorTo(value, step), value - (value % step)];
}

/** A loss that works on nanoseconds, of which there may be any number. */
function onNanoseconds(
  change: (nanoseconds: bigint, argument: string, found: Value) => bigint[],
): Loss["alter"] {
  return (expected, found, argument) => {
    const before = nanosecondsOf(expected);
    if (before === undefined) return [];
    const kind = expected.type.kind === "time" ? "time" : "timestamp";
    const changed = change(before, argument, found).filter((after) => after !== before);
    return changed.map((literal) => ({ type: { kind, unit: "ns", utc: false }, literal }));
  };
}

function scaled(nanoseconds: bigint, factor: string, found: Value): bigint[] {
  if (!factor.includes(".")) return [nanoseconds * BigInt(factor)];
  const divisor = 10n ** BigInt(factor.length - "0.".length);
  return truncations(nanoseconds, divisor * nanosecondsPerTick(found.type)).map((cut) => cut / divisor);
}

function guessShift(expected: Value, found: Value): string[] {
  const [before, after] = [nanosecondsOf(expected), nanosecondsOf(found)];
  if (before === undefined || after === undefined) return [];
  const shift = absolute(after - before);
  if (shift % ZONE_STEP !== 0n || shift > FARTHEST_ZONE) return [];
  const parts = [shift / MINUTE / 60n, (shift / MINUTE) % 60n].map((part) => String(part).padStart(2, "0"));
  return [`${after < before ? "-" : "+"}${parts.join(":")}`];
}

function shiftOf(offset: string): bigint {
  const [hours, minutes] = offset.slice(1).split(":").map(BigInt);
  return (hours! * 60n + minutes!) * (offset.startsWith("-") ? -MINUTE : MINUTE);
}

export const TIME_LOSSES: Record<string, Loss> = {
  "julian-calendar": {
    suits: isInstant,
    alter: onNanoseconds((nanoseconds) => {
      const midnight = floorTo(nanoseconds, NANOSECONDS_PER_DAY);
      const days = confusedDays(Number(midnight / NANOSECONDS_PER_DAY));
      return days.map((day) => BigInt(day) * NANOSECONDS_PER_DAY + nanoseconds - midnight);
    }),
    describe: () => "days before 15 October 1582 taken for those of the Julian calendar",
  },
  "zone-shift": {
    suits: ({ kind }) => kind === "timestamp",
    argument: { example: "+02:00", pattern: /^[+-]\d\d:[0-5]\d$/, guess: guessShift },
    alter: onNanoseconds((nanoseconds, offset) => [nanoseconds + shiftOf(offset)]),
    describe: (offset) => `shifted by ${offset}, as by a time zone`,
  },
  "time-truncated": {
    suits: hasClock,
    argument: oneOf(Object.keys(UNITS)),
    alter: onNanoseconds((nanoseconds, unit) => truncations(nanoseconds, UNITS[unit]!.nanoseconds)),
    describe: (unit) => `time truncated to ${UNITS[unit]!.name}`,
  },
  "time-rounded": {
    suits: hasClock,
    argument: oneOf(Object.keys(UNITS)),
    alter: onNanoseconds((nanoseconds, unit) => {
      const step = UNITS[unit]!.nanoseconds;
      // Half a step may go either way.
      return [0n, 1n].map((bias) => floorTo(nanoseconds + step / 2n - bias, step));
    }),
    describe: (unit) => `time rounded to ${UNITS[unit]!.name}`,
  },
  "unit-confused": {
    suits: hasClock,
    argument: oneOf(FACTORS),
    alter: onNanoseconds(scaled),
    describe: (factor) => `time unit confused, which multiplied the values by ${factor}`,
  },
};
