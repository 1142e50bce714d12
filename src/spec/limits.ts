export { MOST_DEPTH, MOST_FIXED_BYTES } from "../schema/type-syntax.ts";

/** Row numbers are JavaScript numbers, and stay exact up to here. */
export const MOST_ROWS = Number.MAX_SAFE_INTEGER;
/** Columns and the fields inside them. */
export const MOST_FIELDS = 20_000;
/** The largest row that a spec could make, in memory. */
export const MOST_ROW_BYTES = 64 * 2 ** 20;
/** The values inside that row. Each takes tens of bytes while it is made and read, however small it is. */
export const MOST_ROW_VALUES = 4_000_000;
export const MOST_DECIMAL_DIGITS = 38;
/** File systems allow 255, and extensions and temporary names need some. */
export const MOST_NAME_BYTES = 200;
/** Formats store counts and sizes in 32 bits. */
export const MOST_COUNT = 2 ** 31 - 1;
/** Far above 20,000 fields, and a data file that is given by mistake is not parsed. */
export const MOST_SPEC_BYTES = 16 * 2 ** 20;
/** Every thread holds a value file whole. */
export const MOST_VALUE_FILE_BYTES = 64 * 2 ** 20;
export const MOST_VALUE_FILE_LINES = 2_000_000;
/** The columns that a template, offset or foreign key is made from, with those that they are made from. */
export const MOST_INPUTS = 256;
