import { readFileSync, statSync } from "node:fs";
import { MOST_VALUE_FILE_BYTES } from "./limits.ts";
import type { Place } from "./problems.ts";

const READ_FAILURES: Record<string, string> = {
  ENOENT: "does not exist. Check the path, which starts at the folder of the file that names it.",
  EISDIR: "is a folder. Name a file in it.",
  EACCES: "may not be read. Check its permissions.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "is not UTF-8 text. Save it as UTF-8.",
};

/** The lines of a value file as they stand, without the blank ones. `undefined` after reporting a problem. */
export function readValueFile(path: string, place: Place): string[] | undefined {
  const file = place.resolvePath(path);
  const refuse = (reason: string): undefined => place.report(`The value file ${file} ${reason}`);
  let text: string;
  try {
    if (statSync(file).size > MOST_VALUE_FILE_BYTES) {
      return refuse(`is over ${MOST_VALUE_FILE_BYTES / 2 ** 20} MiB. Keep a sample of its lines.`);
    }
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    return refuse(READ_FAILURES[code] ?? `cannot be read: ${message}`);
  }
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
  return lines.length > 0 ? lines : refuse("is empty. Write one value a line.");
}
