import { errorCode, explainFailure } from "./file-system.ts";
import type { NewFile } from "./storage.ts";

/** The reader of standard output has gone, as `head` does once it has enough. */
export class ClosedPipeError extends Error {
  override name = "ClosedPipeError";
}

function append(bytes: Uint8Array, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // A reader that has stopped reading would hold the write for ever.
    const abort = () => reject(signal!.reason);
    signal?.addEventListener("abort", abort);
    process.stdout.write(bytes, (error) => {
      signal?.removeEventListener("abort", abort);
      if (!error) return resolve();
      // The stream is about to emit the same error, which must not go unheard.
      process.stdout.once("error", () => {});
      if (errorCode(error) === "EPIPE") reject(new ClosedPipeError("Standard output was closed."));
      else reject(explainFailure("write to standard output", error));
    });
  });
}

export function standardOutput(signal?: AbortSignal): NewFile {
  return { location: "standard output", append: (bytes) => append(bytes, signal), close: async () => {} };
}
