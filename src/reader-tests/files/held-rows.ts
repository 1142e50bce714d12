import { LakeproofError } from "../../base/error.ts";
import type { Sample, SampleRow } from "../cases/sample.ts";

/** Whether a writer threw this for a type or a value that its format cannot hold. */
export function isBeyondFormat(error: unknown): error is LakeproofError {
  return error instanceof LakeproofError && error.code !== "SYSTEM";
}

/** The items of which `accepts` approves, found by halving. It rejects any group that has a bad one. */
export async function acceptedOf<Item>(
  items: Item[],
  accepts: (items: Item[]) => Promise<boolean>,
): Promise<Item[]> {
  if (await accepts(items)) return items;
  if (items.length <= 1) return [];
  const half = Math.ceil(items.length / 2);
  return [
    ...(await acceptedOf(items.slice(0, half), accepts)),
    ...(await acceptedOf(items.slice(half), accepts)),
  ];
}

/** Leaves out the rows that a layout cannot hold, such as a time that the clocks of the writer's zone skipped. */
export async function writeHeldRows<Written>(
  sample: Sample,
  write: (sample: Sample) => Promise<Written>,
): Promise<Written> {
  async function attempt(rows: SampleRow[]): Promise<Written | undefined> {
    try {
      return await write({ ...sample, rows });
    } catch (error) {
      if (!isBeyondFormat(error)) throw error;
    }
  }
  const isHeld = async (rows: SampleRow[]) => (await attempt(rows)) !== undefined;
  return (await attempt(sample.rows)) ?? write({ ...sample, rows: await acceptedOf(sample.rows, isHeld) });
}
