import { LakeproofError } from "../schema/error.ts";

/** A null takes this much memory too, and next to nothing in a file. */
const LONGEST_FIXED_VALUE = 1 << 24;

export function checkFixedLength(length: number, least: number): void {
  if (length >= least && length <= LONGEST_FIXED_VALUE) return;
  throw new LakeproofError(
    `lakeproof reads fixed lengths of ${least} to ${LONGEST_FIXED_VALUE} bytes, not ${length}.`,
  );
}
