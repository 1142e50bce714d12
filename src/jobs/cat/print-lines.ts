import { spanOf } from "../../batch/vector.ts";
import { slicesWithin } from "../../batch/weigh.ts";
import { textBatchBytes } from "../../text/batch-size.ts";
import { jsonLines } from "../../text/json.ts";
import type { ThreadContext } from "../pool/handlers.ts";
import { handleScan } from "../scan/consumer.ts";
import type { Scan } from "../scan/scan.ts";

export async function openHandler(context: ThreadContext, scan: Scan) {
  const { workspace } = context;
  // A batch can stand for far more than it takes, where a dictionary has long entries.
  const pieceBytes = textBatchBytes(scan.fields);
  return handleScan<null>(context, scan, {
    async add(batch, send) {
      for (const slice of slicesWithin(workspace, batch, pieceBytes)) {
        await workspace.scratch.scoped(() =>
          send(null, [spanOf(workspace, jsonLines(workspace, scan.fields, slice))]),
        );
      }
    },
  });
}
