import { literalAt } from "../../batch/literals.ts";
import type { LeafVector, Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { respellingOf } from "../../formats/csv/read/postgresql-values.ts";
import { type DataType, type Field, isText } from "../../schema/types.ts";
import type { CsvDialect } from "../../schema/writer-options.ts";
import { type Prediction, predictedType } from "../losses/predict.ts";
import type { DeclaredLoss } from "../losses/registry.ts";
import { createConformer, recaster } from "./conform.ts";
import { readCsvField, readJsonValue } from "./read-text.ts";
import { type Shortcut, textRestorerOf } from "./shortcuts.ts";
import { type Formats, meantType } from "./storage.ts";
import type { Restorer, Value } from "./values.ts";

/** A top-level column that is compared. Plain data. */
export interface ColumnPair {
  expected: Field;
  found: Field;
  formats: Formats;
  /** The target's dialect of CSV, only if the user stated one. */
  csvDialect?: CsvDialect;
  /** The found column is text in which some value is not of the expected type. */
  isUnparsed?: boolean;
  accepted: DeclaredLoss[];
  /** Set where rows are paired by what the accepted losses would leave of the expected values. */
  prediction?: Prediction;
}

/** The type as which the found vectors are taken. */
export function foundTypeOf({ expected, found, formats }: ColumnPair): DataType {
  return meantType(expected.type, found, formats);
}

/** Gives each text of an unparsed column the value that it spells. */
export function readerOf(pair: ColumnPair): (found: Value) => Value {
  const { expected, isUnparsed, formats, csvDialect } = pair;
  const { keepsDigits } = pair.found;
  const read = formats.target === "jsonl" ? readJsonValue : readCsvField;
  const respell = csvDialect === "postgresql" ? respellingOf(expected.type) : undefined;
  return (found) => {
    if (!isUnparsed || found.literal === null) return found;
    const text = found.literal as string;
    return read(expected.type, { text: respell?.(text) ?? text, keepsDigits });
  };
}

/** Most batches of an unparsed column of CSV hold no bad value, and kernels can parse those. */
export function batchParserOf(workspace: Workspace, pair: ColumnPair): Shortcut | undefined {
  const { expected, found, formats } = pair;
  const isPlain = formats.target === "csv" && !(found.keepsDigits && expected.type.kind === "float");
  return isPlain && !isText(expected.type)
    ? textRestorerOf(workspace, expected.type, foundTypeOf(pair))
    : undefined;
}

/** Prepares one thread to hash a found column and to read single values of it. */
export function openColumn(workspace: Workspace, pair: ColumnPair, restore?: Restorer) {
  const { expected, isUnparsed, prediction } = pair;
  const type = foundTypeOf(pair);
  const read = readerOf(pair);
  const hashed = prediction ? predictedType(expected.type, prediction) : expected.type;
  const conformer = isUnparsed
    ? recaster(workspace, hashed, type, read, restore)
    : createConformer(workspace, hashed, type, restore);
  const parse = isUnparsed && hashed === expected.type ? batchParserOf(workspace, pair) : undefined;
  return {
    type: conformer.type,
    apply: (vector: Vector) => parse?.(vector as LeafVector) ?? conformer.apply(vector),
    valueAt: (vector: Vector, slot: number) =>
      read({ type, literal: literalAt(workspace, type, vector, slot) }),
  };
}
