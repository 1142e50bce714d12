import { LakeproofError, refuse } from "../../base/error.ts";
import { isTextFormat } from "../../formats/registry.ts";
import type { OpenScan } from "../../scan/open-scan.ts";
import type { PlanOptions, ScanRegistries } from "../../scan/reading.ts";
import { decodeAll, withWideningScan } from "../../scan/widen.ts";
import { type Spool, STANDARD_INPUT, spoolStream } from "../../storage/spool.ts";
import { WorkerPool } from "../../threads/pool.ts";
import { planProjection } from "../expected/projection.ts";
import { faithful } from "../unparsed.ts";
import type { DiffOptions } from "./options.ts";
import type { BySide } from "./side.ts";
import { type SideOptions, sideOptionsOf } from "./side-options.ts";

/** The target's pool is the one to work on. */
type Work<T> = (scans: BySide<OpenScan>) => Promise<T>;

function liesInColumn(path: string, name: string): boolean {
  return `${path}.`.toLowerCase().startsWith(`${name.toLowerCase()}.`);
}

/** Throws at the first value that its column's type does not take. */
async function checkValues(open: OpenScan, { threads, signal }: DiffOptions): Promise<void> {
  const pool = new WorkerPool(open.pool.openers, { threads, signal });
  await decodeAll({ ...open, pool }, { signal }).finally(() => pool.close());
}

/** Text states no types, so it is read in those of the other side. */
async function withTypedSides<T>(
  registries: ScanRegistries,
  places: BySide<string>,
  sides: SideOptions,
  options: DiffOptions,
  work: Work<T>,
): Promise<T> {
  const { columns, rename = {} } = options;

  // Expected text is tried first, so that a value which does not parse later is known to be the target's.
  const withExpected = (more: PlanOptions, inner: (open: OpenScan) => Promise<T>) =>
    withWideningScan(
      registries,
      places.expected,
      { ...sides.expected, ...more },
      { canRestart: false },
      inner,
    );
  const withFound = (more: PlanOptions, inner: (open: OpenScan) => Promise<T>) =>
    withWideningScan(registries, places.found, { ...sides.found, ...more }, { canRestart: true }, inner);

  async function withExpectedTypes(expected: OpenScan): Promise<T> {
    await expected.pool.close();
    const { scan, format } = expected.plan;
    // A type that was only inferred must not round or unpad the target's values into the expected ones.
    const keepsDigits = format !== undefined && isTextFormat(format);
    const fields = planProjection(scan.fields, { columns, rename }).map(({ field }) => ({
      ...field,
      keepsDigits,
    }));
    return withFound({ expected: { name: places.expected, fields: faithful(fields) } }, (found) =>
      work({ expected, found }),
    );
  }

  function withTargetTypes(found: OpenScan, inferred: Set<string>): Promise<T> {
    const originals = new Map(Object.entries(rename).map(([from, to]) => [to, from]));
    const fields = found.plan.scan.fields
      .map((field) => ({
        ...field,
        name: originals.get(field.name) ?? field.name,
        // Otherwise the expected values would suffer the very loss that the target's did, and match them.
        keepsDigits: true,
      }))
      .filter(({ name }) => ![...inferred].some((path) => liesInColumn(path, name)));
    return withExpected({ expected: { name: places.found, fields: faithful(fields) } }, async (expected) => {
      await expected.pool.close();
      return work({ expected, found }).catch(async (error) => {
        // A loss such as text-parsed is refused for a borrowed type, which may yet turn out not to fit.
        if (error instanceof LakeproofError && error.code === "BAD_OPTION")
          await checkValues(expected, options);
        throw error;
      });
    });
  }

  if (!sides.borrowsTypes) return withExpected({}, withExpectedTypes);
  // Where the target's type cannot hold the expected values, they are inferred, and so the difference shows.
  for (const inferred = new Set<string>(); ; ) {
    try {
      return await withFound({}, (found) => withTargetTypes(found, inferred));
    } catch (error) {
      if (!(error instanceof LakeproofError && error.code === "BAD_VALUE")) throw error;
      // Without a header, the columns are stated all or none.
      if (error.column === undefined || inferred.has(error.column) || options.header === false)
        return withExpected({}, withExpectedTypes);
      inferred.add(error.column);
    }
  }
}

/** Opens both tables. Either may be opened again in other types, so a stream is copied once for all. */
export async function withTables<T>(
  registries: ScanRegistries,
  places: BySide<string>,
  options: DiffOptions,
  work: Work<T>,
): Promise<T> {
  if (places.expected === STANDARD_INPUT && places.found === STANDARD_INPUT)
    refuse("Standard input can be only one of the two tables. Give the other's path.");
  const spools: Partial<BySide<Spool>> = {};
  try {
    spools.expected = await spoolStream(places.expected, options.signal);
    spools.found = await spoolStream(places.found, options.signal);
    const sides = await sideOptionsOf(registries, places, spools, options);
    return await withTypedSides(registries, places, sides, options, work);
  } finally {
    spools.expected?.remove();
    spools.found?.remove();
  }
}
