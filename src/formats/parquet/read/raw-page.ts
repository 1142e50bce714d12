import type { PageHeader } from "#kernels/parquet-read";
import type { Span } from "../../../batch/arena.ts";
import type { LeafVector } from "../../../batch/vector.ts";
import { damaged } from "../../damaged.ts";
import type { PooledBuffer } from "./buffer-pool.ts";

/** Gives a page's next values, in scratch or in the page: entries of the dictionary, or else of the physical type. */
export type ValueDecoder = (count: number) => LeafVector;

/** The values of a page that is not held whole. */
export interface ValueStream {
  readonly pageLength: number;
  /** Loads the next `count` values, or all that are left. Earlier values may move. */
  load(count: number, areLast: boolean): Promise<void>;
  take(count: number, decoderOf: (data: Span) => ValueDecoder): LeafVector;
  close(): Promise<void>;
}

export interface RawPage {
  header: PageHeader;
  /** Decompressed. */
  body: Span;
  /** To be released once `body` has been decoded. */
  buffer: PooledBuffer | undefined;
  /** The values of a large page, whose `body` has only the levels. */
  stream?: ValueStream;
}

export function skipBytes({ address, length }: Span, count: number): Span {
  if (count > length) throw damaged("a page is shorter than its contents");
  return { address: address + count, length: length - count };
}
