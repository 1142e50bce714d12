import type { Address } from "../../batch/arena.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { ChangeModel } from "../../generate/changes/model.ts";
import { positionList } from "../../generate/positions.ts";
import type { Field } from "../../schema/types.ts";
import { createDeliveryFinder, type DeliveredEvent, type Timeline } from "../../spec/changes/timeline.ts";
import { hashValues } from "../cells/hash.ts";
import type { Expected } from "../expected/expected.ts";

/** A hot key has thousands of versions. Beyond so many of the newest, only the inserted one is tried. */
const MOST_VERSIONS_TRIED = 64;
const WORD = 2 ** 32;

/** A found row that is not as it should be. */
export interface WrongRow {
  slot: number;
  /** Counted from the table's first row. */
  row: number;
  /** Set if the table should not hold it. */
  isAbsent: boolean;
}

/** The versions whose values a row holds. Where its columns have few values, several versions may fit. */
export interface HeldVersions extends WrongRow {
  /** The newest that the feed has delivered. */
  right: DeliveredEvent;
  /** One that came in the same batch as the right one, or later. */
  overtaken?: DeliveredEvent;
  /** One that came in an earlier batch, or any of a deleted row. */
  earlier?: DeliveredEvent;
}

interface Search extends HeldVersions {
  /** The one to try next. */
  version: number;
}

interface VersionSource {
  model: ChangeModel;
  timeline: Timeline;
  asOf: number;
  expected: Expected;
  /** The columns that must agree. The first is read for every row and version, so it should tell versions apart. */
  fields: Field[];
}

/** Holds wrong rows against their earlier versions, from the newest backwards. `hashes` are those of the found columns. */
export function createVersionFinder(
  workspace: Workspace,
  { model, timeline, asOf, expected, fields }: VersionSource,
): (rows: WrongRow[], hashes: Address[]) => HeldVersions[] {
  const { kernels, scratch } = workspace;
  const deliveryOf = createDeliveryFinder(timeline);

  function store(numbers: number[]): Address {
    const words = new Uint32Array(numbers.length * 2);
    for (const [index, number] of numbers.entries()) {
      words[2 * index] = number;
      words[2 * index + 1] = number / WORD;
    }
    return workspace.copyIn(words).address;
  }

  function numberAt(array: Address, index: number): number {
    return workspace.uint32At(array, 2 * index) + workspace.uint32At(array, 2 * index + 1) * WORD;
  }

  function agreeingIn(searches: Search[], { name, type }: Field, foundHashes: Address): Search[] {
    const count = searches.length;
    const numbers = store(searches.map(({ row }) => timeline.firstRow + row));
    const rows = { ...positionList(numbers, count), versions: store(searches.map(({ version }) => version)) };
    const hashes = hashValues(workspace, type, expected.read(0, rows, [name]).columns[0]!);
    const slots = workspace.copyIn(new Uint32Array(searches.map(({ slot }) => slot))).address;
    const unequal = scratch.allocate(count * 4);
    const unequalCount = kernels.selectUnequalHashes(hashes, foundHashes, slots, count, unequal);
    const differs = workspace.filled(count, 0);
    kernels.scatterByte(unequal, unequalCount, 1, differs);
    const { bytes } = workspace;
    return searches.filter((_, index) => !bytes[differs + index]);
  }

  function tryVersions(searches: Search[], hashes: Address[]): void {
    const agreeing = fields.reduce(
      (left, field, column) =>
        left.length > 0 ? scratch.scoped(() => agreeingIn(left, field, hashes[column]!)) : left,
      searches,
    );
    for (const search of agreeing) {
      const held = deliveryOf(search.row, search.version);
      if (held.batch > asOf) continue;
      if (search.isAbsent || held.batch < search.right.batch) search.earlier = held;
      else search.overtaken ??= held;
    }
  }

  function stepBack(searches: Search[], isLast: boolean): Search[] {
    const open = searches.filter(({ version, earlier }) => version > 0 && !earlier);
    scratch.scoped(() => {
      const sequences = store(open.map(({ version }) => version));
      const { versions } = model.before({ sequences, count: open.length });
      for (const [index, search] of open.entries()) search.version = isLast ? 0 : numberAt(versions, index);
    });
    return open;
  }

  return (wrongRows, hashes) => {
    const rows = positionList(store(wrongRows.map(({ row }) => row)), wrongRows.length);
    const { versions } = model.versionsAsOf(asOf, rows);
    const searches = wrongRows.map(({ slot, row, isAbsent }, index): Search => {
      const version = numberAt(versions, index);
      const right = deliveryOf(row, version);
      return { slot, row, isAbsent, version, right, overtaken: undefined, earlier: undefined };
    });
    // Only a deleted row can be wrong in its newest version.
    const absent = searches.filter(({ isAbsent }) => isAbsent);
    tryVersions(absent, hashes);
    for (let open = searches, tried = 1; open.length > 0; tried++) {
      open = stepBack(open, tried === MOST_VERSIONS_TRIED);
      tryVersions(open, hashes);
    }
    return searches.filter(({ earlier, overtaken }) => earlier ?? overtaken);
  };
}
