import { type Span, totalLength } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";

// Kernels write Snappy in place. Its library cannot skip noise or use a column's stride, and gives its results in
// buffers that must be copied and that pile up until they are collected.

const SAMPLE_BYTES = 4096;
const WORD_BYTES = 8;
const LONGEST_TAG = 5;
/** A part this short gains nothing from compression. */
const TINY_BYTES = 32;
/** Nor does one that is this small a share of its block. */
const NEGLIGIBLE_SHARE = 0.01;
/** A faster method is taken if its output is at most this much larger. */
const TOLERANCE = 1.06;

/** Makes Snappy elements, without the block's preamble. */
type SnappyMethod = (part: Span) => Span[];

function snappyMethods(workspace: Workspace) {
  const { kernels, output } = workspace;
  const stored: SnappyMethod = (part) => {
    if (part.length === 0) return [];
    return [
      output.fill(LONGEST_TAG, (out) => kernels.writeSnappyLiteralTag(part.length, out)),
      workspace.toOutput(part),
    ];
  };
  const searched: SnappyMethod = ({ address, length }) => [
    output.fill(length + length / 6 + LONGEST_TAG, (out) =>
      kernels.compressSnappyBySearch(address, length, out),
    ),
  ];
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
export function snappyCompressors(workspace: Workspace): () => (parts: Span[]) => Span[] {
  const { stored, searched, choose } = snappyMethods(workspace);
  return () => {
    const chosen: SnappyMethod[] = [];
    const methodOf = (part: Span, index: number, blockLength: number): SnappyMethod => {
      if (part.length <= TINY_BYTES || part.length < blockLength * NEGLIGIBLE_SHARE) return stored;
      if (part.length < SAMPLE_BYTES) return searched;
      chosen[index] ??= choose(part);
      return chosen[index];
    };
    return (parts) => {
      const { kernels, output } = workspace;
      const length = totalLength(parts);
      const spans = [output.fill(LONGEST_TAG, (out) => kernels.writeSnappyPreamble(length, out))];
      parts.forEach((part, index) => {
        spans.push(...methodOf(part, index, length)(part));
      });
      return spans;
    };
  };
}
