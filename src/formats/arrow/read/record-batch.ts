import { LakeproofError } from "../../../schema/error.ts";
import { damaged } from "../../damaged.ts";
import type { FileRange } from "../../load-ranges.ts";
import { CODECS } from "../conventions.ts";
import { countAt, type Table } from "./flatbuffer.ts";
import type { ArrowNode, Layout } from "./schema.ts";

/** Where one field's values lie in a record batch. The first buffer, if there is any, is the validity. */
export interface StoredArray {
  length: number;
  hasNulls: boolean;
  buffers: FileRange[];
  children: StoredArray[];
}

export interface RecordBatch {
  rowCount: number;
  codec: (typeof CODECS)[number] | undefined;
  arrays: StoredArray[];
}

/** Views have further buffers, whose number each batch states. */
const BUFFER_COUNTS: Record<Layout["kind"], number> = {
  null: 0,
  bits: 2,
  fixed: 2,
  bytes: 3,
  views: 2,
  list: 2,
  fixedList: 1,
  struct: 1,
};

function nextOf<T>(items: Iterator<T, undefined>): T {
  const { value } = items.next();
  if (value === undefined) throw damaged("a record batch has fewer arrays or buffers than its schema needs");
  return value;
}

function codecOf(compression: Table): RecordBatch["codec"] {
  const codec = CODECS[compression.integer(0, 1)];
  if (codec && compression.integer(1, 1) === 0) return codec;
  throw new LakeproofError(
    "The Arrow file has an unknown compression. Write it again with LZ4, zstd or none.",
  );
}

/** Deals the flat lists of a RecordBatch in Message.fbs out to the fields. */
export function readRecordBatch(header: Table, body: FileRange, nodes: ArrowNode[]): RecordBatch {
  const fieldNodes = header
    .structs(1, 16, (bytes, position) => ({
      length: countAt(bytes, position),
      hasNulls: bytes.readBigInt64LE(position + 8) !== 0n,
    }))
    .values();
  const buffers = header
    .structs(2, 16, (bytes, position) => {
      const [start, byteLength] = [countAt(bytes, position), countAt(bytes, position + 8)];
      if (start + byteLength > body.byteLength) throw damaged("a buffer lies outside its record batch");
      return { offset: body.offset + start, byteLength };
    })
    .values();
  const variadicCounts = header.structs(4, 8, countAt).values();

  function arrayOf({ layout, children, dictionary }: ArrowNode): StoredArray {
    const { length, hasNulls } = nextOf(fieldNodes);
    const kind = dictionary ? "fixed" : layout.kind;
    const bufferCount = BUFFER_COUNTS[kind] + (kind === "views" ? nextOf(variadicCounts) : 0);
    const own: FileRange[] = [];
    while (own.length < bufferCount) own.push(nextOf(buffers));
    return { length, hasNulls, buffers: own, children: dictionary ? [] : children.map(arrayOf) };
  }

  const rowCount = header.count(0);
  const arrays = nodes.map(arrayOf);
  if (arrays.some((array) => array.length !== rowCount))
    throw damaged("a record batch's columns differ in length");
  const compression = header.optionalTable(3);
  return { rowCount, arrays, codec: compression && codecOf(compression) };
}

/** The arrays of these projected nodes, at any depth, in file order. */
export function arraysOf(nodes: ArrowNode[], arrays: StoredArray[]): StoredArray[] {
  return nodes.flatMap((node) => {
    const array = arrays[node.index]!;
    return node.dictionary ? [array] : [array, ...arraysOf(node.children, array.children)];
  });
}
