/** What a file states about a column in one of its parts, bounds aside. It is among the library's types. */
export interface ColumnFacts {
  path: string[];
  /** The format's own names for the type and the encodings. */
  storedAs?: string;
  encodings?: string[];
  compression?: string;
  byteLength?: number;
  uncompressedLength?: number;
  nullCount?: number;
  nanCount?: number;
}
