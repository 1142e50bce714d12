import { Memory } from "../memory";

export const CRLF: u16 = 0x0a0d;

export enum Escapes {
  DoubledQuotes,
  /** Only before a quote or a backslash, as Spark writes. */
  BackslashInQuotes,
  /** Before any character, in quotes or not, as Redshift writes. */
  BackslashAnywhere,
  /** The same, in a file whose quotes are all data. */
  BackslashWithoutQuotes,
}

@unmanaged
export class Dialect {
  delimiter!: usize;
  delimiterLength!: usize;
  nullText!: usize;
  nullTextLength!: usize;
  skipsSpaces!: u32;
  escapes!: Escapes;

  @inline isDelimiterAt(cursor: usize, end: usize): bool {
    const length = this.delimiterLength;
    if (load<u8>(cursor) !== load<u8>(this.delimiter)) return false;
    return length === 1 || Memory.commonPrefix(cursor, this.delimiter, min(length, end - cursor)) === length;
  }

  /** Whether `splitRegularRows` knows it. */
  @inline isRegular(): bool {
    return this.delimiterLength === 1 && !this.skipsSpaces && this.escapes === Escapes.DoubledQuotes;
  }

  @inline isNullText(start: usize, length: usize): bool {
    return length === this.nullTextLength && Memory.commonPrefix(start, this.nullText, length) === length;
  }
}
