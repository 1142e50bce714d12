import { accuracyAt, buildTable, readTable, SYMBOL } from "./fse";
import { ACCURACIES, LITERAL_LENGTH_TABLE, MATCH_LENGTH_TABLE, NO_TABLE, OFFSET_TABLE } from "./state";

// Sections 3.1.1.3.2.1 and 3.1.1.3.2.2.
const PREDEFINED: u32 = 0;
const ONE_CODE: u32 = 1;
const DESCRIBED: u32 = 2;

/** The kinds of code, in the order of their tables. */
export const LITERAL_LENGTHS: usize = 0;
export const OFFSETS: usize = 1;
export const MATCH_LENGTHS: usize = 2;

const CODE_COUNTS = memory.data<u8>([36, 32, 53]);
const MOST_ACCURACIES = memory.data<u8>([9, 8, 9]);
const DEFAULT_ACCURACIES = memory.data<u8>([6, 5, 6]);
const DEFAULT_LITERAL_LENGTHS = memory.data<i16>([
  4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1,
  -1,
]);
const DEFAULT_OFFSETS = memory.data<i16>([
  1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, 0, 0, 0,
]);
const DEFAULT_MATCH_LENGTHS = memory.data<i16>([
  1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);

/** Returns the address after what the mode needs to be told, or 0. */
function setTable(kind: usize, modes: u32, cursor: usize, end: usize, defaults: usize, table: usize): usize {
  const mode = (modes >> (6 - 2 * kind)) & 3;
  const codeCount = usize(load<u8>(kind, CODE_COUNTS));
  if (mode === PREDEFINED) {
    const accuracy = load<u8>(kind, DEFAULT_ACCURACIES);
    buildTable(defaults, codeCount, accuracy, table);
    store<u8>(ACCURACIES + kind, accuracy);
    return cursor;
  }
  if (mode === ONE_CODE) {
    store<u64>(table, 0);
    store<u8>(table, load<u8>(cursor), SYMBOL);
    store<u8>(ACCURACIES + kind, 0);
    return cursor < end && load<u8>(cursor) < codeCount ? cursor + 1 : 0;
  }
  if (mode === DESCRIBED) {
    store<u8>(ACCURACIES + kind, accuracyAt(cursor));
    return readTable(cursor, end, codeCount, load<u8>(kind, MOST_ACCURACIES), table);
  }
  return load<u8>(ACCURACIES + kind) === NO_TABLE ? 0 : cursor;
}

/** Reads the byte of modes and the tables after it. Returns the address of the sequences' stream, or 0. */
export function readSequenceTables(start: usize, end: usize): usize {
  const modes = u32(load<u8>(start));
  if (start >= end || (modes & 3) !== 0) return 0;
  let cursor = setTable(
    LITERAL_LENGTHS,
    modes,
    start + 1,
    end,
    DEFAULT_LITERAL_LENGTHS,
    LITERAL_LENGTH_TABLE,
  );
  if (cursor) cursor = setTable(OFFSETS, modes, cursor, end, DEFAULT_OFFSETS, OFFSET_TABLE);
  if (cursor) cursor = setTable(MATCH_LENGTHS, modes, cursor, end, DEFAULT_MATCH_LENGTHS, MATCH_LENGTH_TABLE);
  return cursor;
}
