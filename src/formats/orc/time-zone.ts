import { type ZoneSpan, ZoneSpanLayout } from "#kernels/orc";
import { unsupported } from "../../base/error.ts";
import type { Arena } from "../../batch/arena.ts";
import type { FixedVector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";

const startOf = (year: number, month = 0): number => Date.UTC(year, month) / 1000;

/** No zone changes its offset before the first, and from the last on each repeats with the calendar. */
const FIRST_SECOND = startOf(1800);
const LAST_SECOND = startOf(2500);
const CYCLE_SECONDS = LAST_SECOND - startOf(2100);
/** About three days, in which no zone changes twice. */
const SPAN_BITS = 18;
const SPAN_SECONDS = 2 ** SPAN_BITS;
const TABLE_BYTES = Math.ceil((LAST_SECOND - FIRST_SECOND) / SPAN_SECONDS) * ZoneSpanLayout.byteLength;
/** Before this, Java takes a zone to have the standard offset of today. */
const JAVA_FIRST_SECOND = startOf(1900);
const RECENT_YEAR = 2025;
const OFFSET = /GMT(?:([+\u2212-])(\d\d?):?(\d\d)?(?::(\d\d))?)?$/;

export function isUtc(name: string): boolean {
  return /^(Etc\/)?(UTC|GMT|Universal|Zulu)$/.test(name);
}

function parseOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(text)!;
  return (sign === "+" ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function offsetsOf(name: string): (second: number) => number {
  // Java's name for a fixed offset.
  if (name.startsWith("GMT") && OFFSET.test(name)) return () => parseOffset(name);
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    return (second) => parseOffset(format.format(second * 1000));
  } catch (cause) {
    throw unsupported(
      `The file's timestamps are in the time zone ${JSON.stringify(name)}, which Node does not know. ` +
        "Use a newer Node, or leave those columns out.",
      { cause },
    );
  }
}

export interface Localizer {
  /** Seconds ahead of UTC at the start of 2015, from which the writer counted. */
  epochOffset: number;
  /** Turns instants, in seconds since 1970, into local times in place. */
  localize(seconds: FixedVector): void;
}

/** The zone in which a writer turned local times into instants. */
export class TimeZone {
  readonly #offsetAt: (second: number) => number;
  /** The entries of `addZoneOffsets`' table that were needed so far, as asking for offsets is slow. */
  readonly #entries = new Map<number, ZoneSpan>();

  constructor(name: string, isFromJava: boolean) {
    const offsetAt = offsetsOf(name);
    const standard = Math.min(offsetAt(startOf(RECENT_YEAR)), offsetAt(startOf(RECENT_YEAR, 6)));
    this.#offsetAt = (second) => (isFromJava && second < JAVA_FIRST_SECOND ? standard : offsetAt(second));
  }

  /** It lasts as long as the arena. */
  localizer(workspace: Workspace, arena: Arena): Localizer {
    const table = workspace.filled(TABLE_BYTES, 0, arena);
    const missing = arena.allocate(4);
    const layout = [table, SPAN_BITS, FIRST_SECOND, LAST_SECOND, CYCLE_SECONDS, missing] as const;
    const localize = ({ values, length }: FixedVector): void => {
      const addFrom = (slot: number) => workspace.kernels.addZoneOffsets(values, slot, length, ...layout);
      for (let slot = addFrom(0); slot < length; slot = addFrom(slot)) {
        const index = workspace.uint32At(missing, 0);
        if (!this.#entries.has(index))
          this.#entries.set(index, this.#entryOf(FIRST_SECOND + index * SPAN_SECONDS));
        ZoneSpanLayout.store(
          workspace.view,
          table + index * ZoneSpanLayout.byteLength,
          this.#entries.get(index)!,
        );
      }
    };
    const midnight = startOf(2015);
    return { epochOffset: this.#offsetAt(midnight - this.#offsetAt(midnight)), localize };
  }

  #entryOf(start: number): ZoneSpan {
    const before = this.#offsetAt(start);
    const after = this.#offsetAt(start + SPAN_SECONDS);
    let change = SPAN_SECONDS;
    for (let step = SPAN_SECONDS / 2; before !== after && step >= 1; step /= 2) {
      if (this.#offsetAt(start + change - step) !== before) change -= step;
    }
    return { isFilledIn: 1, change, offsetBefore: before, offsetAfter: after };
  }
}
