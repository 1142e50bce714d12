import { LakeproofError } from "../schema/error.ts";
import { MOST_VALUE_FILE_BYTES, MOST_VALUE_FILE_LINES } from "./limits.ts";
import type { Place } from "./problems.ts";
import { readText } from "./read-text.ts";

const TOO_LARGE = "Keep a sample of its lines.";
const QUOTED_CELL = /^"(.*)"$/s;

function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    if (line.trim() !== "") lines.push(line);
    if (lines.length > MOST_VALUE_FILE_LINES) {
      throw new LakeproofError(`The file has over ${MOST_VALUE_FILE_LINES} lines. ${TOO_LARGE}`);
    }
  }
  if (lines.length === 0) throw new LakeproofError("The file is empty. Write one value a line.");
  return lines;
}

/** The lines of a value file as they stand, without the blank ones. `undefined` after reporting a problem. */
export function readValueFile(path: string, place: Place): string[] | undefined {
  const file = place.resolvePath(path);
  try {
    return linesOf(readText(file, MOST_VALUE_FILE_BYTES, TOO_LARGE));
  } catch (error) {
    return place.report(`The value file ${file}: ${(error as Error).message}`);
  }
}

/** A spreadsheet that saves a column as CSV puts quotes around each cell that holds a comma or a quote. */
export function withoutCsvQuotes(line: string): string {
  const inside = QUOTED_CELL.exec(line)?.[1];
  const isOneCell = inside !== undefined && !inside.replaceAll('""', "").includes('"');
  return isOneCell ? inside.replaceAll('""', '"') : line;
}
