import { LakeproofError } from "../base/error.ts";
import { type Span, totalLength } from "../batch/arena.ts";
import type { Batch } from "../batch/vector.ts";
import type { PartAudit } from "../filter/audit/audit.ts";
import { fileError } from "../formats/file-error.ts";
import type { Handler } from "../threads/handlers.ts";
import { Parcels } from "../threads/parcels.ts";
import type { ThreadContext } from "../threads/recipe.ts";
import type { Note } from "./notes.ts";
import type { Scan, ScanTask } from "./scan.ts";
import { Scanner } from "./scanner.ts";

/** Counts for each piece beside its bytes, so that a thread does not run ahead by countless small ones. */
const PIECE_BYTES = 128 << 10;

/**
 * Sends a piece to the main thread, where pieces arrive in row order: plain data, and the bytes of `spans` back to
 * back. Both are copied at once. Resolves when there is room for more.
 */
export type Send<Content> = (content: Content, spans?: Span[]) => Promise<void>;

/** What a job does with rows, on the thread that decoded them. */
export interface Consumer<Content> {
  /** The batch is gone once this resolves. */
  add(batch: Batch, send: Send<Content>): void | Promise<void>;
  /** Called after the last batch of each task. */
  finish?(send: Send<Content>): Promise<void>;
}

export interface ScanReport<Content> {
  /** Rows that were read since the last report. */
  rowCount: number;
  /** Missing in a task's last report. */
  piece?: { content: Content; parcel: Uint8Array };
  /** Of the task's files, in its last report. */
  notes?: Note[];
  audits?: PartAudit[];
}

/** The handler of a job that scans. */
export function handleScan<Content>(
  context: ThreadContext,
  scan: Scan,
  consumer: Consumer<Content>,
): Handler<ScanTask, ScanReport<Content>> {
  const { workspace } = context;
  const scanner = new Scanner(context, scan);
  const parcels = new Parcels();
  let unreported = 0;

  function report(piece?: ScanReport<Content>["piece"]): ScanReport<Content> {
    const rowCount = unreported;
    unreported = 0;
    return { rowCount, piece };
  }

  /** Where a batch came from several files, the consumer gets them again one by one, to find which it refuses. */
  async function blame(error: LakeproofError): Promise<LakeproofError> {
    const { sources } = scanner;
    for (const file of sources.slice(0, -1)) {
      try {
        for await (const batch of scanner.read({ file })) await consumer.add(batch, async () => {});
      } catch (again) {
        if (again instanceof LakeproofError) return fileError(file.name, again);
      }
    }
    return fileError(sources.at(-1)!.name, error);
  }

  const handler: Handler<ScanTask, ScanReport<Content>> = async (task, sendEarly) => {
    const send: Send<Content> = (content, spans = []) => {
      const byteLength = totalLength(spans);
      const parcel = parcels.pack(
        spans.map((span) => workspace.viewOf(span)),
        byteLength,
      );
      return sendEarly(report({ content, parcel }), byteLength + PIECE_BYTES);
    };
    const notes: Note[] = [];
    for await (const batch of scanner.readAll(task, notes)) {
      unreported += batch.rowCount;
      try {
        await consumer.add(batch, send);
      } catch (error) {
        throw error instanceof LakeproofError ? await blame(error) : error;
      }
    }
    await consumer.finish?.(send);
    return { ...report(), notes, audits: scanner.audits.splice(0) };
  };
  handler.close = () => scanner.close();
  return handler;
}
