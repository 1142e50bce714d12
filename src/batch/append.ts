import { type Address, type Arena, type Span, totalLength } from "./arena.ts";
import { flatten } from "./select.ts";
import {
  ALL_VALID,
  type BytesVector,
  type Dictionary,
  type DictionaryVector,
  elementsOf,
  type FlatVector,
  fixedVector,
  type LeafVector,
  type ListVector,
  type StructVector,
  spanOf,
  type Vector,
} from "./vector.ts";
import type { Workspace } from "./workspace.ts";

function appendSpans(workspace: Workspace, spans: Span[], arena: Arena): Address {
  const target = arena.allocate(totalLength(spans));
  let cursor = target;
  for (const { address, length } of spans) {
    workspace.bytes.copyWithin(cursor, address, address + length);
    cursor += length;
  }
  return target;
}

function appendValidity(workspace: Workspace, vectors: Vector[], arena: Arena): Address {
  if (vectors.every((vector) => vector.validity === ALL_VALID)) return ALL_VALID;
  const spans = vectors.map(({ validity, length }) => ({
    address: validity || workspace.filled(length, 1),
    length,
  }));
  return appendSpans(workspace, spans, arena);
}

function appendOffsets(
  workspace: Workspace,
  vectors: (BytesVector | ListVector)[],
  count: number,
  arena: Arena,
): Address {
  const target = arena.allocate((count + 1) * 4);
  let cursor = target;
  let total = 0;
  for (const { offsets, length } of vectors) {
    workspace.kernels.add32(offsets, length + 1, total - workspace.uint32At(offsets, 0), cursor);
    cursor += length * 4;
    total = workspace.uint32At(cursor, 0);
  }
  return target;
}

/**
 * Copies one or more vectors of a type into one, whose offsets start at 0. A dictionary is kept, and not copied,
 * only if all have the same one and `keepsDictionaries` allows it.
 */
export function appendVectors(
  workspace: Workspace,
  vectors: Vector[],
  arena: Arena = workspace.scratch,
  options = { keepsDictionaries: true },
): Vector {
  const first = vectors[0]!;
  const length = totalLength(vectors);
  // As in `sliceVector`, every key is spelt out, since spreading objects of several shapes is slow.
  const validity = appendValidity(workspace, vectors, arena);
  if (first.kind === "struct") {
    const fields = first.fields.map((_, index) => {
      const parts = (vectors as StructVector[]).map((struct) => struct.fields[index]!);
      return appendVectors(workspace, parts, arena, options);
    });
    return { kind: "struct", length, validity, fields };
  }
  if (first.kind === "list") {
    const lists = vectors as ListVector[];
    const elements = appendVectors(
      workspace,
      lists.map((list) => elementsOf(workspace, list)),
      arena,
      options,
    );
    return {
      kind: "list",
      length,
      validity,
      offsets: appendOffsets(workspace, lists, length, arena),
      elements,
    };
  }
  const coded = vectors as DictionaryVector[];
  if (
    options.keepsDictionaries &&
    first.kind === "dictionary" &&
    coded.every((vector) => vector.dictionary === first.dictionary)
  ) {
    const spans = coded.map((vector) => ({ address: vector.indices, length: vector.length * 4 }));
    return {
      kind: "dictionary",
      length,
      validity,
      indices: appendSpans(workspace, spans, arena),
      dictionary: first.dictionary,
    };
  }
  const flats: FlatVector[] = (vectors as LeafVector[]).map((vector) => flatten(workspace, vector));
  const data = appendSpans(
    workspace,
    flats.map((flat) => spanOf(workspace, flat)),
    arena,
  );
  if (flats[0]!.kind === "fixed") return fixedVector(data, flats[0]!.width, length, validity);
  return {
    kind: "bytes",
    length,
    validity,
    offsets: appendOffsets(workspace, flats as BytesVector[], length, arena),
    data,
  };
}

/** Joins vectors without resolving their dictionaries, which are joined too. Entries may then repeat. */
export function appendCoded(workspace: Workspace, vectors: DictionaryVector[]): DictionaryVector {
  const { kernels, scratch } = workspace;
  const starts = new Map<Dictionary, number>();
  let entryCount = 0;
  for (const { dictionary } of vectors) {
    if (starts.has(dictionary)) continue;
    starts.set(dictionary, entryCount);
    entryCount += dictionary.length;
  }
  const dictionaries = [...starts.keys()];
  const length = totalLength(vectors);
  const indices = scratch.allocate(length * 4);
  let cursor = indices;
  for (const vector of vectors) {
    kernels.add32(vector.indices, vector.length, starts.get(vector.dictionary)!, cursor);
    cursor += vector.length * 4;
  }
  const isForeign = dictionaries.some((one) => one.isForeign);
  const dictionary =
    dictionaries.length === 1
      ? dictionaries[0]!
      : { ...(appendVectors(workspace, dictionaries) as FlatVector), isForeign };
  return {
    kind: "dictionary",
    length,
    validity: appendValidity(workspace, vectors, scratch),
    indices,
    dictionary,
  };
}

/** Copies a vector into an arena that outlasts its own. */
export function copyFlat(workspace: Workspace, vector: FlatVector, arena: Arena): FlatVector {
  return appendVectors(workspace, [vector], arena) as FlatVector;
}
