import { badSpec } from "../../../base/error.ts";
import { allocateFixed, type FixedVector, spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { NANOS_PER_MILLISECOND } from "../enums.ts";
import { type Localizer, TimeZone } from "../time-zone.ts";

const EPOCH_SECONDS = BigInt(Date.UTC(2015, 0) / 1000);
/** Before 1900, Java's reader takes a zone to have today's offset, and the C++ reader its local mean time. */
const FIRST_SECOND = BigInt(Date.UTC(1901, 0) / 1000);
/** The second guess is right unless the offset changes between the two, and then the third is. */
const GUESSES = 3;

/** Node takes a name in any letter case, and offsets too, but ORC's readers do not. */
function isZoneName(name: string): boolean {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions();
    return name === timeZone ? name.includes("/") || name === "UTC" : isOtherName(name, timeZone);
  } catch {
    return false;
  }
}

function isOtherName(name: string, canonical: string): boolean {
  return /^[A-Z]\w+(\/[A-Z][\w+-]*)+$/.test(name) && name.toLowerCase() !== canonical.toLowerCase();
}

/** Stores local times as a writer in some zone does: as instants, counted from the start of 2015 there. */
export class WriterZone {
  readonly name: string;
  readonly #workspace: Workspace;
  readonly #localizer: Localizer;

  constructor(workspace: Workspace, name: string) {
    if (!isZoneName(name)) {
      throw badSpec(
        `ORC's "writerTimezone" is ${JSON.stringify(name)}, which is no time zone. Give a name such as "America/Los_Angeles".`,
      );
    }
    this.name = name;
    this.#workspace = workspace;
    this.#localizer = new TimeZone(name, false).localizer(workspace, workspace.createArena());
  }

  /** Changes stored seconds from those of a writer in UTC to this one's. Returns the first value that it cannot hold. */
  move(seconds: FixedVector, nanos: FixedVector): { slot: number; reason: string } | undefined {
    const workspace = this.#workspace;
    const { length } = seconds;
    const copyOf = (vector: FixedVector) =>
      new BigInt64Array(new Uint8Array(workspace.viewOf(spanOf(workspace, vector))).buffer);
    const vectorOf = (values: BigInt64Array, vector = allocateFixed(workspace, 8, length)) => {
      workspace.bytes.set(new Uint8Array(values.buffer), vector.values);
      return vector;
    };
    const localTimesOf = (instants: BigInt64Array) => {
      const vector = vectorOf(instants);
      this.#localizer.localize(vector);
      return copyOf(vector);
    };

    const plainNanos = vectorOf(copyOf(nanos));
    workspace.kernels.normalizeOrcTimestamps(seconds.values, plainNanos.values, length, 0);
    const wanted = copyOf(seconds);
    const fractions = copyOf(plainNanos);
    let instants = wanted;
    let found = localTimesOf(instants);
    for (let guess = 1; guess < GUESSES; guess++) {
      instants = instants.map((instant, slot) => instant + wanted[slot]! - found[slot]!);
      found = localTimesOf(instants);
    }

    const epoch = EPOCH_SECONDS - BigInt(this.#localizer.epochOffset);
    for (const [slot, instant] of instants.entries()) {
      // Before 1970, readers take a second off a value with milliseconds: Java by its instant, C++ by its local time.
      const hasMilliseconds = fractions[slot]! >= NANOS_PER_MILLISECOND;
      const isRoundedUp = hasMilliseconds && instant < 0n;
      if (wanted[slot]! < FIRST_SECOND)
        return { slot, reason: `readers disagree on ${this.name} before 1901` };
      if (found[slot] !== wanted[slot])
        return { slot, reason: `the clocks of ${this.name} skipped that time` };
      if (hasMilliseconds && (instant === -1n || instant < 0n !== wanted[slot]! < 0n))
        return {
          slot,
          reason: `readers disagree on fractions of a second around the start of 1970 in ${this.name}`,
        };
      instants[slot] = instant + BigInt(isRoundedUp) - epoch;
    }
    vectorOf(instants, seconds);
    return undefined;
  }
}
