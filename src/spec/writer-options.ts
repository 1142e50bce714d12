import {
  PARQUET_ENCODINGS,
  type ParquetColumnOptions,
  type ParquetOptions,
  type ParquetPageOptions,
  type PhysicalType,
} from "../schema/parquet-options.ts";
import { encodingSuits, fitsTwoLevels, storedPhysicalType } from "../schema/parquet-storage.ts";
import { type Field, isNested } from "../schema/types.ts";
import { FORMAT_CODECS, type WriterOptions } from "../schema/writer-options.ts";
import { type Declaration, walkDeclarations } from "./declaration.ts";
import type { Checked } from "./keys.ts";
import type { WRITER_KEYS } from "./option-keys.ts";
import type { Place } from "./problems.ts";

type PageOptions = Partial<ParquetPageOptions>;

function storedTypes(declarations: Declaration[], file: ParquetOptions): Set<PhysicalType> {
  const types = [...walkDeclarations(declarations)].flatMap(({ field: { type }, storage }) =>
    isNested(type) || type.kind === "null" ? [] : [storedPhysicalType(type, storage, file)],
  );
  return new Set(types);
}

/** An encoding is for the leaves that it suits, and must suit at least one. */
function checkEncoding(options: PageOptions, scope: Declaration[], file: ParquetOptions, outer: Place): void {
  const { encoding, useDictionary } = options;
  if (!encoding) return;
  const place = outer.at("writerOptions", "encoding");
  if (encoding === "dictionary" && useDictionary === false) {
    place.report('The dictionary encoding conflicts with "useDictionary": false. Keep one.');
  }
  const types = [...storedTypes(scope, file)];
  const suitable = PARQUET_ENCODINGS.filter((each) => types.some((type) => encodingSuits(each, type)));
  if (types.length > 0 && !suitable.includes(encoding)) {
    place.report(
      `The encoding ${encoding} does not suit ${types.join(" or ")}. Use one of: ${suitable.join(", ")}.`,
    );
  }
}

function checkBloomFilter(
  options: PageOptions,
  scope: Declaration[],
  file: ParquetOptions,
  outer: Place,
): void {
  const types = options.writeBloomFilter ? storedTypes(scope, file) : undefined;
  if (types?.size !== 1 || !types.has("BOOLEAN")) return;
  outer
    .at("writerOptions", "writeBloomFilter")
    .report("Parquet has no Bloom filters for booleans. Remove it.");
}

function checkCollectionLayouts(file: ParquetOptions, declarations: Declaration[], outer: Place): void {
  const { listLayout = "standard", mapLayout = "standard" } = file;
  const check = (key: string, what: string, fits: (field: Field) => boolean): void => {
    if (declarations.length === 0 || [...walkDeclarations(declarations)].some(({ field }) => fits(field)))
      return;
    outer.at("writerOptions", key).report(`This "${key}" has no effect without ${what}. Remove it.`);
  };
  if (mapLayout !== "standard") check("mapLayout", "a map", ({ type }) => type.kind === "map");
  if (listLayout === "legacy_names") check("listLayout", "a list", ({ type }) => type.kind === "list");
  else if (listLayout !== "standard") check("listLayout", "a list of REQUIRED elements", fitsTwoLevels);
}

/** The nearer options win, also where they contradict an outer one under another key. */
function inherit(outer: PageOptions, own: PageOptions, file: PageOptions): PageOptions {
  const options = { ...outer, ...own };
  const effective = { ...file, ...options };
  if (effective.encoding !== "dictionary" || effective.useDictionary !== false) return options;
  return own.encoding ? { ...options, useDictionary: true } : { ...options, encoding: "plain" };
}

function* leafOptions(
  declarations: Declaration[],
  outer: PageOptions,
  file: ParquetOptions,
): Generator<[id: number, options: ParquetColumnOptions]> {
  for (const declaration of declarations) {
    const { field, keys, place, storage, children } = declaration;
    const own = keys.writerOptions ?? {};
    checkEncoding(own, [declaration], file, place);
    checkBloomFilter(own, [declaration], file, place);
    const options = inherit(outer, own, file);
    if (isNested(field.type)) {
      yield* leafOptions(children, options, file);
      continue;
    }
    const { encoding, ...withoutEncoding } = options;
    const isSuited = encoding && encodingSuits(encoding, storedPhysicalType(field.type, storage, file));
    const leaf = { ...storage, ...(isSuited ? options : withoutEncoding) };
    if (Object.keys(leaf).length > 0) yield [field.id!, leaf];
  }
}

function checkTextOptions(options: WriterOptions, outer: Place): void {
  for (const format of ["csv", "delimited"] as const) {
    const { delimiter, nullText } = options[format] ?? {};
    const place = outer.at("writerOptions", format);
    const reserved = format === "csv" ? /["\r\n]/ : /[\r\n]/;
    for (const [name, text] of Object.entries({ delimiter, nullText })) {
      if (!reserved.test(text ?? "")) continue;
      place.at(name).report(`"${name}" holds a quote or line break, which readers would misread. Change it.`);
    }
    if (delimiter && nullText?.includes(delimiter)) {
      place
        .at("nullText")
        .report('"nullText" holds the delimiter, so it would read as two fields. Change it.');
    }
  }
}

/** Sorts a spec's options by format. The function that it returns adds what a table's columns say about their storage. */
export function readWriterOptions(
  keys: Checked<typeof WRITER_KEYS>,
  declarations: Declaration[],
  place: Place,
): (columns: Declaration[]) => WriterOptions {
  const entries = Object.entries(keys);
  const parquet: ParquetOptions = Object.fromEntries(entries.filter(([name]) => !(name in FORMAT_CODECS)));
  const others: WriterOptions = Object.fromEntries(entries.filter(([name]) => name in FORMAT_CODECS));
  checkEncoding(parquet, declarations, parquet, place);
  checkBloomFilter(parquet, declarations, parquet, place);
  checkCollectionLayouts(parquet, declarations, place);
  checkTextOptions(others, place);
  return (columns) => ({
    parquet: { ...parquet, columns: Object.fromEntries(leafOptions(columns, {}, parquet)) },
    ...others,
  });
}
