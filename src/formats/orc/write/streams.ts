import { RunKind } from "#kernels/orc";
import { type Address, type Span, totalLength } from "../../../batch/arena.ts";
import { resizeIntegers } from "../../../batch/expand.ts";
import { allocateFixed, type FixedVector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Compressor } from "../../../codecs/compressor.ts";
import type { OptionsOf } from "../../../schema/writer-options.ts";
import { BLOCK_HEADER_BYTES } from "../enums.ts";

export interface StreamSettings {
  workspace: Workspace;
  /** Missing in a file without compression. */
  startCompressor?: () => Compressor;
  blockSize: number;
  integerRuns?: OptionsOf<"orc">["integerRuns"];
}

const RUN_KINDS = {
  auto: undefined,
  version1: RunKind.version1,
  direct: RunKind.direct,
  short_repeat: RunKind.shortRepeat,
  delta: RunKind.delta,
  patched_base: RunKind.patchedBase,
};

/** A block this short gains nothing from compression. */
const TINY_BYTES = 48;
/** If a block this long does not shrink, the stream's next blocks are stored without a try. */
const TELLING_BYTES = 4096;
const BLOCKS_BETWEEN_TRIES = 15;
/** Less gain than this is not worth a reader's time. */
const WORTHWHILE_RATIO = 0.98;
/** More than the header and base values of any run take. */
const RUN_OVERHEAD_BYTES = 32;
/** More than a value takes even in the shortest run of a chosen kind. */
const MOST_VALUE_BYTES = 24;
/** So many zeros are whole values in every encoding. */
const SPARE_BYTES = 8;

/**
 * One stream of a stripe, in the output arena. Every write ends its runs and its compression block, so that it is
 * compressed while it is in the processor's cache, and no row group starts inside either.
 */
export class OutputStream {
  readonly spans: Span[] = [];
  length = 0;
  /** For each row group, the numbers by which a reader seeks to it. */
  readonly positions: number[][] = [];
  protected readonly workspace: Workspace;
  readonly #compress: Compressor | undefined;
  readonly #blockSize: number;
  #blocksToStore = 0;
  /** Where the last block starts, and how many bytes it holds. */
  #lastBlock = [0, 0];

  constructor({ workspace, startCompressor, blockSize }: StreamSettings) {
    this.workspace = workspace;
    this.#compress = startCompressor?.();
    this.#blockSize = blockSize;
  }

