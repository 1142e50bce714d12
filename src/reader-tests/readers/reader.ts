import type { Field, Literal } from "../../schema/types.ts";
import type { TestedFormat } from "../types.ts";

// docs/test-reader-adapters.md describes these as the protocol of adapters.

export interface RequestLiteral {
  /** As a spec writes them. */
  type: string;
  text: string;
  /** The stored number of an integer, a decimal, a date or a time. */
  integer?: string;
  /** A float, with the digits that it has as a double. */
  double?: string;
  hex?: string;
}

export type RequestFilter =
  { op: string; column: string[]; values: RequestLiteral[] } | { op: string; operands: RequestFilter[] };

export interface Request {
  format: TestedFormat;
  path: string;
  columns: string[] | null;
  filter: RequestFilter | null;
  where: string | null;
  aggregate?: string;
  limit?: number;
  offset?: number;
}

export interface FoundRows {
  fields: Field[];
  /** The cells of each field. */
  columns: Literal[][];
  rowCount: number;
  /** The reader only skips what its filter rules out, and may give more rows than pass. */
  isSuperset?: boolean;
}

export type Answer =
  | ({ kind: "rows" } & FoundRows)
  /** `malformed` rows came, but are no values of their types. */
  | { kind: "refusal" | "unsupported" | "crash" | "hang" | "malformed"; message: string };

export interface Reader {
  name: string;
  version: string;
  formats: TestedFormat[];
  /** The optional operations that it takes. */
  supports: unknown[];
  /** `fields` are those that the answer should have. */
  read(request: Request, fields: Field[]): Promise<Answer>;
  /** Makes the next read start afresh. */
  restart(): Promise<void>;
  /** What repeats a request in a finding's folder: a shell command, and the files that it needs, by name. */
  reproduction(request: Request): Promise<{ command: string; files: Record<string, string> }>;
  close(): Promise<void>;
}

/** Copies of one reader, each of which takes one request at a time. */
export interface ReaderCopies {
  readers: Reader[];
  close(): Promise<void>;
}
