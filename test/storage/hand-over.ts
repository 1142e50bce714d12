import type { Storage } from "../../src/storage/storage.ts";

/** Stages one file as a mapper of the group `job_1` does, and gives what the mapper would report. */
export async function handOver(storage: Storage, path: string, bytes: Buffer) {
  const staging = storage.stage("job_1");
  const file = await staging.create(path);
  await file.append(bytes, 0);
  await file.close();
  const files = await staging.handOver();
  await staging.discard();
  return JSON.parse(JSON.stringify(files));
}
