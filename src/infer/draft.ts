import type { DataType, Field } from "../schema/types.ts";
import type { ColumnSpec } from "../spec/spec-keys.ts";

/** Sentences for a comment in the spec. */
export interface Remarks {
  notes?: string[];
  /** Where the data will differ from what the source declares. The user hears of these too. */
  unfollowed?: string[];
}

/** A field on its way into a spec. The fields inside its type are drafts too. */
export interface DraftField extends Field, Remarks {
  /** Keys of the spec, such as `length` or `unique`. */
  values?: ColumnSpec;
  /** A constraint depends on these very values, so neither a guess nor a profile may replace them. */
  isConstrained?: boolean;
}

export interface DraftTable extends Remarks {
  name: string;
  columns: DraftField[];
  /** Set where a key has too few values for the usual number of rows. */
  mostRows?: number;
  /** The text of the schema under which Avro is to be written. */
  avroSchema?: string;
  /** That of the data, where it was profiled. */
  rowCount?: number;
}

export interface Draft extends Remarks {
  tables: DraftTable[];
  /** For the user, and not for the spec. */
  warnings?: string[];
}

export const DRAFT_ROWS = 1000;
/** Each column that excludes all those before it doubles the inputs, of which a spec allows only so many. */
export const MOST_ALTERNATIVES = 8;

export function addNote(field: DraftField, note: string): void {
  field.notes = [...new Set([...(field.notes ?? []), note])];
}

export function addUnfollowed(subject: Remarks, sentence: string): void {
  subject.unfollowed = [...new Set([...(subject.unfollowed ?? []), sentence])];
}

export function commentsOn({ notes = [], unfollowed = [] }: Remarks): string[] {
  return [...notes, ...unfollowed];
}

/** Whether a key of this type counts 1, 2, 3 and so on. */
export function isCountable(type: DataType): type is Extract<DataType, { kind: "int" | "decimal" }> {
  return type.kind === "int" || (type.kind === "decimal" && type.precision > type.scale);
}

/** The name, or else the first of `name_2`, `name_3` and so on that is free. */
export function freeName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name}_${number}`;
  return candidate;
}

/** Leaves room for a number after it, even at four bytes a character. */
const MOST_NAME_CHARACTERS = 48;

/** A table's name becomes a file's. */
export function fileNameOf(name: string): string {
  const plain = name.replace(/[/\\:\p{Cc}]/gu, "_").replace(/^[. ]*$/, "data");
  const fits = Buffer.byteLength(plain) <= 4 * MOST_NAME_CHARACTERS;
  return fits ? plain : [...plain].slice(0, MOST_NAME_CHARACTERS).join("");
}

/** The symbols of an enum are part of its type, and no other value would be valid. */
export function enumOf(symbols: string[]): Pick<DraftField, "type" | "values"> {
  return { type: { kind: "enum" }, values: symbols.length > 0 ? { set: symbols } : undefined };
}
