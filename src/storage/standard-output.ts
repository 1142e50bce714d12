import { errorCode, explainFailure } from "./file-system.ts";
import type { NewFile } from "./storage.ts";

/** The reader of standard output has gone, as `head` does once it has enough. */
export class ClosedPipeError extends Error {
  override name = "ClosedPipeError";
}

function append(bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(bytes, (error) => {
      if (!error) return resolve();
      // The stream is about to emit the same error, which must not go unheard.
      process.stdout.once("error", () => {});
      if (errorCode(error) === "EPIPE") reject(new ClosedPipeError("Standard output was closed."));
      else reject(explainFailure("write to standard output", error));
    });
  });
}

export function standardOutput(): NewFile {
  return { location: "standard output", append, close: async () => "" };
}
