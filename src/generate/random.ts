import type { Address } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";
import type { Bounds } from "../spec/dataset.ts";
import { narrow, type Positions, slicePositions, widen } from "./positions.ts";

/** Up to this span, scaling a 32-bit draw favours no value by more than one part in 4,096. */
const NARROW_SPAN = 2n ** 20n;
const SPAN_32 = 2n ** 32n;
const SPAN_64 = 2n ** 64n;
/** Their draws take four times their room, and so many stay in the processor's cache. */
const FLAGS_AT_ONCE = 1 << 14;

function suits32Bits(span: bigint): boolean {
  return span <= NARROW_SPAN || SPAN_32 % span === 0n;
}

/** Random numbers that depend on a key and a position alone. Each method fills a new array in the scratch arena. */
export class RandomStream {
  readonly #workspace: Workspace;
  readonly key: bigint;

  constructor(workspace: Workspace, seed: bigint, path: string[], purpose: string) {
    this.#workspace = workspace;
    this.key = workspace.scratch.scoped(() => {
      const { address, length } = workspace.copyIn(Buffer.from(JSON.stringify([`${seed}`, path, purpose])));
      return workspace.kernels.deriveKey(address, length);
    });
  }

  bits32({ first, list, count }: Positions): Address {
    const out = this.#workspace.scratch.allocate(count * 4);
    this.#workspace.kernels.draw32(this.key, first, list, count, out);
    return out;
  }

  bits64({ first, list, count }: Positions): Address {
    const out = this.#workspace.scratch.allocate(count * 8);
    this.#workspace.kernels.draw64(this.key, first, list, count, out);
    return out;
  }

  /** `span` 32-bit integers from `lowest` on. Where they are all there are, `lowest` plays no part. */
  uniform32(positions: Positions, span: bigint, lowest = 0n): Address {
    if (!suits32Bits(span))
      return narrow(this.#workspace, this.uniform64(positions, span, lowest), positions.count);
    const draws = this.bits32(positions);
    if (span < SPAN_32)
      this.#workspace.kernels.scaleDraws32(
        draws,
        positions.count,
        Number(span),
        Number(BigInt.asIntN(32, lowest)),
      );
    return draws;
  }

  /** The same in 64 bits. */
  uniform64(positions: Positions, span: bigint, lowest = 0n): Address {
    if (suits32Bits(span))
      return widen(this.#workspace, this.uniform32(positions, span), positions.count, lowest);
    const draws = this.bits64(positions);
    if (span < SPAN_64) this.#workspace.kernels.scaleDraws64(draws, positions.count, span, lowest);
    return draws;
  }

  /** A byte a position: 0 with the probability `zeroRatio`, else 1. */
  flags(positions: Positions, zeroRatio: number): Address {
    const threshold = Math.round(zeroRatio * 2 ** 32);
    if (threshold >= 2 ** 32) return this.#workspace.filled(positions.count, 0);
    const { kernels, scratch } = this.#workspace;
    const out = scratch.allocate(positions.count);
    for (let done = 0; done < positions.count; done += FLAGS_AT_ONCE) {
      const slice = slicePositions(positions, done, Math.min(FLAGS_AT_ONCE, positions.count - done));
      const mark = scratch.mark();
      kernels.flagDraws(this.bits32(slice), slice.count, threshold, out + done);
      scratch.release(mark);
    }
    return out;
  }

  /** Offsets for slots of random length, with null slots empty. `adjust` may change the uint32 lengths. */
  offsets(
    positions: Positions,
    { min, max }: Bounds,
    validity: Address,
    adjust?: (positions: Positions, lengths: Address) => void,
  ): { offsets: Address; total: number } {
    const lengths = this.uniform32(positions, BigInt(max - min + 1), BigInt(min));
    adjust?.(positions, lengths);
    const offsets = this.#workspace.scratch.allocate((positions.count + 1) * 4);
    return {
      offsets,
      total: this.#workspace.kernels.offsetsOfLengths(lengths, validity, positions.count, offsets),
    };
  }
}