  startGroup(): void {
    // The end of the last block, not the start of the next: there may be none, and Java's reader then fails to seek.
    this.positions.push(this.#compress ? [...this.#lastBlock] : [this.length]);
  }

  write({ address, length }: Span): void {
    const blockSize = this.#compress ? this.#blockSize : length;
    for (let done = 0; done < length; done += blockSize) {
      const block = { address: address + done, length: Math.min(blockSize, length - done) };
      const spans = this.#compressed(block) ?? [this.#stored(block)];
      this.spans.push(...spans);
      this.#lastBlock = [this.length, block.length];
      this.length += totalLength(spans);
    }
  }

  /** `encode` writes at most `capacity` bytes and returns how many. */
  encode(capacity: number, encode: (out: Address) => number): void {
    const { scratch } = this.workspace;
    scratch.scoped(() => this.write(scratch.fill(capacity, encode)));
  }

  finish(): void {
    // Java's reader fails to seek to a stream's very end, where row groups without values would start.
    if (this.#compress || this.length === 0 || this.positions.at(-1)?.[0] !== this.length) return;
    this.write({ address: this.workspace.filled(SPARE_BYTES, 0), length: SPARE_BYTES });
  }

  #compressed(block: Span): Span[] | undefined {
    if (!this.#compress || block.length <= TINY_BYTES || this.#blocksToStore-- > 0) return undefined;
    const { output } = this.workspace;
    const mark = output.mark();
    const spans = this.#compress([block]);
    const length = totalLength(spans);
    if (length < block.length * WORTHWHILE_RATIO) {
      const header = { address: output.allocate(BLOCK_HEADER_BYTES), length: BLOCK_HEADER_BYTES };
      this.workspace.bytes.writeUintLE(length * 2, header.address, BLOCK_HEADER_BYTES);
      return [header, ...spans];
    }
    output.release(mark);
    if (block.length >= TELLING_BYTES) this.#blocksToStore = BLOCKS_BETWEEN_TRIES;
    return undefined;
  }

  #stored(block: Span): Span {
    const { workspace } = this;
    if (!this.#compress) return workspace.copy(block, workspace.output);
    const length = BLOCK_HEADER_BYTES + block.length;
    const address = workspace.output.allocate(length);
    workspace.bytes.writeUintLE(block.length * 2 + 1, address, BLOCK_HEADER_BYTES);
    workspace.bytes.copyWithin(address + BLOCK_HEADER_BYTES, block.address, block.address + block.length);
    return { address, length };
  }
}

/** A stream of one encoded message. */
export function streamOfMessage(settings: StreamSettings, encoded: Uint8Array): OutputStream {
  const { workspace } = settings;
  const stream = new OutputStream(settings);
  workspace.scratch.scoped(() => stream.write(workspace.copyIn(encoded)));
  return stream;
}

/** Its positions also count the values to skip in a run, of which there are none. */
export class RunStream extends OutputStream {
  readonly #kind: number | undefined;

  constructor(settings: StreamSettings) {
    super(settings);
    this.#kind = RUN_KINDS[settings.integerRuns ?? "auto"];
  }

  override startGroup(): void {
    super.startGroup();
    this.positions.at(-1)!.push(0);
  }

  writeIntegers(vector: FixedVector, signed: boolean): void {
    const { values, width, length } = vector;
    const kind = this.#kind;
    if (kind !== undefined) {
      const longs = resizeIntegers(this.workspace, vector, 8, signed);
      this.encode(length * MOST_VALUE_BYTES + RUN_OVERHEAD_BYTES, (out) =>
        this.workspace.kernels.encodeOrcRuns(kind, longs.values, length, signed, out),
      );
      return;
    }
    this.encode(length * (width + 1) + RUN_OVERHEAD_BYTES, (out) =>
      this.workspace.kernels.encodeOrcIntegers(values, width, length, signed, out),
    );
  }

  writeRepeats(value: number, count: number, signed: boolean): void {
    if (this.#kind !== undefined) {
      const repeats = allocateFixed(this.workspace, 4, count);
      new Int32Array(this.workspace.bytes.buffer, repeats.values, count).fill(value);
      this.writeIntegers(repeats, signed);
      return;
    }
    this.encode(count + RUN_OVERHEAD_BYTES, (out) =>
      this.workspace.kernels.encodeOrcRepeats(value, count, signed, out),
    );
  }

  writeBytes(bytes: Address, count: number): void {
    this.encode(count * 2, (out) => this.workspace.kernels.encodeOrcBytes(bytes, count, out));
  }
}

/** Eight flags make a byte, which row groups may share. Its positions also count the bits to skip. */
export class FlagStream extends RunStream {
  #held: Uint8Array = new Uint8Array(0);

  override startGroup(): void {
    super.startGroup();
    this.positions.at(-1)!.push(this.#held.length);
  }

  writeFlags(flags: Address, count: number): void {
    const { workspace } = this;
    workspace.scratch.scoped(() => {
      const total = this.#held.length + count;
      const joined = workspace.scratch.allocate(total);
      workspace.bytes.set(this.#held, joined);
      workspace.bytes.copyWithin(joined + this.#held.length, flags, flags + count);
      const byteCount = Math.floor(total / 8);
      this.#held = workspace.copyOut({ address: joined + byteCount * 8, length: total % 8 });
      workspace.kernels.packOrcFlags(joined, byteCount, joined);
      this.writeBytes(joined, byteCount);
    });
  }

  writeEqualFlags(flag: 0 | 1, count: number): void {
    this.workspace.scratch.scoped(() => this.writeFlags(this.workspace.filled(count, flag), count));
  }

  override finish(): void {
    if (this.#held.length > 0) this.writeEqualFlags(0, 8 - this.#held.length);
    super.finish();
  }
}
