import { parse } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { openStorage } from "../../storage/open.ts";
import { convert } from "../convert/convert.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { PlanOptions } from "../scan/planners.ts";
import { checksumScan } from "./checksum.ts";
import { withInput } from "./input.ts";
import { type Findings, timed } from "./measure.ts";
import { metered } from "./tallies.ts";
import { DEFAULT_ARROW_FOLDER } from "./types.ts";

/** The file in `folder` that is named after the input. */
export async function arrowFileOf(place: string, folder = DEFAULT_ARROW_FOLDER): Promise<string> {
  const { name } = parse((await openStorage(place)).address(""));
  return (await openStorage(folder)).locate(`${name || "data"}.arrow`);
}

/** Times one conversion, and then checks that the new file has the values that were found in its source. */
export async function convertToArrow(
  pool: WorkerPool,
  place: string,
  target: string,
  options: PlanOptions & { meter: BigInt64Array },
  { rows, checksum, bytesDecoded }: Findings,
) {
  const run = await timed(() => metered(options.meter, () => convert(place, target, options)));
  const { path, byteLength, bytesRead } = run.result;
  const copy = await withInput(target, "arrow", { signal: options.signal }, ({ plan }) =>
    checksumScan(pool, plan),
  );
  if (copy.checksum !== checksum) {
    throw new LakeproofError(
      `${path} has other values than ${place}. If nothing changed either, please report this.`,
    );
  }
  return {
    ...run,
    result: { rows, checksum, bytesDecoded, bytesRead, written: { path, bytes: byteLength } },
  };
}
