import { Form, QUOTED, type Rule, RuleLayout } from "#kernels/parse";
import { LakeproofError } from "../base/error.ts";
import { option } from "../base/options.ts";
import type { Address } from "../batch/arena.ts";
import { bytesOfLiteral, literalAt } from "../batch/literals.ts";
import { allocateFixed, type BytesVector, type FixedVector, type FlatVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { widthOf } from "../schema/layout.ts";
import { parseDecimal } from "../schema/literal-number.ts";
import { parsePrimitive, rangeOf } from "../schema/literal-primitive.ts";
import { FRACTION_DIGITS } from "../schema/literal-time.ts";
import { typeName } from "../schema/type-syntax.ts";
import {
  type DataType,
  type Field,
  isIntegral,
  isNumber,
  isText,
  type Literal,
  type PrimitiveType,
} from "../schema/types.ts";
import { shown } from "../schema/written.ts";
import { changeOfForm, hasJsonKinds, isAlwaysQuoted, isNeverQuoted } from "./faithful.ts";
import { jsonKindsOf, unescapeStrings } from "./parse-json.ts";
import {
  bytesOfPieces,
  eachPiece,
  excerptOf,
  type Piece,
  type Pieces,
  pieceAt,
  type TextError,
  textOf,
  validityOfPieces,
  valueError,
} from "./parse-pieces.ts";
import { parseVariants } from "./parse-variants.ts";

/** How to parse the text of one column. */
export interface TextColumn {
  workspace: Workspace;
  /** The column as messages name it. */
  path: string;
  /** JSON values, or else the fields of a CSV file. */
  isJson: boolean;
  /** A value fits an inferred type only if nothing in its text is lost. */
  isInferred: boolean;
  parsing?: Field["parsing"];
  keepsDigits?: boolean;
  /** The names in JSON objects, which are in quotes whatever their type. */
  isKey?: boolean;
}

const PLAIN_NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i;
const LEADING_ZERO = /^\s*[+-]?0\d/;
const NOT_FINITE = /^(?:-?NaN|-?nan|-?Infinity|-?inf)$/;
/** The most that `toPrecision` takes. */
const MOST_FLOAT_DIGITS = 100;

function misfitOf(column: TextColumn, type: PrimitiveType, piece: Piece): TextError {
  const excerpt = excerptOf(column.workspace, piece);
  const value = column.isJson && !piece.isQuoted ? excerpt.replace(/^"|"$/g, "") : excerpt;
  return valueError(
    piece.address,
    column.path,
    ` holds ${value}, but the first rows made it ${typeName(type)}. Correct the value, or state the column's type in a schema (${option("schema")}).`,
  );
}

/** What tells the kernel how to parse a type of fixed width. */
export function ruleOf(type: PrimitiveType, column: Omit<TextColumn, "workspace" | "path">): Rule {
  const { isJson, isInferred, parsing, keepsDigits } = column;
  const { min, max } = isIntegral(type) ? rangeOf(type) : { min: 0n, max: 0n };
  const scale = "scale" in type ? type.scale : "unit" in type ? FRACTION_DIGITS[type.unit] : 0;
  const keepsKind = hasJsonKinds(column);
  // The strict rule asks for a timestamp's zone, and takes no digit for a boolean.
  const isStrict = type.kind === "timestamp" ? parsing === "faithful" : type.kind === "boolean" && keepsKind;
  const refusesQuotes = keepsKind
    ? isNeverQuoted(type)
    : isJson && isInferred && (type.kind === "boolean" || isNumber(type));
  return {
    mostPositive: max,
    mostNegative: -min,
    form: scale >= 0 && type.kind in Form ? Form[type.kind as Form] : Form.other,
    width: widthOf(type)!,
    scale,
    precision: "precision" in type ? type.precision : 0,
    isUtc: Number("utc" in type && type.utc),
    isStrict: Number(isInferred || isStrict || (keepsDigits === true && isNumber(type))),
    refusedFlags: refusesQuotes ? QUOTED : 0,
  };
}

/** Whether the nearest double gives the number's digits back, as its shortest text or at their own precision. */
function doubleKeeps(text: string): boolean {
  const { digits, exponent } = parseDecimal(text)!;
  const double = Number(text);
  const precision = Math.min(String(digits).replace("-", "").length, MOST_FLOAT_DIGITS);
  return [String(double), double.toPrecision(precision)]
    .map(parseDecimal)
    .some((kept) => kept?.digits === digits && kept.exponent === exponent);
}

/** Whether an inferred type holds a value that the kernel has left. */
function holdsRare(workspace: Workspace, type: PrimitiveType, piece: Piece): boolean {
  if (type.kind !== "float") return false;
  const text = textOf(workspace, piece);
  return !piece.isQuoted && PLAIN_NUMBER.test(text) ? doubleKeeps(text) : NOT_FINITE.test(text);
}

/** Whether `parseLeaf` would take every value as this inferred type, once their escapes are resolved and their nulls marked. */
export function holdsAll(workspace: Workspace, type: PrimitiveType, rule: Rule, pieces: Pieces): boolean {
  const { address, count } = pieces;
  const ruleAddress = workspace.copyInStructs(RuleLayout, [rule]).address;
  const values = workspace.scratch.allocate(widthOf(type)! * count);
  const parseFrom = (slot: number) =>
    workspace.kernels.parsePieces(address, slot, count, ruleAddress, values);
  for (let slot = parseFrom(0); slot < count; slot = parseFrom(slot + 1)) {
    if (!holdsRare(workspace, type, pieceAt(workspace, pieces, slot))) return false;
  }
  return true;
}

/** Whether a float differs from its text by less than the last digit, as it does from any text that was printed from it. */
function floatKeeps(text: string, float: number): boolean {
  const decimal = parseDecimal(text.trim());
  return !decimal || Math.abs(float - Number(text)) < 10 ** decimal.exponent;
}

function digitsLost({ workspace, path }: TextColumn, type: PrimitiveType, piece: Piece): TextError {
  return valueError(
    piece.address,
    path,
    `: ${excerptOf(workspace, piece)} loses digits as ${typeName(type)}.`,
  );
}

/** Whether a text has leading zeros as a number, or more digits than a double keeps. */
export function losesDigits(type: DataType, text: string): boolean {
  if (!isNumber(type)) return false;
  const isDouble = type.kind === "float" && type.bits === 64 && PLAIN_NUMBER.test(text);
  return LEADING_ZERO.test(text) || (isDouble && !doubleKeeps(text));
}

/** The strict rule knows only what a double keeps. */
function checkNarrowFloats(
  column: TextColumn,
  type: PrimitiveType,
  pieces: Pieces,
  floats: FixedVector,
): void {
  const { workspace } = column;
  for (let slot = 0; slot < pieces.count; slot++) {
    const piece = pieceAt(workspace, pieces, slot);
    if (piece.address === 0) continue;
    const float = literalAt(workspace, type, floats, slot);
    if (typeof float === "number" && !floatKeeps(textOf(workspace, piece), float))
      throw digitsLost(column, type, piece);
  }
}

/** The forms that the kernels leave: rare ones, and those that deserve a message. */
function parseRare(column: TextColumn, type: PrimitiveType, piece: Piece): Literal {
  if (column.isInferred && !holdsRare(column.workspace, type, piece)) throw misfitOf(column, type, piece);
  const text = textOf(column.workspace, piece);
  if (column.keepsDigits && losesDigits(type, text)) throw digitsLost(column, type, piece);
  const change = changeOfForm(column, type, text, piece.isQuoted);
  if (change) throw valueError(piece.address, column.path, `: ${shown(text)} ${change}.`);
  try {
    return parsePrimitive(type, text);
  } catch (error) {
    if (!(error instanceof LakeproofError)) throw error;
    throw valueError(piece.address, column.path, `: ${error.message}`);
  }
}

function parseFixed(column: TextColumn, type: PrimitiveType, pieces: Pieces, validity: Address): FixedVector {
  const { workspace } = column;
  const { address, count } = pieces;
  const vector = allocateFixed(workspace, widthOf(type)!, count);
  const rule = workspace.copyInStructs(RuleLayout, [ruleOf(type, column)]).address;
  const parseFrom = (slot: number) =>
    workspace.kernels.parsePieces(address, slot, count, rule, vector.values);
  for (let slot = parseFrom(0); slot < count; slot = parseFrom(slot + 1)) {
    const literal = parseRare(column, type, pieceAt(workspace, pieces, slot));
    workspace.bytes.set(bytesOfLiteral(workspace, type, literal), vector.values + slot * vector.width);
  }
  const parsed: FixedVector = { ...vector, validity };
  if (column.keepsDigits && type.kind === "float" && type.bits < 64)
    checkNarrowFloats(column, type, pieces, parsed);
  return parsed;
}

function parseHex({ workspace, path }: TextColumn, pieces: Pieces, validity: Address): BytesVector {
  const { kernels, scratch } = workspace;
  const { address, count } = pieces;
  const offsets = scratch.allocate((count + 1) * 4);
  const data = scratch.allocate(kernels.sumPieceLengths(address, count) >> 1);
  const slot = kernels.parseHexPieces(address, count, offsets, data);
  if (slot === count) return { kind: "bytes", length: count, validity, offsets, data };
  const piece = pieceAt(workspace, pieces, slot);
  throw valueError(
    piece.address,
    path,
    `: ${excerptOf(workspace, piece)} is not bytes. Write two hex digits a byte, such as "00ff".`,
  );
}

/** A JSON value other than a string goes into a text column as its JSON text. */
function checkUnquoted(column: TextColumn, type: PrimitiveType, pieces: Pieces): void {
  const { workspace, path, isInferred } = column;
  if (jsonKindsOf(workspace, pieces).every((kind) => kind === "string")) return;
  for (const piece of eachPiece(workspace, pieces)) {
    if (piece.isQuoted) continue;
    if (isInferred && type.kind === "string") throw misfitOf(column, type, piece);
    const text = textOf(workspace, piece);
    if (hasJsonKinds(column) && isAlwaysQuoted(type))
      throw valueError(piece.address, path, `: ${shown(text)} is not a JSON string.`);
    if (column.parsing === "verbatim" && NOT_FINITE.test(text)) continue;
    try {
      JSON.parse(text);
    } catch {
      throw valueError(piece.address, path, `: ${shown(text)} is not valid JSON. Correct the line.`);
    }
  }
}

/** Values from their text. It resolves escapes in place, in the input. */
export function parseLeaf(column: TextColumn, type: PrimitiveType, pieces: Pieces): FlatVector {
  const { workspace, isJson, isInferred } = column;
  const isFixed = widthOf(type) !== undefined;
  // Programs that quote every field write a missing number as "".
  const validity = validityOfPieces(workspace, pieces, isFixed && !isJson);
  if (isJson) {
    // Values of mixed kinds are inferred as json, in which "1" must stay apart from 1.
    const keepsQuotes =
      column.parsing === "verbatim" || type.kind === "variant" || (isInferred && type.kind === "json");
    if (keepsQuotes) workspace.kernels.restoreJsonQuotes(pieces.address, pieces.count);
    else unescapeStrings(workspace, pieces);
    if (isText(type) || (hasJsonKinds(column) && isAlwaysQuoted(type))) checkUnquoted(column, type, pieces);
  }
  if (type.kind === "variant") return parseVariants(workspace, column.path, pieces, validity);
  if (isFixed) return parseFixed(column, type, pieces, validity);
  return isText(type) ? bytesOfPieces(workspace, pieces, validity) : parseHex(column, pieces, validity);
}
