import { sumBy } from "../../base/sum.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import type { PlanOptions } from "../reading.ts";
import type { ScanPlan } from "../scan.ts";
import { TASK_BYTES } from "../tasks.ts";
import { type ListedFile, listFiles } from "./list-files.ts";
import type { TextTyping } from "./text-types.ts";

export async function planListed(
  pool: WorkerPool,
  listed: ListedFile[],
  options: PlanOptions & TextTyping,
): Promise<ScanPlan> {
  const { planFiles } = await import("./plan.ts");
  const plan = await planFiles(pool, listed, options);
  const [first] = plan.files;
  if (first && "path" in first) plan.format = first.format;
  if (options.audits) {
    plan.files = (await import("./folder-claims.ts")).withFolderClaims(plan, listed);
    plan.audit = new (await import("../../filter/audit/audit.ts")).Audit();
  }
  return plan;
}

/** Plans a scan of a file, a folder or standard input. */
export async function planScan(place: string, options: PlanOptions, pool: WorkerPool): Promise<ScanPlan> {
  const { files, notes, release } = await listFiles(place, options);
  const listed = files.map((file) => ({ meter: options.meter, ...file }));
  try {
    // The worker starts on another core while the rest of the program loads on this one.
    if (options.limit === undefined && sumBy(listed, (file) => file.byteLength) >= TASK_BYTES) pool.warmUp();
    const plan = await planListed(pool, listed, options);
    return { ...plan, notes: [...notes, ...(plan.notes ?? [])], listed, release };
  } catch (error) {
    release();
    throw error;
  }
}
