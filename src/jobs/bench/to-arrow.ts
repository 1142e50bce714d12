import { basename, relative, sep } from "node:path";
import { LakeproofError } from "../../schema/error.ts";
import { liesWithinAny, openStorage } from "../../storage/open.ts";
import { targetOf } from "../convert/target.ts";
import { writeScan } from "../convert/write-scan.ts";
import type { WrittenFile } from "../generate/options.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { OpenScan } from "../scan/open-scan.ts";
import type { ScanPlan } from "../scan/scan.ts";
import { FolderDestination } from "../sink/destination.ts";
import { addChecksums, checksumScan } from "./checksum.ts";
import { type Input, withInput } from "./input.ts";
import { type Findings, timed } from "./measure.ts";
import { metered } from "./tallies.ts";
import { DEFAULT_ARROW_FOLDER, type FileBenchOptions } from "./types.ts";

const EXTENSION = ".arrow";
/** Every run has the same claim, so it replaces all files of the one before, the warm-up's included. */
const CLAIM = {
  name: "pq2arrow",
  format: "arrow",
  layout: "each",
  part: undefined,
  owns: (path: string) => path.endsWith(EXTENSION),
};

/** The files hold the partition columns, so the folders below `place` become part of their names. */
async function arrowNamesOf(place: string, { files }: ScanPlan): Promise<string[]> {
  const root = (await openStorage(place)).locate("");
  const names = files.map(({ name }) => {
    const below = relative(root, name) || basename(name);
    return below.replaceAll(sep, "-").replace(/\.parquet$/i, "") + EXTENSION;
  });
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new LakeproofError(`Two files in ${place} would become ${name}. Rename one.`);
    seen.add(name);
  }
  return names;
}

async function writeEach(open: OpenScan, names: string[], options: FileBenchOptions) {
  const { output = DEFAULT_ARROW_FOLDER, overwrite = false, signal } = options;
  const { scan, files } = open.plan;
  const target = targetOf(CLAIM.name, { format: "arrow" });
  const destination = new FolderDestination(await openStorage(output, signal));
  try {
    const createFile = await destination.claim({ ...CLAIM, overwrite }, names);
    const written: WrittenFile[] = [];
    for (const [index, name] of names.entries()) {
      const plan = { scan, files: [files[index]!] };
      written.push(await writeScan({ ...open, plan }, target, () => createFile(name, index), {}));
    }
    await destination.commit();
    return { written };
  } finally {
    await destination.release();
  }
}

async function checksumOf(pool: WorkerPool, files: WrittenFile[], signal?: AbortSignal): Promise<string> {
  const checksums: string[] = [];
  for (const { path } of files) {
    const { checksum } = await withInput(path, "arrow", { signal }, ({ plan }) => checksumScan(pool, plan));
    checksums.push(checksum!);
  }
  return addChecksums(checksums);
}

/** Gives a run that times the conversion of each file, and then checks that the new files have the same values. */
export async function prepareConversion(
  place: string,
  input: Input,
  source: Findings,
  options: FileBenchOptions,
) {
  const { pool, plan, meter } = input;
  const { output = DEFAULT_ARROW_FOLDER, signal } = options;
  if (await liesWithinAny(output, [place])) {
    throw new LakeproofError(`${output} is the input, or lies inside it. Give --output another folder.`);
  }
  const names = await arrowNamesOf(place, plan);
  return async () => {
    const run = await timed(() => metered(meter, () => writeEach(input, names, options)));
    const { written, bytesRead } = run.result;
    if ((await checksumOf(pool, written, signal)) !== source.checksum) {
      throw new LakeproofError(
        `${output} has other values than ${place}. If nothing changed either, please report this.`,
      );
    }
    const bytes = written.reduce((sum, file) => sum + file.byteLength, 0);
    const result = { ...source, readerMs: undefined, bytesRead };
    return { ...run, result: { ...result, written: { path: output, files: written.length, bytes } } };
  };
}
