import type { Batch } from "../batch/vector.ts";
import type { ThreadContext } from "../threads/recipe.ts";
import type { ScanPlan } from "./scan.ts";
import { Scanner } from "./scanner.ts";

/** A plan's rows on the calling thread. Each batch is valid until the next is asked for. */
export async function* readHere(
  context: ThreadContext,
  { scan, files, notes }: ScanPlan,
): AsyncGenerator<Batch, void> {
  const scanner = new Scanner(context, scan);
  const { scratch } = context.workspace;
  const mark = scratch.mark();
  try {
    yield* scanner.readAll(
      files.map((file) => ({ file })),
      notes,
    );
  } finally {
    scanner.close();
    scratch.release(mark);
  }
}
