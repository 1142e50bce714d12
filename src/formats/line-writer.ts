import { sumBy } from "../base/sum.ts";
import type { Arena, Span } from "../batch/arena.ts";
import { splitRows } from "../batch/row-range.ts";
import { rowsWithin } from "../batch/row-source.ts";
import { type Batch, type BytesVector, spanOf } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { loadCodec } from "../codecs/codec.ts";
import { walkFields } from "../schema/traverse.ts";
import { textBatchBytes } from "../text/batch-size.ts";
import type { LineCells } from "./dirty-lines.ts";
import type { FileFrame, FormatWriter, WriteSettings } from "./format.ts";

/** A format that gives each row a line of text. */
export interface LineFormat {
  extension: string;
  compression: keyof typeof CODEC_EXTENSIONS | undefined;
  header?: Uint8Array;
  cells: LineCells;
  /** The lines of a batch, back to back in `arena`. */
  lines(batch: Batch, arena: Arena): BytesVector;
}

const CODEC_EXTENSIONS = { none: "", gzip: ".gz", zstd: ".zst" };

const CHUNK_BYTES = 8 << 20;
/** Around a name, as in `"name":,`. */
const PUNCTUATION_BYTES = 4;

const NOTHING = new Uint8Array();

function frameOf(header: Uint8Array, compress?: (bytes: Uint8Array) => Uint8Array): FileFrame {
  return {
    header: compress && header.length > 0 ? compress(header) : header,
    add() {},
    // A file of no bytes is not valid gzip or zstd.
    footer: (offset) => (compress && offset === 0 ? compress(NOTHING) : NOTHING),
  };
}

/** Each chunk is compressed alone, as a gzip member or a zstd frame, which readers take as one stream. */
export async function createLineWriter(
  workspace: Workspace,
  { fields, sizes, dirt }: WriteSettings,
  format: LineFormat,
): Promise<FormatWriter> {
  const { compression = "none", header = NOTHING } = format;
  const compress = compression === "none" ? undefined : (await loadCodec(compression)).compress;
  // JSON repeats the names in every row, where they can outweigh the values.
  const nameBytes = sumBy([...walkFields(fields)], ({ field }) => field.name.length + PUNCTUATION_BYTES);
  const batchBytes = textBatchBytes(fields);
  const batchRows = rowsWithin(batchBytes, [...sizes, { typical: nameBytes, largest: nameBytes }]);

  const spoil =
    dirt && (await import("./dirty-lines.ts")).createLineSpoiler(workspace, fields, dirt, format.cells);

  function linesOf(batch: Batch, firstRow: number): BytesVector {
    if (!spoil) return format.lines(batch, workspace.output);
    return spoil(format.lines(batch, workspace.scratch), batch, firstRow, workspace.output);
  }

  function compressAll(spans: Span[]): Span[] {
    if (!compress) return spans;
    const text = Buffer.concat(spans.map((span) => workspace.viewOf(span)));
    return [workspace.copyIn(compress(text), workspace.output)];
  }

  return {
    extension: format.extension + CODEC_EXTENSIONS[compression],
    planChunks: (rows) => splitRows(rows, batchRows * Math.ceil(CHUNK_BYTES / batchBytes)),
    encode(rows, chunk) {
      const spans = Array.from(splitRows(chunk, batchRows), ({ start, count }) =>
        workspace.scratch.scoped(() => {
          const columns = fields.map((_, column) => rows.read(column, start, count));
          return spanOf(workspace, linesOf({ rowCount: count, columns }, start));
        }),
      );
      return { spans: compressAll(spans), summary: undefined };
    },
    startFile: () => frameOf(header, compress),
  };
}
