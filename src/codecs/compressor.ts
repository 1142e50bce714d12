import type { Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import { type Codec, type CodecName, loadCodec } from "./codec.ts";

/**
 * Compresses the blocks of one stream, such as a column's pages. A block comes in parts of different kinds, say
 * levels and values, in the same order each time. The result lies in the output arena.
 */
export type Compressor = (parts: Span[]) => Span[];

const SAMPLE_BYTES = 4096;
const WORD_BYTES = 8;
/** A part this short gains nothing from compression. */
const TINY_BYTES = 32;
/** Nor does one that is this small a share of its block. */
const NEGLIGIBLE_SHARE = 0.01;
/** A faster method is taken if its output is at most this much larger. */
const TOLERANCE = 1.06;

export function totalLength(spans: Span[]): number {
  return spans.reduce((sum, span) => sum + span.length, 0);
}

/** Makes Snappy elements, without the block's preamble. */
type SnappyMethod = (part: Span) => Span[];

function snappyMethods(workspace: Workspace, codec: Codec) {
  const { kernels, output } = workspace;
  const stored: SnappyMethod = (part) => {
    if (part.length === 0) return [];
    return [
      output.fill(5, (out) => kernels.writeSnappyLiteralTag(part.length, out)),
      workspace.toOutput(part),
    ];
  };
  const searched: SnappyMethod = (part) => {
    const block = codec.compress(workspace.viewOf(part));
    return [workspace.copyIn(block.subarray(block.findIndex((byte) => byte < 0x80) + 1), output)];
  };
  const byWords = [1, 2, 3, 4].map(
    (lowBytes): SnappyMethod =>
      (part) => {
        if (part.length % WORD_BYTES !== 0) return searched(part);
        const capacity = part.length + part.length / WORD_BYTES;
        return [
          output.fill(capacity, (out) =>
            kernels.compressSnappyWords(part.address, part.length, lowBytes, out),
          ),
        ];
      },
  );

  /** Tries each method on a sample, because a search costs more than all the rest of writing a page. */
  function choose({ address, length }: Span): SnappyMethod {
    const sample = {
      address: address + Math.floor((length - SAMPLE_BYTES) / 2 / WORD_BYTES) * WORD_BYTES,
      length: SAMPLE_BYTES,
    };
    const lengthBy = (method: SnappyMethod): number => output.scoped(() => totalLength(method(sample)));
    const acceptable = lengthBy(searched) * TOLERANCE;
    if (sample.length <= acceptable) return stored;
    const lengths = byWords.map(lengthBy);
    const shortest = Math.min(...lengths);
    return shortest <= acceptable ? byWords[lengths.indexOf(shortest)]! : searched;
  }
  return { stored, searched, choose };
}

/** Snappy's elements stand alone, so each part gets the method that suits it, chosen once for the stream. */
function snappyCompressors(workspace: Workspace, codec: Codec): () => Compressor {
  const { stored, searched, choose } = snappyMethods(workspace, codec);
  return () => {
    const chosen: SnappyMethod[] = [];
    const compressPart = (part: Span, index: number, parts: Span[]): Span[] => {
      if (part.length <= TINY_BYTES || part.length < totalLength(parts) * NEGLIGIBLE_SHARE)
        return stored(part);
      if (part.length < SAMPLE_BYTES) return searched(part);
      chosen[index] ??= choose(part);
      return chosen[index](part);
    };
    return (parts) => [
      workspace.output.fill(5, (out) => workspace.kernels.writeSnappyPreamble(totalLength(parts), out)),
      ...parts.flatMap(compressPart),
    ];
  };
}

/** Gives a function that starts a stream. */
export async function loadCompressors(
  workspace: Workspace,
  name: CodecName | "none",
): Promise<() => Compressor> {
  if (name === "none") return () => (parts) => parts.map((part) => workspace.toOutput(part));
  const codec = await loadCodec(name);
  if (name === "snappy") return snappyCompressors(workspace, codec);
  return () => (parts) => {
    const views = parts.map((part) => workspace.viewOf(part));
    const block = codec.compress(views.length === 1 ? views[0]! : Buffer.concat(views));
    return [workspace.copyIn(block, workspace.output)];
  };
}
