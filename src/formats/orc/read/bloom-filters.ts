import { type FixedVector, flatArguments } from "../../../batch/vector.ts";
import type { BloomFilter } from "../../../filter/audit/claim.ts";
import type { Literal } from "../../../schema/types.ts";
import { damaged } from "../../damaged.ts";
import { FIRST_GREGORIAN_DAY } from "../../hybrid-calendar.ts";
import { HASHED_AS_BYTES, HASHED_AS_NUMBERS, WRITERS } from "../enums.ts";
import { BLOOM_FILTER_INDEX } from "../messages.ts";
import { asStoredNumbers } from "../stored-numbers.ts";
import type { StoredColumn } from "./schema.ts";
import type { OpenFile } from "./stripe.ts";
import type { Tail } from "./tail.ts";

/** These releases of the C++ writer hashed numbers wrongly (ORC-1024), and the first of them state no version. */
const FAULTY_CPP = /^(1\.6\.(\d|1[01])|1\.7\.0)(-|$)/;
/** Far more than any rate of false positives calls for. */
const MOST_HASHES = 1 << 12;

function isFromFaultyWriter({ footer: { writer = 0, softwareVersion = "1.6.0" } }: Tail): boolean {
  return WRITERS[writer] === "ORC C++" && FAULTY_CPP.test(softwareVersion);
}

/** A filter for each entry of the row index, from a column's BLOOM_FILTER_UTF8 stream. */
export function bloomFiltersOf(
  { workspace, tail }: OpenFile,
  { stored, field: { type } }: StoredColumn,
  encoded: Uint8Array,
): BloomFilter[] {
  const { kernels } = workspace;
  const isNumber = HASHED_AS_NUMBERS.includes(stored.kind);
  if (isFromFaultyWriter(tail) || !(isNumber || HASHED_AS_BYTES.includes(stored.kind))) return [];
  // Such days were rebased after they were hashed.
  const ignores = (day: Literal) =>
    tail.isHybrid && type.kind === "date" && (day as bigint) < FIRST_GREGORIAN_DAY;
  const { filters = [] } = BLOOM_FILTER_INDEX.decode(encoded, "Bloom filter");
  return filters.map(({ hashCount = 0, bitset }) => {
    if (!bitset?.length || hashCount > MOST_HASHES) throw damaged("a Bloom filter is malformed");
    return {
      ignores,
      firstOutside(vector) {
        const { address, length } = workspace.copyIn(bitset);
        const rest = [vector.length, address, length, hashCount] as const;
        if (!isNumber) return kernels.firstBytesOutsideOrcFilter(...flatArguments(vector), ...rest);
        const { values, width } = asStoredNumbers(workspace, stored, vector as FixedVector);
        return kernels.firstNumberOutsideOrcFilter(values, width, type.kind === "float", ...rest);
      },
    };
  });
}
