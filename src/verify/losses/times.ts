import { type DataType, INT64, isInstant, TICKS_PER_SECOND } from "../../schema/types.ts";
import { hasZone, NANOSECONDS_PER_DAY, nanosecondsPerTick, type Value } from "../cells/values.ts";
import { confusedDays } from "./calendar.ts";
import { inSteps, type Steps } from "./in-bulk.ts";
import { type Loss, oneOf } from "./loss.ts";
import { absolute, floorTo, roundings, truncations } from "./steps.ts";

const UNITS: Record<string, { nanoseconds: bigint; name: string }> = {
  ms: { nanoseconds: 1_000_000n, name: "milliseconds" },
  us: { nanoseconds: 1_000n, name: "microseconds" },
  s: { nanoseconds: TICKS_PER_SECOND.ns, name: "seconds" },
  day: { nanoseconds: NANOSECONDS_PER_DAY, name: "days" },
};
const EPOCH_UNITS: typeof UNITS = { ...UNITS, ns: { nanoseconds: 1n, name: "nanoseconds" } };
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

/** A loss that works on nanoseconds, of which there may be any number. */
function onNanoseconds(
  change: (nanoseconds: bigint, argument: string, found: Value) => bigint[],
): Loss["alter"] {
  return (expected, found, argument) => {
    const before = nanosecondsOf(expected);
    if (before === undefined) return [];
    const kind = expected.type.kind === "time" ? "time" : "timestamp";
    const type: DataType = { kind, unit: "ns", utc: hasZone(expected.type) };
    const changed: Value[] = [];
    for (const literal of change(before, argument, found)) {
      if (literal !== before) changed.push({ type, literal });
    }
    return changed;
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
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4));
  return BigInt(offset[0] === "-" ? -minutes : minutes) * MINUTE;
}

/** A loss that keeps whole units of time, by cutting or by rounding. */
function toWholeUnits(verb: string, rounds: boolean): Loss {
  const resultsOf = rounds ? roundings : truncations;
  return {
    suits: hasClock,
    argument: oneOf(Object.keys(UNITS)),
    alter: onNanoseconds((nanoseconds, unit) => resultsOf(nanoseconds, UNITS[unit]!.nanoseconds)),
    inBulk: inSteps((type, unit) => {
      const step = UNITS[unit]!.nanoseconds / nanosecondsPerTick(type);
      return { bias: rounds ? step / 2n : 0n, step, factor: step };
    }),
    describe: (unit) => `time ${verb} to ${UNITS[unit]!.name}`,
  };
}

function epochSteps(type: DataType, unit: string): Steps {
  const [tick, wanted] = [nanosecondsPerTick(type), EPOCH_UNITS[unit]!.nanoseconds];
  return { type: INT64, ...(wanted < tick ? { factor: tick / wanted } : { step: wanted / tick }) };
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
  "second-late-before-1970": {
    suits: ({ kind }) => kind === "timestamp",
    alter: onNanoseconds((nanoseconds) => {
      const late = nanoseconds + TICKS_PER_SECOND.ns;
      return nanoseconds < 0n && late >= UNITS.ms!.nanoseconds ? [late] : [];
    }),
    describe: () => "instants in the last second of 1969 moved a second on, as ORC does",
  },
  "zone-shift": {
    suits: ({ kind }) => kind === "timestamp",
    argument: { example: "+02:00", pattern: /^[+-]\d\d:[0-5]\d$/, guess: guessShift },
    alter: onNanoseconds((nanoseconds, offset) => [nanoseconds + shiftOf(offset)]),
    inBulk: inSteps((type, offset) => ({ bias: shiftOf(offset) / nanosecondsPerTick(type) })),
    describe: (offset) => `shifted by ${offset}, as by a time zone`,
  },
  "time-truncated": toWholeUnits("truncated", false),
  "time-rounded": toWholeUnits("rounded", true),
  "unit-confused": {
    suits: hasClock,
    argument: oneOf(FACTORS),
    alter: onNanoseconds(scaled),
    describe: (factor) => `time unit confused, which multiplied the values by ${factor}`,
  },
  "as-epoch": {
    suits: isInstant,
    argument: oneOf(Object.keys(EPOCH_UNITS)),
    resultType: INT64,
    alter(expected, _, unit) {
      const nanoseconds = nanosecondsOf(expected);
      const step = EPOCH_UNITS[unit]!.nanoseconds;
      const cuts = nanoseconds === undefined ? [] : truncations(nanoseconds, step);
      return cuts.map((cut) => ({ type: INT64, literal: cut / step }));
    },
    inBulk: inSteps(epochSteps),
    describe: (unit) => `turned into the number of whole ${EPOCH_UNITS[unit]!.name} since 1970`,
  },
};
