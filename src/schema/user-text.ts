import { LakeproofError } from "./error.ts";

/** The text of a file that a person saved, without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw new LakeproofError("The file is not UTF-8 text. Save it as UTF-8.", { cause: error });
  }
}
