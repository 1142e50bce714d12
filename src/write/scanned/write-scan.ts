import { Workspace } from "../../batch/workspace.ts";
import type { ScanJobOptions } from "../../scan/options.ts";
import { unpackBatch } from "../../scan/packed-batch.ts";
import { runScan } from "../../scan/run.ts";
import type { ScanPlan } from "../../scan/scan.ts";
import type { FileFormat } from "../../schema/writer-options.ts";
import type { NewFile } from "../../storage/storage.ts";
import type { WorkerPool } from "../../threads/pool.ts";
import { FileAssembly } from "../file-assembly.ts";
import { writerFor } from "../file-layout.ts";
import type { WrittenFile } from "../options.ts";
import type { Target } from "../target.ts";
import type { ConvertedPiece } from "./convert-rows.ts";
import { Regrouper, type TakeChunk } from "./regroup.ts";
import { sampleSizes } from "./sample-sizes.ts";
import { planColumns } from "./scan-rows.ts";

/** Encodes every row of a scan into one file, in a single pass, and closes it. */
export async function writeScan(
  { pool, plan }: { pool: WorkerPool; plan: ScanPlan },
  { format, options: writerOptions }: Target,
  createFile: () => Promise<NewFile>,
  options: ScanJobOptions,
): Promise<WrittenFile> {
  const stored = { ...planColumns(plan, writerOptions), sizes: await sampleSizes(pool, plan) };
  const setup = { scan: plan.scan, stored, format: format as FileFormat };
  const workspace = new Workspace(pool.kernels);
  const writer = await writerFor(workspace, setup);
  const leftovers = new Regrouper(workspace, writer);
  const file = await createFile();
  const assembly = new FileAssembly(file, writer.startFile());

  const appendOwn: TakeChunk = (chunk, { spans, summary }) => {
    const bytes = Buffer.concat(spans.map((span) => workspace.viewOf(span)));
    assembly.startChunk(chunk, bytes.length, summary);
    return assembly.append(bytes);
  };

  async function receive(piece: ConvertedPiece, bytes: Uint8Array): Promise<void> {
    switch (piece.kind) {
      case "rows":
        await leftovers.add(unpackBatch(workspace, piece.batch, bytes), appendOwn);
        return workspace.scratch.reset();
      case "chunk":
        await leftovers.flush(appendOwn);
        return assembly.startChunk(piece.chunk, piece.byteLength, piece.summary);
      case "bytes":
        return assembly.append(bytes);
    }
  }

  await assembly.begin();
  const rowCount = await runScan(
    pool,
    plan,
    { kind: "convertRows", setup, receive, needsWholeSplits: true },
    options,
  );
  await leftovers.flush(appendOwn);
  await assembly.finish();
  return { path: file.location, rowCount, byteLength: assembly.byteLength };
}
